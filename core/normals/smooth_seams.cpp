#include "core/normals/smooth_seams.h"

#include "core/base/parallel.h"
#include "core/normals/fans.h"
#include "core/normals/seams.h"

namespace normalscope {
namespace {

bool isSmoothSeam(const Scene& original, const Borders& borders, const Seam& seam,
                  std::span<const NormalSettings> meshSettings) {
    const BorderEdge& a = borders.edges[seam.edges[0]];
    const BorderEdge& b = borders.edges[seam.edges[1]];
    for (const BorderEdge* edge : {&a, &b}) {
        if (const EdgeOverride state = original.meshes[edge->mesh].getEdgeOverride(edge->corners[0]);
            state != EdgeOverride::None)
            return state == EdgeOverride::Soft;
    }
    const auto hasRule = [&](HardEdgeRule rule) {
        return meshSettings[a.mesh].hardEdgeRule == rule || meshSettings[b.mesh].hardEdgeRule == rule;
    };
    const Mesh& mesh = original.meshes[a.mesh];
    // Groups of different meshes are unrelated, and a modeler flags every open edge as hard.
    if (hasRule(HardEdgeRule::Groups) && a.mesh == b.mesh && !mesh.smoothingGroups.empty())
        return mesh.isSmoothByGroups(a.corners[0], b.corners[0]);
    if (const std::optional<bool> isContinuous =
            hasRule(HardEdgeRule::Stored) || hasRule(HardEdgeRule::Groups)
                ? isSeamContinuous(original, borders, seam)
                : std::nullopt) {
        if (*isContinuous || hasRule(HardEdgeRule::Stored)) return *isContinuous;
    }
    const auto isFlatShaded = [&](const BorderEdge& edge) {
        const Mesh& source = original.meshes[edge.mesh];
        return meshSettings[edge.mesh].hardEdgeRule == HardEdgeRule::Groups &&
               !source.smoothingGroups.empty() && !source.isSmoothByGroups(edge.corners[0], edge.corners[0]);
    };
    return a.faceNormal != vec3(0) && b.faceNormal != vec3(0) && !isFlatShaded(a) && !isFlatShaded(b) &&
           computeSquaredLength(a.faceNormal - b.faceNormal) <=
               toCreaseSquaredChord(meshSettings[a.mesh].crease);
}

/// Returns the delta of `target` at a seam in world space: the mean over the fans in `group`, if all have a
/// target of its name.
vec3 computeSeamDelta(std::span<const BorderedSurface> surfaces, std::span<const SeamFan> fans,
                      std::span<const Index> group, Index meshIndex, const MorphTarget& target,
                      std::size_t targetIndex) {
    vec3 sum(0);
    for (const Index f : group) {
        const Mesh& mesh = surfaces[fans[f].mesh].surface->mesh;
        const auto match = fans[f].mesh == meshIndex || (targetIndex < mesh.morphTargets.size() &&
                                                         mesh.morphTargets[targetIndex].name == target.name)
                               ? mesh.morphTargets.begin() + static_cast<std::ptrdiff_t>(targetIndex)
                               : std::ranges::find(mesh.morphTargets, target.name, &MorphTarget::name);
        if (match == mesh.morphTargets.end() || match->normals.empty()) return vec3(0);
        sum += fans[f].normalToWorld * match->normals[mesh.normals.indices[fans[f].corner]];
    }
    return sum / static_cast<float>(group.size());
}

}  // namespace

std::vector<std::pair<Index, Mesh>> smoothSeams(const Scene& original,
                                                std::span<const BorderedSurface> surfaces,
                                                const RecomputeOptions& options, Task& task) {
    const Borders borders(original, surfaces, {options.seamScope == SeamScope::Mesh, options.weldDistance},
                          task);
    if (borders.seams.empty()) return {};
    std::vector<NormalSettings> meshSettings(surfaces.size());
    forEachJob(surfaces.size(), [&](std::size_t m) {
        if (!surfaces[m].corners.empty()) meshSettings[m] = options.recipe.resolveForMesh(original.meshes[m]);
    });

    SeamJoiner joiner(borders, surfaces);
    for (const Index s : findIndicesIf(borders.seams.size(), [&](Index i) {
             return isSmoothSeam(original, borders, borders.seams[i], meshSettings);
         })) {
        const Seam& seam = borders.seams[s];
        const std::array meshes{borders.edges[seam.edges[0]].mesh, borders.edges[seam.edges[1]].mesh};
        const auto isSelected = [&](Index mesh) { return isMeshSelected(options.meshes, mesh); };
        if (std::ranges::all_of(meshes, isSelected) && !borders.isSharedByInstances(seam)) {
            joiner.joinSeam(seam);
            continue;
        }
        // A split of under half the fold is still better than what each side gives alone.
        const float foldSquaredChord = computeSquaredLength(borders.edges[seam.edges[0]].faceNormal -
                                                            borders.edges[seam.edges[1]].faceNormal);
        const bool wasContinuous =
            isSeamContinuous(original, borders, seam, foldSquaredChord / 4).value_or(false);
        for (const int side : {0, 1}) {
            if (!isSelected(meshes[side])) continue;
            if (wasContinuous)
                joiner.keepNormals(seam, side, original.meshes[meshes[side]]);
            else if (!borders.isSharedByInstances(seam))
                joiner.matchNeighbor(seam, side, original.meshes[meshes[1 - side]]);
        }
    }

    const std::vector<SeamFan> fans = joiner.computeFans(options.recipe.weighting);
    const CsrArray meshFans =
        groupByKey(generateArray(fans.size(), [&](Index f) { return fans[f].mesh; }), surfaces.size());
    const CsrArray groups =
        groupByKey(generateArray(fans.size(), [&](Index f) { return fans[f].group; }), fans.size());
    const Array<Index> changedMeshes =
        findIndicesIf(surfaces.size(), [&](Index m) { return !meshFans[m].empty(); });
    std::vector<std::pair<Index, Mesh>> results(changedMeshes.size());
    forEachJob(results.size(), [&](std::size_t i) {
        const Index m = results[i].first = changedMeshes[i];
        Mesh& mesh = results[i].second = surfaces[m].surface->mesh;
        const auto replaceValues = [&](Buffer<vec3>& values, auto getValue) {
            Array<vec3> replaced = copyToArray(values);
            for (const Index f : meshFans[m])
                replaced[mesh.normals.indices[fans[f].corner]] = getValue(fans[f]);
            values = std::move(replaced);
        };
        replaceValues(mesh.normals.values, [](const SeamFan& fan) { return fan.normal; });
        for (std::size_t t = 0; t < mesh.morphTargets.size(); ++t) {
            MorphTarget& target = mesh.morphTargets[t];
            if (!target.normals.empty())
                replaceValues(target.normals, [&](const SeamFan& fan) {
                    const Mesh& source = original.meshes[m];
                    if (fans[fan.group].isFixed)
                        return source.normals.hasValue(fan.corner) && !source.morphTargets[t].normals.empty()
                                   ? source.morphTargets[t].normals[source.normals.indices[fan.corner]]
                                   : vec3(0);
                    const vec3 delta = glm::inverse(fan.normalToWorld) *
                                       computeSeamDelta(surfaces, fans, groups[fan.group], m, target, t);
                    return isFinite(delta) ? delta : vec3(0);
                });
        }
    });
    return results;
}

}  // namespace normalscope
