#pragma once

#include "core/base/error.h"
#include "core/base/names.h"

namespace normalscope::limits {

/// Applies to both vertices and corners per file. Also keeps every index below `kInvalidIndex`.
inline constexpr std::size_t kMaxElementCount = 1'000'000'000;
inline constexpr std::size_t kMaxNodeCount = 2'000'000;
inline constexpr std::size_t kMaxNestingDepth = 1'000;
/// Triangles summed over all mesh instances.
inline constexpr std::size_t kMaxInstancedTriangleCount = 4'000'000'000;
inline constexpr std::size_t kMaxImageDimension = 32'768;
inline constexpr std::size_t kMaxImagePixelCount = std::size_t{16'384} * 16'384;
/// Maximum ratio of a model's decoded size to its file size, from compression and data reuse.
inline constexpr std::size_t kMaxExpansionRatio = 1'000;

/// The most that the DEFLATE format can achieve.
inline constexpr std::size_t kMaxDeflateRatio = 1'032;

/// Small files get a fixed allowance, because the ratio says little about them.
[[nodiscard]] constexpr std::size_t getMaxExpandedSize(std::size_t fileSize) {
    return (1UZ << 28) + kMaxExpansionRatio * fileSize;
}

inline void checkLimit(std::size_t count, std::size_t limit, const std::string& noun,
                       const std::string& plural = {}) {
    if (count > limit) {
        throw Error(ErrorCode::LimitExceeded, "the file has " + formatCount(count, noun, plural) +
                                                  ", which exceeds the limit of " +
                                                  formatCount(limit, noun, plural));
    }
}

}  // namespace normalscope::limits
