#include "core/normals/live_normals.h"

#include "core/base/parallel.h"
#include "core/normals/compute.h"
#include "core/normals/recompute.h"

namespace normalscope {

LiveNormals::LiveNormals(const Mesh& mesh, Weighting normalWeighting, Task& task)
    : weighting_(normalWeighting),
      surface_(mesh, task),
      fans_(findFans(surface_,
                     mesh.isKeyframed ? NormalSettingsRequest().resolveForMesh(mesh)
                                      : NormalSettings{.hardEdgeRule = HardEdgeRule::Stored},
                     task)) {}

IndexedAttribute<vec3> LiveNormals::computeNormals(const Buffer<vec3>& posedPositions) const {
    Task task;
    return {computeFanNormals(surface_.copyWithPositions(posedPositions), fans_, weighting_, task),
            fans_.cornerFans};
}

WorstFrame findWorstFrame(const Scene& scene, Weighting weighting, Task& task) {
    std::vector<Mesh> meshes(scene.meshes.size());
    std::vector<std::optional<LiveNormals>> dynamicNormals(meshes.size());
    for (std::size_t m = 0; m < meshes.size(); ++m) {
        if (!scene.meshes[m].isDeformable() || scene.meshes[m].getFaceCount() == 0) continue;
        meshes[m] = fillMissingNormals(scene.meshes[m], task);
        dynamicNormals[m].emplace(meshes[m], weighting, task);
    }

    std::vector<WorstFrame> frameErrors(getTotalFrameCount(scene));
    task.beginStage("Comparing frames", frameErrors.size());
    forEachJob(frameErrors.size(), [&](std::size_t frame) {
        const AnimationTime animationTime = toAnimationTime(scene, frame);
        double totalErrorDegrees = 0;
        std::size_t cornerCount = 0;
        for (const MeshInstance& instance : evaluateInstances(scene, animationTime)) {
            const std::optional<LiveNormals>& normals = dynamicNormals[instance.mesh];
            if (!normals) continue;
            const Mesh posedMesh = deformMesh(meshes[instance.mesh], instance);
            const IndexedAttribute<vec3> recomputedNormals = normals->computeNormals(posedMesh.positions);
            cornerCount += posedMesh.getCornerCount();
            totalErrorDegrees +=
                reduceParallel<double>(posedMesh.getCornerCount(), [&](double& sum, Index c) {
                    sum += isValidDirection(posedMesh.normals.at(c))
                               ? computeAngleDegrees(posedMesh.normals.at(c), recomputedNormals.at(c))
                               : kFullySmoothDegrees;
                });
        }
        frameErrors[frame] = {animationTime,
                              cornerCount > 0 ? totalErrorDegrees / static_cast<double>(cornerCount) : 0};
        task.advance();
    });
    return std::ranges::max(frameErrors, {}, &WorstFrame::meanErrorDegrees);
}

}  // namespace normalscope
