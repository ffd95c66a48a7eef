#include "core/base/files.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/platform/file.h"

namespace normalscope {
namespace fs = std::filesystem;

std::string getFileExtension(const Path& path) {
    const std::string extension = path.extension().string();
    return extension.empty() ? extension : toLowerCase(extension.substr(1));
}

Bytes readFile(const Path& path) {
    std::error_code errorCode;
    const fs::file_status status = fs::status(path, errorCode);
    if (errorCode) throw Error(ErrorCode::ReadFailed, errorCode.message());
    if (!fs::is_regular_file(status)) {
        throw Error(ErrorCode::ReadFailed,
                    fs::is_directory(status) ? "the path is a directory" : "the path is not a regular file");
    }
    try {
        const platform::InputFile file(path);
        // Copying from the page cache is CPU-bound, so chunks are read in parallel.
        constexpr std::size_t kChunkSize = 4UZ << 20;
        Array<char> bytes(file.getSize());
        forEachJob((bytes.size() + kChunkSize - 1) / kChunkSize, [&](std::size_t chunkIndex) {
            const std::size_t offset = chunkIndex * kChunkSize;
            const std::span chunk(&bytes[offset], std::min(kChunkSize, bytes.size() - offset));
            if (file.readAt(offset, chunk) != chunk.size())
                throwError(ErrorCode::ReadFailed, "the file was truncated during the read");
        });
        return bytes;
    } catch (const std::system_error& error) {
        throw Error(ErrorCode::ReadFailed, error.code().message());
    }
}

bool hasFileContent(const Path& path, const Bytes& bytes) {
    std::error_code errorCode;
    return fs::file_size(path, errorCode) == bytes.size() &&
           asStringView(readFile(path)) == asStringView(bytes);
}

FileStamp readFileStamp(const Path& path) {
    std::error_code errorCode;
    return {fs::last_write_time(path, errorCode), fs::file_size(path, errorCode)};
}

bool isInsideDirectory(const Path& path, const Path& directory) {
    std::error_code errorCode;
    const Path relative = fs::relative(path, directory, errorCode);
    return !relative.empty() && *relative.begin() != "..";
}

bool isSameFile(const Path& a, const Path& b) {
    std::error_code errorCode;
    return fs::equivalent(a, b, errorCode);
}

}  // namespace normalscope
