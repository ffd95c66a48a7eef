#include "core/diagnose/probe.h"

#include "core/edit/neighborhood.h"
#include "core/normals/fans.h"
#include "core/normals/mesh_tangents.h"
#include "core/normals/recompute.h"
#include "core/normals/weights.h"
#include "core/scene/reverse.h"

namespace normalscope {

std::vector<FaceContribution> computeFaceContributions(const Surface& surface, Index corner,
                                                       const NormalSettings& settings) {
    const Index point = surface.topology->getCornerPoint(corner);
    const std::span<const Index> corners = surface.topology->getPointCorners(point);
    FanFinder finder(surface, settings);
    finder.findFansAtPoint(point);
    const Index fan = finder.getLocalFanIndex(
        static_cast<std::size_t>(std::ranges::find(corners, corner) - corners.begin()));

    std::vector<FaceContribution> contributions;
    double totalWeight = 0;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        if (finder.getLocalFanIndex(i) != fan && !surface.mesh.isKeyframed) continue;
        const double weight = computeCornerWeight(surface, corners[i], settings.weighting);
        contributions.push_back({surface.topology->getCornerFace(corners[i]),
                                 surface.getCornerFaceNormal(corners[i]).unitNormal, weight});
        totalWeight += weight;
    }
    for (FaceContribution& contribution : contributions) {
        contribution.weight = totalWeight > 0 ? contribution.weight / totalWeight : 0;
    }
    return contributions;
}

ProbeResult probeVertex(const Scene& originalScene, const Scene& currentScene, const PickResult& pick,
                        const AnimationTime& animationTime, const NormalSettingsRequest& settingsRequest,
                        SurfaceCache& cache, Task& task) {
    const std::vector<MeshInstance> instances = evaluateInstances(currentScene, animationTime);
    const MeshInstance& instance = *std::ranges::find(instances, pick.node, &MeshInstance::node);
    const Mesh& restMesh = currentScene.meshes[pick.mesh];
    const Mesh storedMesh = deformMesh(originalScene.meshes[pick.mesh], instance);
    const Mesh displayedMesh = deformMesh(fillMissingNormals(restMesh, task), instance);
    ProbeResult result{pick, displayedMesh.origin + dvec3(displayedMesh.positions[pick.vertex]), {}, {}, {}};
    if (pick.face == kInvalidIndex) {
        if (storedMesh.isPerVertex(storedMesh.normals))
            result.storedNormal = storedMesh.normals.values[pick.vertex];
        if (displayedMesh.isPerVertex(displayedMesh.normals))
            result.currentNormal = displayedMesh.normals.values[pick.vertex];
        return result;
    }
    const Index originalCorner = restMesh.isFaceReversed(pick.face)
                                     ? getReversedCorner(restMesh, pick.face, pick.corner)
                                     : pick.corner;
    if (storedMesh.normals.hasValue(originalCorner) && storedMesh.normalSource == NormalSource::File) {
        result.storedNormal = storedMesh.normals.at(originalCorner);
    }
    result.currentNormal = displayedMesh.normals.at(pick.corner);
    const Surface surface = cache.getSurface(pick.mesh, restMesh, task);
    Surface posed = surface.copyWithPositions(displayedMesh.positions);
    posed.mesh = displayedMesh;
    const Neighborhood neighborhood = extractNeighborhood(posed, std::array{pick.corner});
    const IndexedAttribute<vec4> tangents =
        addMissingTangents(currentScene, Surface(neighborhood.mesh, task)).tangents;
    if (tangents.hasValue(neighborhood.corners[0])) result.tangent = tangents.at(neighborhood.corners[0]);
    result.contributions = computeFaceContributions(
        instance.isDeformed() ? surface.copyWithPositions(displayedMesh.positions) : surface, pick.corner,
        settingsRequest.resolveForMesh(restMesh));
    return result;
}

}  // namespace normalscope
