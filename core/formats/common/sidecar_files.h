#pragma once

#include "core/base/files.h"

#include <optional>

namespace normalscope {

/// Normalizes a path stored in a model: converts backslashes to slashes and removes quotes and NUL bytes.
[[nodiscard]] Path normalizePath(std::string_view reference);

/// Resolves `reference`, stored in a model in `directory`, to a regular file. Tolerates backslashes and
/// mismatched case. If the full path does not exist, tries each of its suffixes relative to `directory`.
[[nodiscard]] std::optional<Path> findSidecarFile(const Path& directory, std::string_view reference);

/// Percent-encodes the bytes of `path`.
[[nodiscard]] std::string encodeUri(const Path& path);

/// Decodes percent-encoding, and removes the scheme of a file URI.
[[nodiscard]] std::string decodeUri(std::string_view uri);

}  // namespace normalscope
