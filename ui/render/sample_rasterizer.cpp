#include "ui/render/sample_rasterizer.h"

#include "core/base/parallel.h"
#include "core/base/simd.h"

#include <atomic>

namespace normalscope {
namespace {

/// In pixels. Exceeds the edge displacement from OpenGL's 1/256-pixel vertex snapping. Triangles are dilated
/// by this amount to prevent cracks next to the triangles that OpenGL draws.
constexpr float kEdgeTolerance = 0.005F;
/// In pixels. Above this extent, per-sample shading costs more than rasterization by OpenGL.
constexpr float kMaxTriangleExtent = 6;
/// Depths range from 0 to 2. Of two coincident triangles, the front-facing one passes the depth test.
constexpr float kBackFaceDepthOffset = 4e-6F;

constexpr Index kInvalidTag = kInvalidIndex;

/// Converts `2 * triangleIndex + isBackFacing` to a tag and is its own inverse. Tags descend, so that the
/// later triangle passes at equal depth, as with GL_LEQUAL.
constexpr Index invertTag(Index value) {
    return kInvalidTag - 1 - value;
}

struct VisibilityBuffer {
    glm::ivec2 size;
    int tilesPerRow;
    std::array<vec2, SampleRasterizer::kSamplesPerPixel> samplePositions;
    std::uint64_t* entries;
    std::uint8_t* dirtyTiles;
    std::uint8_t* dirtyRows;

    /// Pixel indices are ordered by tile, row and column.
    [[gnu::always_inline]] void computePixelIndices(const SimdInt& x, const SimdInt& y,
                                                    SimdInt& pixelIndices) const {
        constexpr int kTileSize = SampleRasterizer::kTileSize;
        constexpr int kTileShift = std::countr_zero(unsigned{kTileSize});
        const SimdInt tile = (y >> kTileShift) * tilesPerRow + (x >> kTileShift);
        pixelIndices = (tile * kTileSize + (y & (kTileSize - 1))) * kTileSize + (x & (kTileSize - 1));
    }

    void writeSample(Index sampleIndex, float depth, Index tag) const {
        const std::uint64_t entry = std::uint64_t{std::bit_cast<Index>(depth)} << 32 | tag;
        const std::atomic_ref storedEntry(entries[sampleIndex]);
        std::uint64_t previousEntry = storedEntry.load(std::memory_order_relaxed);
        while (entry < previousEntry &&
               !storedEntry.compare_exchange_weak(previousEntry, entry, std::memory_order_relaxed)) {
        }
        const Index tile = sampleIndex / SampleRasterizer::kSamplesPerTile;
        if (entry >= previousEntry || std::atomic_ref(dirtyTiles[tile]).load(std::memory_order_relaxed) != 0)
            return;
        std::atomic_ref(dirtyTiles[tile]).store(1, std::memory_order_relaxed);
        std::atomic_ref(dirtyRows[tile / tilesPerRow]).store(1, std::memory_order_relaxed);
    }
};

[[gnu::always_inline]] inline std::array<SimdFloat, 4> transformPositions(const mat4& m, const SimdVec3& p) {
    std::array<SimdFloat, 4> result;
    for (int r = 0; r < 4; ++r) result[r] = m[0][r] * p.x + m[1][r] * p.y + m[2][r] * p.z + m[3][r];
    return result;
}

/// Eight triangles in window coordinates: x and y in pixels, z as depth.
struct ScreenTriangles {
    std::array<SimdVec3, 3> corners;
    SimdVec3 boundsMin, boundsMax;
    SimdInt smallMask, largeMask;

    [[gnu::always_inline]] ScreenTriangles(const SampleRasterizer::TriangleBatch& triangles,
                                           const Index* indices, const vec2& size) {
        SimdInt clippedMask{};
        SimdInt behindNearMask = ~SimdInt{};
#pragma GCC unroll 3
        for (std::size_t i = 0; i < 3; ++i) {
            const SimdVec3 p = gatherSimdVec3(triangles.positions.data(), indices + i, 3);
            // Two separate transforms reproduce the vertex shader's rounding, whose error exceeds
            // `kEdgeTolerance` far from the origin.
            const std::array<SimdFloat, 4> viewPosition = transformPositions(triangles.modelViewMatrix, p);
            const std::array<SimdFloat, 4> clipPosition = transformPositions(
                triangles.projectionMatrix, {viewPosition[0], viewPosition[1], viewPosition[2]});
            const SimdInt beyondNearMask = clipPosition[2] > -clipPosition[3];
            clippedMask |= ~(beyondNearMask & (clipPosition[2] < clipPosition[3]));
            behindNearMask &= ~beyondNearMask;
            const SimdVec3 ndcPosition =
                SimdVec3{clipPosition[0], clipPosition[1], clipPosition[2]} * (1 / clipPosition[3]);
            corners[i] = {(ndcPosition.x + 1) * (size.x / 2), (ndcPosition.y + 1) * (size.y / 2),
                          ndcPosition.z + 1};
        }
        const SimdVec3 tolerance{SimdFloat{} + kEdgeTolerance, SimdFloat{} + kEdgeTolerance, SimdFloat{}};
        boundsMin = corners[0].min(corners[1]).min(corners[2]) - tolerance;
        boundsMax = corners[0].max(corners[1]).max(corners[2]) + tolerance;
        const SimdInt inViewportMask =
            (boundsMax.x > 0) & (boundsMax.y > 0) & (boundsMin.x < size.x) & (boundsMin.y < size.y);
        smallMask = ~clippedMask & inViewportMask & (boundsMax.x - boundsMin.x <= kMaxTriangleExtent) &
                    (boundsMax.y - boundsMin.y <= kMaxTriangleExtent);
        largeMask = ~smallMask & (clippedMask ? ~behindNearMask : inViewportMask);
    }
};

/// Computes sample coverage and depth for eight small triangles with SIMD.
class CoverageEvaluator {
public:
    SimdInt originX, originY;  ///< The pixel that positions are relative to, which preserves precision
    SimdVec3 boundsMin, boundsMax;
    SimdInt backFacingMask;

    [[gnu::always_inline]] CoverageEvaluator(const ScreenTriangles& t,
                                             const SampleRasterizer::TriangleBatch& batch, const vec2& size)
        : originX(__builtin_convertvector((t.smallMask & (t.boundsMin.x > 0)) ? t.boundsMin.x : 0, SimdInt)),
          originY(__builtin_convertvector((t.smallMask & (t.boundsMin.y > 0)) ? t.boundsMin.y : 0, SimdInt)) {
        const SimdVec3 origin{__builtin_convertvector(originX, SimdFloat),
                              __builtin_convertvector(originY, SimdFloat), SimdFloat{}};
        boundsMin = t.boundsMin - origin;
        boundsMax = t.boundsMax.min({SimdFloat{} + size.x, SimdFloat{} + size.y, t.boundsMax.z}) - origin;
        const SimdFloat area = (t.corners[1] - t.corners[0]).cross(t.corners[2] - t.corners[0]).z;
        const SimdFloat areaSign = area < 0 ? -1.0F : 1.0F + SimdFloat{};
        const SimdFloat inverseArea = areaSign / area;
        backFacingMask = batch.hasNegativeDeterminant ? area > 0 : area < 0;
        activeMask_ = t.smallMask & (area != 0);
        if (batch.cullsBackFaces) activeMask_ &= ~backFacingMask;
#pragma GCC unroll 3
        for (std::size_t i = 0; i < 3; ++i) {
            const SimdVec3 edgeStart = t.corners[(i + 1) % 3] - origin;
            const SimdVec3 edgeEnd = t.corners[(i + 2) % 3] - origin;
            const SimdFloat gradientX = areaSign * (edgeStart.y - edgeEnd.y);
            const SimdFloat gradientY = areaSign * (edgeEnd.x - edgeStart.x);
            edges_[i] = {gradientX, gradientY, -gradientX * edgeStart.x - gradientY * edgeStart.y,
                         kEdgeTolerance * ((gradientX < 0 ? -gradientX : gradientX) +
                                           (gradientY < 0 ? -gradientY : gradientY)),
                         (t.corners[i].z - boundsMin.z) * inverseArea};
        }
    }

    /// Returns a bit mask of the lanes whose triangle covers the sample at (`x`, `y`), and writes `depth`.
    [[gnu::always_inline]] unsigned testCoverage(const SimdFloat& x, const SimdFloat& y,
                                                 SimdFloat& depth) const {
        SimdInt coveredMask = activeMask_ & (x <= boundsMax.x) & (y <= boundsMax.y);
        SimdInt insideMask = coveredMask;
        SimdFloat depthDelta{};
        for (const Edge& edge : edges_) {
            const SimdFloat area = edge.gradientX * x + edge.gradientY * y + edge.valueAtOrigin;
            coveredMask &= area >= -edge.tolerance;
            insideMask &= area >= 0;
            depthDelta += area * edge.depthPerArea;
        }
        depth = depthDelta > 0 ? boundsMin.z + depthDelta : boundsMin.z;
        // At a silhouette, the dilated border of a back face must stay behind that of the adjacent front
        // face.
        depth = (depth < boundsMax.z) & (insideMask | ~backFacingMask) ? depth : boundsMax.z;
        depth = backFacingMask ? depth + kBackFaceDepthOffset : depth;
        return toBitMask(coveredMask);
    }

private:
    /// Evaluates to twice the signed area spanned by an edge and a point, positive inside the triangle. This
    /// is the unnormalized barycentric weight of the opposite corner.
    struct Edge {
        SimdFloat gradientX, gradientY, valueAtOrigin, tolerance, depthPerArea;
    };

    SimdInt activeMask_;
    std::array<Edge, 3> edges_;
};

[[gnu::always_inline]] inline void rasterizeSmallTriangles(const ScreenTriangles& t, Index baseTriangle,
                                                           const SampleRasterizer::TriangleBatch& batch,
                                                           const VisibilityBuffer& visibilityBuffer) {
    const CoverageEvaluator coverage(t, batch, visibilityBuffer.size);
    const SimdVec3& boundsMin = coverage.boundsMin;
    // Each iteration tests every lane against four samples, then advances by one pixel.
    for (int stepY = 0; toBitMask(t.smallMask & (boundsMin.y + float(stepY) < coverage.boundsMax.y)) != 0;
         ++stepY) {
        for (int stepX = 0; toBitMask(t.smallMask & (boundsMin.x + float(stepX) < coverage.boundsMax.x)) != 0;
             ++stepX) {
            std::array<SimdInt, SampleRasterizer::kSamplesPerPixel> pixelIndices;
            std::array<SimdFloat, SampleRasterizer::kSamplesPerPixel> depths;
            unsigned coverageBits = 0;
#pragma GCC unroll 4
            for (int s = 0; s < SampleRasterizer::kSamplesPerPixel; ++s) {
                const vec2 offset = visibilityBuffer.samplePositions[s];
                const SimdInt column = stepX - (boundsMin.x > offset.x);
                const SimdInt row = stepY - (boundsMin.y > offset.y);
                coverageBits |=
                    coverage.testCoverage(__builtin_convertvector(column, SimdFloat) + offset.x,
                                          __builtin_convertvector(row, SimdFloat) + offset.y, depths[s])
                    << (kSimdWidth * s);
                visibilityBuffer.computePixelIndices(coverage.originX + column, coverage.originY + row,
                                                     pixelIndices[s]);
            }
            for (; coverageBits != 0; coverageBits &= coverageBits - 1) {
                const unsigned s = unsigned(std::countr_zero(coverageBits)) / kSimdWidth;
                const unsigned lane = unsigned(std::countr_zero(coverageBits)) % kSimdWidth;
                visibilityBuffer.writeSample(
                    pixelIndices[s][lane] * SampleRasterizer::kSamplesPerPixel + s, depths[s][lane],
                    invertTag(2 * (baseTriangle + lane) - coverage.backFacingMask[lane]));
            }
        }
    }
}

NORMALSCOPE_SIMD_DISPATCH void rasterizeBlock(const SampleRasterizer::TriangleBatch& triangles,
                                              std::size_t begin, std::size_t end,
                                              const VisibilityBuffer& visibilityBuffer,
                                              std::vector<Index>& fallbackIndices) {
    for (std::size_t baseTriangle = begin; baseTriangle < end; baseTriangle += kSimdWidth) {
        const Index* indices = &triangles.indices[3 * baseTriangle];
        const std::size_t laneCount = std::min(kSimdWidth, end - baseTriangle);
        // Pad the last SIMD batch with degenerate triangles.
        std::array<Index, 3 * kSimdWidth> paddedIndices;
        if (laneCount < kSimdWidth) {
            paddedIndices.fill(0);
            std::copy_n(indices, 3 * laneCount, paddedIndices.begin());
            indices = paddedIndices.data();
        }
        const ScreenTriangles screenTriangles(triangles, indices, visibilityBuffer.size);
        rasterizeSmallTriangles(screenTriangles, static_cast<Index>(baseTriangle), triangles,
                                visibilityBuffer);
        for (unsigned laneBits = toBitMask(screenTriangles.largeMask) & ((1U << laneCount) - 1);
             laneBits != 0; laneBits &= laneBits - 1) {
            fallbackIndices.append_range(std::span(indices + 3 * std::countr_zero(laneBits), 3));
        }
    }
}

}  // namespace

SampleRasterizer::SampleRasterizer(glm::ivec2 size, const std::array<vec2, kSamplesPerPixel>& samplePositions)
    : size_(size),
      tileCounts_((size + kTileSize - 1) / kTileSize),
      samplePositions_(samplePositions),
      visibilityEntries_(makeFilledArray(kSamplesPerTile * tileCounts_.x * tileCounts_.y, ~std::uint64_t{0})),
      dirtyTiles_(visibilityEntries_.size() / kSamplesPerTile, 0),
      dirtyRows_(tileCounts_.y, 0) {}

Buffer<Index> SampleRasterizer::rasterizeTriangles(const TriangleBatch& triangles, std::size_t begin,
                                                   std::size_t end) {
    const VisibilityBuffer visibilityBuffer{size_,
                                            tileCounts_.x,
                                            samplePositions_,
                                            visibilityEntries_.data(),
                                            dirtyTiles_.data(),
                                            dirtyRows_.data()};
    return collectBlocks<Index>(
        end - begin, [&](std::size_t blockBegin, std::size_t blockEnd, std::vector<Index>& out) {
            rasterizeBlock(triangles, begin + blockBegin, begin + blockEnd, visibilityBuffer, out);
        });
}

SampleRasterizer::TileBatch SampleRasterizer::extractTiles(const Buffer<Index>& indices, std::size_t begin,
                                                           std::size_t end) {
    std::vector<Index> tileIndices;
    for (auto row = static_cast<Index>(begin); row < end; ++row) {
        if (std::exchange(dirtyRows_[row], 0) == 0) continue;
        for (Index tile = row * tileCounts_.x; tile < (row + 1) * tileCounts_.x; ++tile) {
            if (std::exchange(dirtyTiles_[tile], 0) != 0) tileIndices.push_back(tile);
        }
    }
    const auto computeTileCenter = [&](Index i) {
        const vec2 tile(tileIndices[i] % tileCounts_.x, tileIndices[i] / tileCounts_.x);
        return (2.0F * tile + 1.0F) / vec2(tileCounts_) - 1.0F;
    };
    const auto extractHit = [&](Index i) {
        std::uint64_t& entry =
            visibilityEntries_[tileIndices[i / kSamplesPerTile] * kSamplesPerTile + i % kSamplesPerTile];
        const auto tag = static_cast<Index>(entry);
        entry |= kInvalidTag;
        if (tag == kInvalidTag) return SampleHit{};
        const Index* vertexIndices = &indices[3 * std::size_t{invertTag(tag) / 2}];
        return SampleHit{{vertexIndices[0], vertexIndices[1], vertexIndices[2]},
                         invertTag(tag) % 2 == 0 ? 1 : -1};
    };
    return {generateArray(tileIndices.size(), computeTileCenter),
            generateArray(tileIndices.size() * kSamplesPerTile, extractHit)};
}

}  // namespace normalscope
