#include "core/normals/coarse_normals.h"

#include "core/base/parallel.h"
#include "core/normals/weights.h"

namespace normalscope {
namespace {

/// Weights each corner by its angle times `computeAltitudeWeight` of its distance from the opposite side.
vec3 sumFaceNormals(const Surface& surface, std::span<const Index> corners, const vec3& fallback,
                    auto computeAltitudeWeight) {
    dvec3 sum(0);
    for (const Index c : corners) {
        const CornerAdjacency corner = surface.topology->getCornerAdjacency(c);
        const FaceNormal face = surface.faceNormals[corner.face];
        const float baseLength = glm::distance(surface.mesh.getCornerPosition(corner.next),
                                               surface.mesh.getCornerPosition(corner.previous));
        if (baseLength > 0)
            sum += dvec3(face.unitNormal) * (computeCornerWeight(surface, c, face, Weighting::Angle) *
                                             computeAltitudeWeight(face.area / baseLength));
    }
    return normalizeOrDefault(sum, fallback);
}

}  // namespace

vec3 averageByAltitude(const Surface& surface, std::span<const Index> corners, const vec3& fallback) {
    return sumFaceNormals(surface, corners, fallback, [](float altitude) { return std::sqrt(altitude); });
}

Array<vec3> computeCoarseNormals(const Surface& surface, const FanGraph& graph,
                                 const Buffer<vec3>& averageNormals, float noisiness) {
    // Noise tilts a narrow face more than a wide one.
    const float exponent = std::lerp(0.38F, 1.2F, noisiness);
    const Array<vec3> averages = generateArray(graph.size(), [&](Index fan) {
        return sumFaceNormals(surface, graph.getCorners(fan), averageNormals[fan],
                              [&](float altitude) { return std::pow(altitude, exponent); });
    });
    const float blur = std::lerp(-0.11F, 0.6F, noisiness);
    return generateArray(graph.size(), [&](Index fan) {
        vec3 sum(0);
        for (const Index neighbor : graph.getNeighbors(fan)) sum += averages[neighbor];
        return normalizeOrDefault(glm::mix(averages[fan], normalizeOrDefault(sum, averages[fan]), blur),
                                  averages[fan]);
    });
}

}  // namespace normalscope
