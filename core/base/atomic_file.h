#pragma once

#include "core/base/files.h"
#include "core/platform/file.h"

#include <optional>

namespace normalscope {

/// A temporary file that replaces `path` on `commit` and is deleted otherwise. Failures throw `Error`.
class AtomicFileWriter {
public:
    /// Creates missing parent directories.
    explicit AtomicFileWriter(const Path& path);

    void write(std::string_view bytes);
    /// Reports any remaining write error, so that `commit` is only a rename.
    void flush();
    /// Returns false if the file exists and `mayReplace` is false.
    bool commit(bool mayReplace = true);

private:
    void writeBuffer();

    Path path_;
    std::string buffer_;  ///< Collects small writes
    std::optional<platform::PendingFile> file_;
};

/// Writes `bytes` to `path` atomically, so that a failure leaves any existing file unchanged.
void writeFile(const Path& path, std::string_view bytes);

}  // namespace normalscope
