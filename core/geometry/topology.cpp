#include "core/geometry/topology.h"

#include "core/base/parallel.h"
#include "core/base/simd.h"
#include "core/geometry/face_normals.h"
#include "core/geometry/weld.h"

#include <array>

namespace normalscope {
namespace {

/// Nearly all points have a closed one-ring of low valence. The others use the slower general path.
constexpr int kMaxRingValence = 8;

/// The corners of eight points, one point per SIMD lane, with the previous and next point of each corner.
struct RingBatch {
    std::array<SimdInt, kMaxRingValence> corners{}, previousPoints{}, nextPoints{};
    SimdInt valences{};
    int maxValence = 0;

    /// Sorts `corners` and `nextPoints` into ring order. Returns a bit mask of the points with a closed ring.
    [[gnu::always_inline]] unsigned sortIntoRings(const SimdInt& points) {
        const RingBatch unordered = *this;
        SimdInt isValid = valences > 0;
        SimdInt visitedMask{};
        SimdInt corner = corners[0];
        SimdInt nextPoint = nextPoints[0];
        for (int step = 0; step < maxValence; ++step) {
            const SimdInt isActive = valences > step;
            corners[step] = corner;
            nextPoints[step] = nextPoint;
            const SimdInt expectedPoint = nextPoint;
            SimdInt cornerBit{};
            for (int i = 0; i < maxValence; ++i) {
                const SimdInt isSuccessor = (unordered.previousPoints[i] == expectedPoint) & (valences > i);
                corner = isSuccessor ? unordered.corners[i] : corner;
                nextPoint = isSuccessor ? unordered.nextPoints[i] : nextPoint;
                cornerBit = isSuccessor ? 1 << i : cornerBit;
            }
            isValid &= ~isActive | (expectedPoint != points);
            visitedMask |= isActive & cornerBit;
        }
        // A traversal of `valences` steps visits every corner only if the corners form a single cycle.
        return toBitMask(isValid & (visitedMask + 1 == (SimdInt{} + 1) << valences));
    }
};

NORMALSCOPE_SIMD_DISPATCH void orderRings(const Topology& topology, std::size_t begin, std::size_t end,
                                          CsrArray& pointCorners, Index* ringVertices,
                                          std::uint8_t* closedRingFlags) {
    constexpr std::size_t kPrefetchDistance = 96;
    const Index* offsets = pointCorners.offsets.data();
    Index* items = pointCorners.items.data();
    for (std::size_t firstPoint = begin; firstPoint < end; firstPoint += kSimdWidth) {
        const std::size_t laneCount = std::min(kSimdWidth, end - firstPoint);
        RingBatch batch;
        for (std::size_t lane = 0; lane < laneCount; ++lane) {
            const Index cornerOffset = offsets[firstPoint + lane];
            const Index valence = offsets[firstPoint + lane + 1] - cornerOffset;
            if (valence < 3 || valence > kMaxRingValence) continue;
            batch.valences[lane] = static_cast<int>(valence);
            batch.maxValence = std::max(batch.maxValence, static_cast<int>(valence));
            const Index* prefetchItems = items + (cornerOffset + valence + kPrefetchDistance <= offsets[end]
                                                      ? cornerOffset + kPrefetchDistance
                                                      : cornerOffset);
            for (Index i = 0; i < valence; ++i) {
                __builtin_prefetch(topology.getCornerPoints().data() + prefetchItems[i]);
                const CornerAdjacency adjacency = topology.getCornerAdjacency(items[cornerOffset + i]);
                batch.corners[i][lane] = static_cast<int>(items[cornerOffset + i]);
                batch.previousPoints[i][lane] = static_cast<int>(topology.getCornerPoint(adjacency.previous));
                batch.nextPoints[i][lane] = static_cast<int>(topology.getCornerPoint(adjacency.next));
            }
        }
        const unsigned closedMask =
            batch.sortIntoRings(SimdInt{0, 1, 2, 3, 4, 5, 6, 7} + static_cast<int>(firstPoint));
        for (std::size_t lane = 0; lane < laneCount; ++lane) {
            closedRingFlags[firstPoint + lane] = closedMask >> lane & 1;
            const Index cornerOffset = offsets[firstPoint + lane];
            for (int i = 0, valence = closedRingFlags[firstPoint + lane] * batch.valences[lane]; i < valence;
                 ++i) {
                items[cornerOffset + i] = batch.corners[i][lane];
                ringVertices[cornerOffset + i] = topology.getPointVertex(batch.nextPoints[i][lane]);
            }
        }
    }
}

}  // namespace

Topology::Topology(const Mesh& mesh, Task& task)
    : restPositions_(mesh.positions), cornerPoints_(mesh.cornerVertices), faceOffsets_(mesh.faceOffsets) {
    std::size_t pointCount = mesh.getVertexCount();
    if (!mesh.preservesConnectivity) {
        const WeldMap weldMap = weldVertices(mesh.positions);
        if (weldMap.getPointCount() < pointCount) {
            weldMap_ = weldMap;
            cornerPoints_ = gatherValues(weldMap.vertexPoints, mesh.cornerVertices);
        }
        pointCount = weldMap.getPointCount();
    }
    task.throwIfCancelled();

    if (!mesh.isTriangleMesh()) cornerFaces_ = computeCornerFaces(mesh);
    pointCorners_ = groupByKey(cornerPoints_, pointCount);
    task.throwIfCancelled();
    closedRingFlags_.resize(pointCount);
    ringVertices_.resize(mesh.getCornerCount());
    forEachBlock(pointCount, [&](std::size_t begin, std::size_t end) {
        orderRings(*this, begin, end, pointCorners_, ringVertices_.data(), closedRingFlags_.data());
    });
}

bool Topology::isWeldPreserved(const Buffer<vec3>& positions) const {
    const auto isSeparated = [&](Index vertex) {
        return positions[vertex] != positions[getPointVertex(weldMap_.vertexPoints[vertex])];
    };
    return positions.sharesStorage(restPositions_) ||
           countIndicesIf(weldMap_.vertexPoints.size(), isSeparated) == 0;
}

}  // namespace normalscope
