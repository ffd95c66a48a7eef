#include "core/edit/replace_normals.h"

#include "core/base/parallel.h"
#include "core/edit/neighborhood.h"
#include "core/normals/average.h"
#include "core/normals/corner_values.h"
#include "core/normals/mesh_tangents.h"
#include "core/normals/seams.h"

namespace normalscope {

namespace {

/// Returns the morph deltas for `normals` at `corners`. A normal that keeps its axis keeps its authored
/// deltas, and so do those that join it. Any other normal rotates with the faces of its fan.
std::vector<Array<vec3>> computeMorphDeltas(const Surface& surface, std::span<const Index> corners,
                                            const Array<vec3>& normals) {
    const std::vector<MorphTarget>& targets = surface.mesh.morphTargets;
    std::vector<Array<vec3>> deltas(targets.size());
    if (std::ranges::all_of(targets, &Buffer<vec3>::empty, &MorphTarget::normals)) return deltas;

    Task task;
    const Neighborhood neighborhood = extractNeighborhood(surface, corners);
    const Buffer<vec3>& oldNormals = neighborhood.mesh.normals.values;
    Array<vec3> newNormals = copyToArray(oldNormals);
    for (const auto [corner, normal] : std::views::zip(neighborhood.corners, normals))
        newNormals[corner] = normal;
    Surface rest(neighborhood.mesh, task);
    rest.mesh.normals = rest.mesh.makePerVertexAttribute<vec3>(std::move(newNormals));
    const auto getAxisSign = [&](Index c) -> float {
        const vec3 before = normalizeOrDefault(oldNormals[c], {});
        const vec3 after = normalizeOrDefault(rest.mesh.normals.at(c), {});
        const float sign = glm::dot(before, after) < 0 ? -1 : 1;
        return computeSquaredLength(sign * before - after) <= kUnchangedSquaredChord ? sign : 0;
    };
    forEachJob(targets.size(), [&](std::size_t t) {
        const MorphTarget& target = neighborhood.mesh.morphTargets[t];
        if (target.normals.empty()) return;
        const Surface morphed = applyMorphTarget(rest, target);
        deltas[t].resize(corners.size());
        std::vector<Index> fan;
        for (const auto [delta, corner, normal] : std::views::zip(deltas[t], neighborhood.corners, normals)) {
            fan.clear();
            forEachFanCorner(rest, corner, [&](Index c) { fan.push_back(c); });
            const auto sameAxis = std::ranges::find_if(fan, getAxisSign);
            if (getAxisSign(corner) != 0 || sameAxis != fan.end()) {
                const Index source = getAxisSign(corner) != 0 ? corner : *sameAxis;
                delta = getAxisSign(source) * target.normals[source];
            } else {
                delta = target.positions.empty() || fan.empty()
                            ? target.normals[corner]
                            : vec3(computeFanRotation(rest, morphed, fan) * dvec3(normal) - dvec3(normal));
            }
        }
    });
    return deltas;
}

void updateTangents(const Scene& scene, Surface& surface, Array<Index> corners) {
    std::erase_if(corners, [&](Index c) { return !surface.mesh.tangents.hasValue(c); });
    if (corners.empty()) return;
    Task task;
    if (2 * corners.size() > surface.mesh.getCornerCount()) {
        return assignCornerValues(surface, corners,
                                  gatherCornerValues<vec4>(recomputeTangents(scene, surface), corners));
    }
    const Neighborhood neighborhood = extractNeighborhood(surface, corners);
    assignCornerValues(
        surface, corners,
        gatherCornerValues<vec4>(recomputeTangents(scene, Surface::createLazy(neighborhood.mesh, task)),
                                 neighborhood.corners));
}

}  // namespace

dmat3 computeFanRotation(const Surface& rest, const Surface& posed, std::span<const Index> corners) {
    const auto computeFrame = [&](const Surface& surface) {
        const dvec3 normal = glm::normalize(dvec3(averageCorners(surface, corners, Weighting::Angle)));
        const dvec3 edge =
            surface.mesh.getCornerPosition(surface.topology->findNextDistinctCorner(corners[0])) -
            surface.mesh.getCornerPosition(corners[0]);
        const dvec3 side = glm::cross(normal, edge);
        const dvec3 bitangent = isValidDirection(side) ? glm::normalize(side) : computePerpendicular(normal);
        return dmat3(glm::cross(bitangent, normal), bitangent, normal);
    };
    const dmat3 restFrame = computeFrame(rest);
    const dmat3 posedFrame = computeFrame(posed);
    return posedFrame == restFrame ? dmat3(1) : posedFrame * glm::transpose(restFrame);
}

Mesh replaceNormals(const Scene& scene, Surface surface, std::span<const NormalReplacement> replacements) {
    if (replacements.empty()) return surface.mesh;
    std::vector<NormalReplacement> sorted;
    if (!std::ranges::is_sorted(replacements, {}, &NormalReplacement::corner)) {
        sorted.assign_range(replacements);
        std::ranges::stable_sort(sorted, {}, &NormalReplacement::corner);
        replacements = sorted;
    }
    const Array<Index> entries = findIndicesIf(replacements.size(), [&](Index i) {
        return i + 1 == replacements.size() || replacements[i + 1].corner != replacements[i].corner;
    });
    Array<Index> corners =
        generateArray(entries.size(), [&](Index i) { return replacements[entries[i]].corner; });
    CornerValues<vec3> normals{
        generateArray(entries.size(), [&](Index i) { return replacements[entries[i]].normal; }), {}};
    normals.morphDeltas = computeMorphDeltas(surface, corners, normals.values);
    assignCornerValues(surface, corners, normals);
    updateTangents(scene, surface, std::move(corners));
    return surface.mesh;
}

}  // namespace normalscope
