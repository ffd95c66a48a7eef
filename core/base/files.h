#pragma once

#include "core/base/buffer.h"

#include <filesystem>
#include <string>

namespace normalscope {

using Path = std::filesystem::path;

/// Returns the extension of `path` in lower case, without the dot.
[[nodiscard]] std::string getFileExtension(const Path& path);

/// Reads a regular file into a private buffer, which later changes to the file do not affect.
[[nodiscard]] Bytes readFile(const Path& path);

[[nodiscard]] bool hasFileContent(const Path& path, const Bytes& bytes);

/// The modification time and the size of a file. All missing files have the same stamp.
using FileStamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;
[[nodiscard]] FileStamp readFileStamp(const Path& path);

/// Whether `path` is `directory` or a descendant of it, after resolving symbolic links.
[[nodiscard]] bool isInsideDirectory(const Path& path, const Path& directory);

[[nodiscard]] bool isSameFile(const Path& a, const Path& b);

}  // namespace normalscope
