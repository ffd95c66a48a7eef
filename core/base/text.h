#pragma once

#include "core/base/buffer.h"
#include "core/base/error.h"

#include <format>
#include <string>

namespace normalscope {

template <class... Arguments>
[[noreturn]] void throwError(ErrorCode code, std::format_string<Arguments...> format,
                             Arguments&&... arguments) {
    throw Error(code, std::format(format, std::forward<Arguments>(arguments)...));
}

/// Throws `Error` with `ErrorCode::InvalidData`.
template <class... Arguments>
[[noreturn]] void throwError(std::format_string<Arguments...> format, Arguments&&... arguments) {
    throwError(ErrorCode::InvalidData, format, std::forward<Arguments>(arguments)...);
}

/// Converts `bytes` to UTF-8 if they start with a UTF-16 or UTF-32 byte-order mark. Otherwise assumes an
/// ASCII-compatible encoding and returns them unchanged.
[[nodiscard]] Bytes toAsciiCompatible(const Bytes& bytes);

/// Replaces each invalid UTF-8 byte in `text` with U+FFFD.
[[nodiscard]] std::string toValidUtf8(std::string_view text);

/// Returns single-line valid UTF-8 with control characters escaped, to prevent terminal escape injection.
[[nodiscard]] std::string toPrintable(std::string_view text);

/// Formats file content for a message: escaped, quoted, and truncated to 200 bytes.
struct TextQuoter {
    [[nodiscard]] std::string operator()(std::string_view text) const;
};
/// A function object, so that argument-dependent lookup does not apply to calls.
inline constexpr TextQuoter quoteText;

[[nodiscard]] std::string toLowerCase(std::string_view text);

[[nodiscard]] std::string joinStrings(std::span<const std::string> items, std::string_view separator);

/// Returns the first line ending in `text` (LF if there is none), for use in inserted lines.
[[nodiscard]] std::string_view detectLineEnding(std::string_view text);

}  // namespace normalscope
