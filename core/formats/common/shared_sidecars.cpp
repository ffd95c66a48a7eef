#include "core/formats/common/shared_sidecars.h"

#include "core/base/text.h"

#include <tbb/task_arena.h>

#include <set>

namespace normalscope {
namespace {

/// Returns the last word of each name in `text` that has `extension`, in lower case. That word is the same in
/// a quoted, a percent-encoded and a plain path, or shorter, which can only cause a needless copy.
std::set<std::string> findNameSuffixes(std::string_view text, const std::string& extension) {
    std::set<std::string> suffixes;
    for (std::size_t dot = text.find('.'); dot != std::string_view::npos; dot = text.find('.', dot + 1)) {
        const std::string_view rest = text.substr(dot + 1, extension.size());
        if (!std::ranges::equal(rest, extension, [](char a, char b) { return (a | ' ') == b; })) continue;
        std::size_t begin = dot;
        while (begin > 0 &&
               (std::isalnum(static_cast<unsigned char>(text[begin - 1])) != 0 || text[begin - 1] == '_'))
            --begin;
        if (begin > 0 && text[begin - 1] == '%') begin = std::min(begin + 2, dot);
        if (begin > 0 && text.substr(begin - 1).starts_with("\\u")) begin = std::min(begin + 5, dot);
        suffixes.insert(toLowerCase(text.substr(begin, dot - begin)));
    }
    return suffixes;
}

/// Returns the files in `directory`, in its parent and in its subdirectories.
std::vector<Path> listNearbyFiles(const Path& directory) {
    std::vector<Path> directories{directory};
    if (directory != directory.parent_path()) directories.push_back(directory.parent_path());
    std::vector<Path> files;
    std::error_code errorCode;
    for (std::size_t i = 0; i < directories.size(); ++i) {
        for (const auto& entry : std::filesystem::directory_iterator(directories[i], errorCode)) {
            if (entry.is_regular_file(errorCode)) files.push_back(entry);
            if (i == 0 && entry.is_directory(errorCode)) directories.push_back(entry);
        }
    }
    return files;
}

}  // namespace

bool SharedSidecarIndex::isShared(const Path& modelPath, const Path& sidecarPath) {
    const std::string extension = getFileExtension(sidecarPath);
    const Path directory = std::filesystem::canonical(std::filesystem::absolute(modelPath).parent_path());
    const std::scoped_lock lock(mutex_);
    const auto [cacheEntry, isNew] =
        directories_.try_emplace({directory, getFileExtension(modelPath), extension});
    MentionCounts& counts = cacheEntry->second;
    // Without isolation, a waiting thread could take another export's job and lock the mutex again.
    if (isNew)
        tbb::this_task_arena::isolate([&] {
            // ".gltf" and ".glb" are one format.
            const std::string family = getFileExtension(modelPath).substr(0, 2);
            for (const Path& file : listNearbyFiles(directory)) {
                if (!getFileExtension(file).starts_with(family)) continue;
                for (const std::string& suffix : findNameSuffixes(asStringView(readFile(file)), extension))
                    ++counts[suffix];
            }
        });
    return extension.empty() ||
           std::ranges::any_of(findNameSuffixes(sidecarPath.filename().string(), extension),
                               [&](const std::string& suffix) { return counts[suffix] != 1; });
}

}  // namespace normalscope
