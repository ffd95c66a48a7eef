#include "core/normals/average.h"

#include "core/base/parallel.h"
#include "core/normals/weights.h"

namespace normalscope {
namespace {

/// Fallback for faces whose normals cancel or that have zero area: returns the normal of the first
/// non-degenerate face at this point, or else at an adjacent point.
vec3 findFallbackNormal(const Surface& surface, std::span<const Index> corners) {
    for (const Index c : corners) {
        if (!surface.getCornerFaceNormal(c).isDegenerate()) return surface.getCornerFaceNormal(c).unitNormal;
    }
    if (corners.empty()) return kFallbackNormal;
    const Topology& topology = *surface.topology;
    const auto neighborCorners =
        topology.getPointCorners(topology.getCornerPoint(topology.findNextDistinctCorner(corners[0])));
    for (const Index c : neighborCorners.first(std::min<std::size_t>(neighborCorners.size(), 8))) {
        if (!surface.getCornerFaceNormal(c).isDegenerate()) return surface.getCornerFaceNormal(c).unitNormal;
    }
    return kFallbackNormal;
}

void averageSplitPoint(const Surface& surface, const Fans& fans, Index point, Weighting weighting,
                       std::vector<Index>& sortedCorners, vec3* normals) {
    const std::span<const Index> corners = surface.topology->getPointCorners(point);
    sortedCorners.assign(corners.begin(), corners.end());
    std::ranges::sort(sortedCorners, {},
                      [&](Index c) { return std::uint64_t{fans.cornerFans[c]} << 32 | c; });
    for (auto first = sortedCorners.begin(); first != sortedCorners.end();) {
        const Index fan = fans.cornerFans[*first];
        const auto last =
            std::find_if(first, sortedCorners.end(), [&](Index c) { return fans.cornerFans[c] != fan; });
        normals[fan] = averageCorners(surface, {first, last}, weighting);
        first = last;
    }
}

/// Returns `surface` with cached face normals if more than 1/8 of its points take the slow path.
Surface prepareForSlowPath(const Surface& surface, std::size_t slowPointCount) {
    return 8 * slowPointCount > surface.topology->getPointCount() ? surface.copyWithPrecomputedFaceNormals()
                                                                  : surface;
}

/// Returns `surface` with cached face normals unless it is all triangles; the fast path needs them for
/// polygons.
Surface prepareForFastPath(const Surface& surface) {
    return surface.mesh.isTriangleMesh() ? surface : surface.copyWithPrecomputedFaceNormals();
}

Buffer<vec3> averageRemainingFans(const Surface& surface, const Fans& fans, Weighting weighting,
                                  RingAverages rings, Task& task) {
    const Topology& topology = *surface.topology;
    rings.normals.resize(fans.size());
    forEachBlock(topology.getPointCount(), [&](std::size_t begin, std::size_t end) {
        task.throwIfCancelled();
        std::vector<Index> scratch;
        for (auto p = static_cast<Index>(begin); p < end; ++p) {
            if (fans.isSplit(p)) {
                averageSplitPoint(surface, fans, p, weighting, scratch, rings.normals.data());
            } else if (rings.states[p] == RingState::Irregular) {
                rings.normals[p] = averageCorners(surface, topology.getPointCorners(p), weighting);
            }
        }
    });
    return std::move(rings.normals);
}

}  // namespace

vec3 averageCorners(const Surface& surface, std::span<const Index> corners, Weighting weighting) {
    dvec3 sum(0);
    for (const Index c : corners) {
        const FaceNormal face = surface.getCornerFaceNormal(c);
        sum += dvec3(face.unitNormal) * computeCornerWeight(surface, c, face, weighting);
    }
    return isValidDirection(sum) ? normalizeOrDefault(sum, {}) : findFallbackNormal(surface, corners);
}

Buffer<vec3> averageFans(const Surface& surface, const Fans& fans, Weighting weighting, Task& task) {
    const Surface fastPathSurface = prepareForFastPath(surface);
    RingAverages rings = averageRings(fastPathSurface, weighting, 0, task);
    const std::size_t slowPointCount =
        countIndicesIf(rings.states.size(),
                       [&](Index p) { return rings.states[p] == RingState::Irregular; }) +
        fans.size() - rings.states.size();
    return averageRemainingFans(prepareForSlowPath(fastPathSurface, slowPointCount), fans, weighting,
                                std::move(rings), task);
}

FanNormals findAndAverageFans(const Surface& surface, const NormalSettings& settings, Task& task) {
    const Surface fastPathSurface = prepareForFastPath(surface);
    RingAverages rings = averageRings(fastPathSurface, settings.weighting,
                                      getCreaseSquaredChord(fastPathSurface, settings), task);
    const Surface slowPathSurface = prepareForSlowPath(
        fastPathSurface,
        countIndicesIf(rings.states.size(), [&](Index p) { return rings.states[p] != RingState::Smooth; }));
    const Fans fans = findFans(slowPathSurface, settings, task, rings.states);
    return {fans, averageRemainingFans(slowPathSurface, fans, settings.weighting, std::move(rings), task)};
}

}  // namespace normalscope
