#include "core/formats/common/sidecar_files.h"

#include "core/base/text.h"

#include <QByteArray>

#include <algorithm>
#include <map>

namespace normalscope {
namespace {

namespace fs = std::filesystem;

std::optional<Path> findEntryIgnoringCase(const Path& directory, const Path& name) {
    std::error_code errorCode;
    if (fs::exists(directory / name, errorCode)) return directory / name;
    // Listing a directory for each missing file would take quadratic time.
    struct Listing {
        fs::file_time_type modificationTime;
        std::map<std::string, Path> namesByLowerCase;
    };
    constexpr std::size_t kMaxListingCount = 16;
    thread_local std::map<std::string, Listing> listings;
    if (listings.size() > kMaxListingCount) listings.clear();
    Listing& listing = listings[fs::absolute(directory, errorCode).string()];
    if (const auto time = fs::last_write_time(directory, errorCode); time != listing.modificationTime) {
        listing = {time, {}};
        for (const auto& entry : fs::directory_iterator(directory, errorCode))
            listing.namesByLowerCase.emplace(toLowerCase(entry.path().filename().string()),
                                             entry.path().filename());
    }
    const auto entry = listing.namesByLowerCase.find(toLowerCase(name.string()));
    return entry == listing.namesByLowerCase.end() ? std::nullopt : std::optional(directory / entry->second);
}

}  // namespace

Path normalizePath(std::string_view reference) {
    std::string text(reference);
    std::ranges::replace(text, '\\', '/');
    std::erase_if(text, [](char c) { return c == '"' || c == '\0'; });
    return Path(text).lexically_normal();
}

std::optional<Path> findSidecarFile(const Path& directory, std::string_view reference) {
    constexpr std::size_t kMaxPathLength = 1024;
    if (reference.size() > kMaxPathLength) return std::nullopt;
    const Path path = normalizePath(reference);
    for (auto suffixBegin = path.begin(); suffixBegin != path.end(); ++suffixBegin) {
        std::optional<Path> resolvedPath = directory;
        for (auto component = suffixBegin; resolvedPath && component != path.end(); ++component)
            resolvedPath = findEntryIgnoringCase(*resolvedPath, *component);
        std::error_code errorCode;
        if (resolvedPath && fs::is_regular_file(*resolvedPath, errorCode)) return resolvedPath;
    }
    return std::nullopt;
}

std::string encodeUri(const Path& path) {
    return QByteArray::fromStdString(path.string()).toPercentEncoding("/").toStdString();
}

std::string decodeUri(std::string_view uri) {
    return QByteArray::fromPercentEncoding(
               QByteArray::fromStdString(std::string(uri.starts_with("file://") ? uri.substr(7) : uri)))
        .toStdString();
}

}  // namespace normalscope
