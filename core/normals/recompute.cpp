#include "core/normals/recompute.h"

#include "core/base/parallel.h"
#include "core/base/stopwatch.h"
#include "core/normals/adaptive.h"
#include "core/normals/average.h"
#include "core/normals/compute.h"
#include "core/normals/corner_values.h"
#include "core/normals/mesh_tangents.h"
#include "core/normals/point_cloud.h"
#include "core/normals/smooth_seams.h"

namespace normalscope {
namespace {

FanNormals computeFansAndNormals(const Surface& surface, const NormalSettings& settings, Task& task) {
    if (settings.weighting != Weighting::Adaptive) return findAndAverageFans(surface, settings, task);
    FanNormals result =
        findAndAverageFans(surface, {Weighting::Max, settings.crease, settings.hardEdgeRule}, task);
    result.normals =
        computeAdaptiveNormals(surface.copyWithPrecomputedFaceNormals(), result.fans, result.normals, task);
    return result;
}

Surface recomputeSurface(Surface surface, const NormalSettings& settings, Task& task) {
    const FanNormals restNormals = computeFansAndNormals(surface, settings, task);
    const Fans& fans = restNormals.fans;
    Mesh& mesh = surface.mesh;
    mesh.normals = {restNormals.normals, fans.cornerFans};
    mesh.normalSource = NormalSource::Computed;

    // Hard edges come from the rest pose, because blending between poses requires identical fans.
    std::vector<MorphTarget> morphTargets = mesh.morphTargets;
    forEachJob(morphTargets.size(), [&](std::size_t m) {
        if (morphTargets[m].positions.empty() && morphTargets[m].normals.empty()) return;
        morphTargets[m].normals = computeDeltas(
            mesh.normals.values,
            computeFanNormals(applyMorphTarget(surface, morphTargets[m]), fans, settings.weighting, task));
    });
    mesh.morphTargets = std::move(morphTargets);
    return surface;
}

Mesh recomputePointCloud(const Scene& scene, std::size_t meshIndex, PointCloudOptions options, Task& task) {
    Mesh mesh = scene.meshes[meshIndex];
    if (options.viewpoint) {
        const std::vector<MeshInstance> instances = evaluateInstances(scene);
        const auto instance = std::ranges::find(instances, meshIndex, &MeshInstance::mesh);
        options.viewpoint = instance == instances.end()
                                ? *options.viewpoint - mesh.origin
                                : transformPoint(glm::inverse(instance->matrix), *options.viewpoint);
    }
    mesh.normals = mesh.makePerVertexAttribute(estimateMeshPointNormals(mesh, task, options));
    mesh.normalSource = NormalSource::Computed;
    for (MorphTarget& morphTarget : mesh.morphTargets) morphTarget.normals = {};
    return mesh;
}

}  // namespace

Buffer<vec3> computeFanNormals(const Surface& surface, const Fans& fans, Weighting weighting, Task& task) {
    if (weighting != Weighting::Adaptive) return averageFans(surface, fans, weighting, task);
    Fans classifiedFans = fans;
    return computeAdaptiveNormals(surface.copyWithPrecomputedFaceNormals(), classifiedFans,
                                  averageFans(surface, fans, Weighting::Max, task), task);
}

IndexedAttribute<vec3> computeNormals(const Surface& surface, const NormalSettings& settings, Task& task) {
    const FanNormals result = computeFansAndNormals(surface, settings, task);
    return {result.normals, result.fans.cornerFans};
}

Scene recomputeNormals(const Scene& scene, const RecomputeOptions& options, Task& task) {
    task.beginStage("Computing normals", scene.meshes.size() > 1 ? scene.meshes.size() : 0);
    std::atomic<double> topologyTime = 0;
    std::atomic<double> totalTime = 0;
    Scene result = scene;
    std::vector<std::unique_ptr<Surface>> openSurfaces(scene.meshes.size());
    std::vector<BorderedSurface> borderedSurfaces(scene.meshes.size());
    const auto finishMesh = [&](std::size_t m, Surface surface) {
        if (!isMeshSelected(options.meshes, m)) return;
        copyLockedNormals(scene.meshes[m], surface);
        surface.mesh = recomputeTangents(scene, surface);
        result.meshes.set(
            m, options.addsTangents ? addMissingTangents(scene, surface) : std::move(surface.mesh));
    };
    forEachJob(scene.meshes.size(), [&](std::size_t m) {
        task.advance();
        const Mesh& mesh = scene.meshes[m];
        const bool isSelected = isMeshSelected(options.meshes, m);
        const Stopwatch stopwatch;
        if (mesh.getFaceCount() == 0 ||
            (!isSelected && (options.seamScope != SeamScope::Scene || mesh.normals.empty()))) {
            if (isSelected && mesh.isPointCloud())
                result.meshes.set(m, recomputePointCloud(scene, m, options.pointClouds, task));
        } else {
            Surface surface = options.cache != nullptr ? options.cache->getSurface(m, mesh, task)
                                                       : Surface::createLazy(mesh, task);
            topologyTime += stopwatch.getElapsedMilliseconds();
            if (isSelected)
                surface = recomputeSurface(std::move(surface), options.recipe.resolveForMesh(mesh), task);
            Array<Index> corners = options.seamScope == SeamScope::None || mesh.isKeyframed
                                       ? Array<Index>()
                                       : findBorderCorners(surface);
            if (corners.empty()) {
                finishMesh(m, std::move(surface));
            } else {
                openSurfaces[m] = std::make_unique<Surface>(std::move(surface));
                borderedSurfaces[m] = {openSurfaces[m].get(), std::move(corners)};
            }
        }
        totalTime += stopwatch.getElapsedMilliseconds();
    });
    for (auto& [m, mesh] : smoothSeams(scene, borderedSurfaces, options, task))
        openSurfaces[m]->mesh = std::move(mesh);
    forEachJob(scene.meshes.size(), [&](std::size_t m) {
        if (const auto surface = std::move(openSurfaces[m])) finishMesh(m, std::move(*surface));
    });

    if (options.topologyTimeFraction != nullptr) {
        *options.topologyTimeFraction = totalTime > 0 ? topologyTime / totalTime : 0;
    }
    return result;
}

Mesh fillMissingNormals(Mesh mesh, Task& task) {
    const IndexedAttribute<vec3> storedNormals = mesh.normals;
    if (mesh.getFaceCount() == 0 ||
        (!storedNormals.empty() && !std::ranges::contains(storedNormals.indices, kInvalidIndex))) {
        return mesh;
    }
    mesh.normals = mesh.isFlatByDefault ? computeFlatNormals(mesh)
                                        : computeNormals(Surface::createLazy(mesh, task),
                                                         NormalSettingsRequest().resolveForMesh(mesh), task);
    if (storedNormals.empty()) {
        mesh.normalSource = NormalSource::Computed;
        return mesh;
    }
    const IndexedAttribute<vec3> computedNormals = mesh.normals;
    const auto storedCount = static_cast<Index>(storedNormals.values.size());
    const std::size_t totalCount = storedCount + computedNormals.values.size();
    mesh.normals = {generateArray(totalCount,
                                  [&](Index i) {
                                      return i < storedCount ? storedNormals.values[i]
                                                             : computedNormals.values[i - storedCount];
                                  }),
                    generateArray(mesh.getCornerCount(), [&](Index c) {
                        return storedNormals.hasValue(c) ? storedNormals.indices[c]
                                                         : storedCount + computedNormals.indices[c];
                    })};
    for (MorphTarget& morphTarget : mesh.morphTargets) {
        if (!morphTarget.normals.empty()) {
            morphTarget.normals = generateArray(
                totalCount, [&](Index i) { return i < storedCount ? morphTarget.normals[i] : vec3(0); });
        }
    }
    return mesh;
}

Scene fillAllMissingNormals(Scene scene, Task& task) {
    forEachJob(scene.meshes.size(),
               [&](std::size_t m) { scene.meshes.set(m, fillMissingNormals(scene.meshes[m], task)); });
    return scene;
}

}  // namespace normalscope
