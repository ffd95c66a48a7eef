#include "core/orientation/scene_structure.h"

#include "core/base/parallel.h"

namespace normalscope {

SceneStructure::SceneStructure(Scene sourceScene, SurfaceCache* cache, Task& task)
    : scene(std::move(sourceScene)),
      instances(evaluateInstances(scene)),
      meshes(scene.meshes.size()),
      faceOffsets{0} {
    for (const Mesh& mesh : scene.meshes)
        faceOffsets.push_back(faceOffsets.back() + static_cast<Index>(mesh.getFaceCount()));
    forEachJob(meshes.size(), [&](std::size_t m) {
        const Mesh& mesh = scene.meshes[m];
        if (mesh.getFaceCount() == 0) return;
        meshes[m] = std::make_unique<MeshStructure>(
            cache != nullptr ? cache->getSurface(m, mesh, task).copyWithPrecomputedFaceNormals()
                             : Surface(mesh, task));
    });
}

const WorldSurface& SceneStructure::getWorldSurface() const {
    std::call_once(worldSurfaceOnce_, [this] { worldSurface_.emplace(scene, instances, faceOffsets); });
    return *worldSurface_;
}

}  // namespace normalscope
