#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

namespace normalscope::platform {

inline constexpr std::size_t kHugePageSize = 2UZ << 20;

/// Asks the kernel to back `byteCount` bytes at `memory`, which is aligned to `kHugePageSize`, with huge
/// pages.
void adviseHugePages(void* memory, std::size_t byteCount);

[[nodiscard]] std::filesystem::path getExecutablePath();

[[nodiscard]] bool isStandardErrorTerminal();

/// Makes a write to a closed pipe or past the file size limit fail instead of killing the process, and keeps
/// new files from taking the descriptors of closed standard streams.
void protectStandardStreams();

/// Whether standard output is a pipe whose reader has exited.
[[nodiscard]] bool isStandardOutputClosed();

/// Whether `name` matches the shell wildcard `pattern`.
[[nodiscard]] bool matchesGlob(const std::string& pattern, const std::string& name);

}  // namespace normalscope::platform
