#pragma once

#include <filesystem>
#include <span>
#include <string_view>

// Paths are bytes in any encoding. Failures throw `std::system_error`.
namespace normalscope::platform {

class InputFile {
public:
    explicit InputFile(const std::filesystem::path& path);
    InputFile(const InputFile&) = delete;
    ~InputFile();

    [[nodiscard]] std::size_t getSize() const;
    /// Reads into `buffer` from byte `offset`. Returns the byte count, which is less than `buffer.size()`
    /// only at the end of the file. Thread-safe.
    [[nodiscard]] std::size_t readAt(std::size_t offset, std::span<char> buffer) const;

private:
    int descriptor_;
};

/// A temporary file beside `path`, which is deleted unless it is committed. It has the owner, group, mode and
/// extended attributes of an existing file at `path`, as far as the user may set them. A symbolic link at
/// `path` is followed.
class PendingFile {
public:
    explicit PendingFile(const std::filesystem::path& path);
    PendingFile(const PendingFile&) = delete;
    ~PendingFile();

    void write(std::string_view bytes) const;
    /// Waits until the data is on the storage device.
    void flush() const;
    /// Flushes, then atomically renames the file to `path`. Returns false if `path` exists and `mayReplace`
    /// is false.
    bool commit(bool mayReplace);

private:
    std::filesystem::path path_;
    std::filesystem::path temporaryPath_;
    int descriptor_ = -1;
};

}  // namespace normalscope::platform
