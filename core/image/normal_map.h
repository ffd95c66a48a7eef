#pragma once

#include "core/base/names.h"
#include "core/image/image.h"

namespace normalscope {

[[nodiscard]] inline vec3 decodeNormal(const glm::u8vec4& texel) {
    return vec3(texel) / 127.5F - 1.0F;
}
[[nodiscard]] inline glm::u8vec4 encodeNormal(const vec3& normal, std::uint8_t alpha = 255) {
    return {glm::clamp(normal * 127.5F + 128.0F, 0.0F, 255.0F), alpha};
}

enum class NormalMapKind : std::uint8_t {
    OpenGl,     ///< Tangent space, with green pointing up
    DirectX,    ///< Tangent space, with green pointing down
    Undecided,  ///< Tangent space, or anything else that is not recognized
    Height,
    ObjectSpace,
    GammaEncoded,
    GammaDecoded,
    TwoChannel,  ///< Blue is zero
};

constexpr auto getEnumNames(NormalMapKind /*tag*/) {
    return makeNameList("OpenGL", "DirectX", "undecided", "height map", "object space", "gamma-encoded",
                        "gamma-decoded", "two channels");
}

/// Sums over a region of an image, from which its kind follows. Those of several regions add up.
struct NormalMapStatistics {
    /// The ways in which the texels may decode to unit vectors, for `unitCounts`.
    enum Decoding : std::uint8_t { Plain, RemoveGamma, ApplyGamma, DecodingCount };

    float sampleCount = 0;  ///< Excludes black texels, which are background
    float grayCount = 0;
    float backwardCount = 0;  ///< Unit vectors with a negative z
    float noBlueCount = 0;
    vec3 colorSum{0};
    std::array<float, DecodingCount> unitCounts{};
    /// The agreement of ∂x/∂v with ∂y/∂u, which are equal in a map with green pointing up. The components are
    /// for boxes of 1, 2, 4 and 8 texels, because noise hides the shapes at some scales.
    vec4 curlSum{0};
    vec4 curlWeight{0};
    vec4 curlSquaredSum{0};  ///< The sum of the squared `curlSum` of the blocks

    NormalMapStatistics& operator+=(const NormalMapStatistics& other);
    [[nodiscard]] NormalMapKind classify() const;
    /// Whether the colors are those of any tangent-space map, and not of a photograph or a height map.
    [[nodiscard]] bool looksLikeNormalMap() const;
};

/// The statistics of an image, in a grid of blocks.
struct NormalMapAnalysis {
    glm::ivec2 blockCounts{0};
    Array<NormalMapStatistics> blocks;  ///< Top row first

    explicit NormalMapAnalysis(const DecodedImage& image);
    /// Sums the blocks whose entry in `isUsed` is set, or all if it is empty.
    [[nodiscard]] NormalMapStatistics sumBlocks(std::span<const std::uint8_t> isUsed = {}) const;
};

/// Whether a bump map holds heights instead of normals.
[[nodiscard]] inline bool isHeightMap(const DecodedImage& image) {
    return !NormalMapAnalysis(image).sumBlocks().looksLikeNormalMap();
}

/// Returns the normal map of a surface that the luminance of `heights` raises by up to 2% of the image's
/// width.
[[nodiscard]] DecodedImage convertHeightMap(const DecodedImage& heights);

/// Returns `image` as a plain tangent-space map. `kind` must not be `ObjectSpace`.
[[nodiscard]] DecodedImage convertToNormalMap(DecodedImage image, NormalMapKind kind);

}  // namespace normalscope
