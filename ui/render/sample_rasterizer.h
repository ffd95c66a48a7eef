#pragma once

#include "core/base/buffer.h"
#include "core/base/math.h"

#include <array>

namespace normalscope {

/// A CPU visibility-buffer rasterizer for triangles of a few pixels or less: finds the nearest triangle at
/// each MSAA sample. A software OpenGL driver spends microseconds per triangle, so it only shades the
/// samples.
class SampleRasterizer {
public:
    static constexpr int kSamplesPerPixel = 4;
    static constexpr int kTileSize = 4;  ///< Tile width and height in pixels
    static constexpr std::size_t kSamplesPerTile = std::size_t{kTileSize} * kTileSize * kSamplesPerPixel;

    struct TriangleBatch {
        Buffer<vec3> positions;
        Buffer<Index> indices;
        mat4 modelViewMatrix;
        mat4 projectionMatrix;
        bool hasNegativeDeterminant;
        bool cullsBackFaces = false;
    };
    struct SampleHit {
        glm::uvec3 vertexIndices;
        std::int32_t facing;  ///< 1 if front-facing, -1 if back-facing, 0 if the sample is not covered
    };
    struct TileBatch {
        Buffer<vec2> centers;    ///< In NDC of a viewport of `getPaddedSize()`
        Buffer<SampleHit> hits;  ///< Ordered by tile, row, column and sample
    };

    /// `samplePositions` are subpixel offsets from 0 to 1.
    SampleRasterizer(glm::ivec2 size, const std::array<vec2, kSamplesPerPixel>& samplePositions);

    /// Returns the size in pixels, rounded up to a multiple of `kTileSize`.
    [[nodiscard]] glm::ivec2 getPaddedSize() const { return tileCounts_ * kTileSize; }
    [[nodiscard]] glm::ivec2 getTileCounts() const { return tileCounts_; }

    /// Rasterizes the triangles in [`begin`, `end`). Returns the vertex indices of those that OpenGL must
    /// draw, because they are large or clipped by the near or far plane.
    [[nodiscard]] Buffer<Index> rasterizeTriangles(const TriangleBatch& triangles, std::size_t begin,
                                                   std::size_t end);
    /// Returns and clears the hits in tile rows [`begin`, `end`). Retains the depths for later depth tests.
    /// All tiles must be extracted before triangles with different `indices` are rasterized.
    [[nodiscard]] TileBatch extractTiles(const Buffer<Index>& indices, std::size_t begin, std::size_t end);

private:
    glm::ivec2 size_;
    glm::ivec2 tileCounts_;
    std::array<vec2, kSamplesPerPixel> samplePositions_;
    /// Per sample: the depth in the high 32 bits, so that the minimum is the nearest, and a triangle tag in
    /// the low 32.
    Array<std::uint64_t> visibilityEntries_;
    Array<std::uint8_t> dirtyTiles_;
    Array<std::uint8_t> dirtyRows_;
};

}  // namespace normalscope
