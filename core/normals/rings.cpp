#include "core/normals/rings.h"

#include "core/base/parallel.h"
#include "core/base/simd.h"
#include "core/normals/weights.h"

namespace normalscope {
namespace {

struct RingInput {
    const vec3* positions;
    const Topology* topology;
    const Index* cornerVertices;
    const FaceNormal* polygonNormals;  ///< Null for a triangle mesh, whose face normals are computed inline
    Weighting weighting;
    float creaseSquaredChord;
};

/// Accumulates eight one-rings in SIMD lanes, one neighbor per step.
struct RingAccumulator {
    SimdVec3 previousEdge{}, firstNormal{}, lastNormal{}, sum{};
    SimdFloat previousSquaredLength{}, maxSquaredChord{};
    SimdInt validMask = ~SimdInt{};

    [[gnu::always_inline]] void updateMaxChord(const SimdVec3& normal, const SimdInt& activeMask) {
        const SimdVec3 chord = normal - lastNormal;
        SimdFloat squaredChord;
        chord.dot(chord, squaredChord);
        maxSquaredChord = (activeMask & (squaredChord > maxSquaredChord)) ? squaredChord : maxSquaredChord;
    }

    /// `polygonNormals` holds the face normals and areas; null for a triangle mesh.
    [[gnu::always_inline]] void addFace(const SimdVec3& nextEdge,
                                        const std::array<SimdFloat, 4>* polygonNormals, bool isFirst,
                                        const SimdInt& activeMask, Weighting weighting) {
        const SimdVec3 crossProduct = nextEdge.cross(previousEdge);
        SimdFloat nextSquaredLength;
        SimdFloat sine;
        SimdFloat cosine;
        nextEdge.dot(nextEdge, nextSquaredLength);
        crossProduct.dot(crossProduct, sine);
        nextEdge.dot(previousEdge, cosine);
        // Single precision lacks the accuracy for slivers and the range for extreme edge lengths.
        const SimdFloat maxSquaredLength =
            nextSquaredLength > previousSquaredLength ? nextSquaredLength : previousSquaredLength;
        validMask &= ~activeMask | ((sine > 2e-5F * maxSquaredLength * maxSquaredLength) & (sine > 1e-30F) &
                                    (maxSquaredLength < 1e9F));
        computeSqrtInPlace(sine);
        SimdVec3 normal = crossProduct * (1 / sine);
        SimdFloat area = sine / 2;
        if (polygonNormals != nullptr) {
            const SimdVec3 cornerNormal = normal;
            normal = {(*polygonNormals)[0], (*polygonNormals)[1], (*polygonNormals)[2]};
            area = (*polygonNormals)[3];
            // A possibly reflex corner or a zero-area face requires the slow path.
            SimdFloat alignment;
            normal.dot(cornerNormal, alignment);
            validMask &= ~activeMask | (alignment > 0.01F);
        }
        SimdFloat weight;
        evaluateWeight<SimdFloat>(weighting, {sine, cosine, nextSquaredLength * previousSquaredLength, area},
                                  weight);
        sum.assignMasked(activeMask, sum + normal * weight);

        if (isFirst) firstNormal = lastNormal = normal;
        updateMaxChord(normal, activeMask);
        lastNormal.assignMasked(activeMask, normal);
        previousEdge = nextEdge;
        previousSquaredLength = nextSquaredLength;
    }
};

template <bool HasPolygons>
[[gnu::always_inline]] inline void accumulateRings(const RingInput& input, std::size_t begin, std::size_t end,
                                                   vec3* normals, RingState* states) {
    constexpr float kCreaseMargin = 3e-4F;
    constexpr std::size_t kPrefetchDistance = 2 * kSimdWidth;
    static constexpr Index kFirstCorner = 0;
    const Topology& topology = *input.topology;
    for (std::size_t first = begin; first < end; first += kSimdWidth) {
        std::array<const Index*, kSimdWidth> rings{};
        std::array<const Index*, kSimdWidth> corners{};
        std::array<Index, kSimdWidth> vertices{};
        SimdInt ringSizes{};
        int maxRingSize = 0;
        for (std::size_t lane = 0; lane < kSimdWidth; ++lane) {
            const auto point = static_cast<Index>(std::min(first + lane, end - 1));
            const bool isRing = topology.hasClosedRing(point);
            rings[lane] = isRing ? topology.getRingVertices(point).data() : input.cornerVertices;
            if (HasPolygons) corners[lane] = isRing ? topology.getPointCorners(point).data() : &kFirstCorner;
            vertices[lane] = topology.getPointVertex(point);
            maxRingSize = std::max(
                maxRingSize,
                ringSizes[lane] = isRing ? static_cast<int>(topology.getRingVertices(point).size()) : 0);
            if (point + kPrefetchDistance >= end || !topology.hasClosedRing(point + kPrefetchDistance))
                continue;
            for (const Index vertex : topology.getRingVertices(point + kPrefetchDistance)) {
                __builtin_prefetch(input.positions + vertex);
            }
        }
        const SimdVec3 center = gatherSimdVec3(input.positions, vertices.data());
        RingAccumulator accumulator;
        for (int i = 0; i <= maxRingSize; ++i) {
            const SimdInt ringIndex = ringSizes > i ? SimdInt{} + i : SimdInt{};
            for (std::size_t lane = 0; lane < kSimdWidth; ++lane)
                vertices[lane] = rings[lane][ringIndex[lane]];
            const SimdVec3 edge = gatherSimdVec3(input.positions, vertices.data()) - center;
            if (i == 0) {
                edge.dot(accumulator.previousEdge = edge, accumulator.previousSquaredLength);
            } else if (HasPolygons) {
                const std::array<SimdFloat, 4> faces =
                    transposeToSoa([&](std::size_t lane) __attribute__((always_inline)) {
                        return std::bit_cast<Float4>(
                            input.polygonNormals[topology.getCornerFace(corners[lane][ringIndex[lane]])]);
                    });
                accumulator.addFace(edge, &faces, i == 1, ringSizes >= i, input.weighting);
            } else {
                accumulator.addFace(edge, nullptr, i == 1, ringSizes >= i, input.weighting);
            }
        }
        accumulator.updateMaxChord(accumulator.firstNormal, ringSizes > 0);

        SimdFloat length;
        accumulator.sum.dot(accumulator.sum, length);
        const SimdInt validMask = accumulator.validMask & (length > 1e-30F) & (length < 1e30F) &
                                  (accumulator.maxSquaredChord < 3.9F);
        SimdFloat chord = accumulator.maxSquaredChord;
        computeSqrtInPlace(chord);
        const SimdInt state =
            -validMask - (validMask & (chord < std::sqrt(input.creaseSquaredChord) - kCreaseMargin));
        computeSqrtInPlace(length);
        const SimdVec3 unitNormal = accumulator.sum * (1 / length);
        for (std::size_t lane = 0; lane < std::min(kSimdWidth, end - first); ++lane) {
            normals[first + lane] = {unitNormal.x[lane], unitNormal.y[lane], unitNormal.z[lane]};
            states[first + lane] = static_cast<RingState>(state[lane]);
        }
    }
}

NORMALSCOPE_SIMD_DISPATCH void averageRingBlock(const RingInput& input, std::size_t begin, std::size_t end,
                                                vec3* normals, RingState* states) {
    if (input.polygonNormals != nullptr) return accumulateRings<true>(input, begin, end, normals, states);
    accumulateRings<false>(input, begin, end, normals, states);
}

}  // namespace

RingAverages averageRings(const Surface& surface, Weighting weighting, float creaseSquaredChord, Task& task) {
    const Mesh& mesh = surface.mesh;
    const std::size_t pointCount = surface.topology->getPointCount();
    RingAverages rings;
    // Reserve capacity for the extra fans that callers usually append.
    rings.normals.reserve(pointCount + pointCount / 8);
    rings.normals.resize(pointCount);
    if (mesh.getCornerCount() == 0 || !surface.topology->isWeldPreserved(mesh.positions)) {
        rings.states = makeFilledArray(pointCount, RingState::Irregular);
        return rings;
    }
    rings.states.resize(pointCount);
    const Buffer<FaceNormal> polygonNormals =
        mesh.isTriangleMesh() ? Buffer<FaceNormal>()
                              : surface.copyWithPrecomputedFaceNormals().faceNormals.getTable();
    const RingInput input{mesh.positions.data(),
                          surface.topology.get(),
                          mesh.cornerVertices.data(),
                          polygonNormals.data(),
                          weighting,
                          creaseSquaredChord};
    forEachBlock(pointCount, [&](std::size_t begin, std::size_t end) {
        task.throwIfCancelled();
        averageRingBlock(input, begin, end, rings.normals.data(), rings.states.data());
    });
    return rings;
}

}  // namespace normalscope
