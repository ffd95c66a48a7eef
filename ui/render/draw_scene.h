#pragma once

#include "ui/render/draw_mesh.h"
#include "ui/render/environment.h"
#include "ui/render/mipmaps.h"

#include <map>

namespace normalscope {

/// The draw data of a scene. Building it is expensive but makes no OpenGL calls, so any thread may do it.
struct DrawScene {
    std::shared_ptr<const Scene> scene = std::make_shared<const Scene>();
    std::shared_ptr<const Scene> originalScene = scene;  ///< As loaded from the file
    DrawRequirements requirements;
    std::vector<MeshInstance> instances;  ///< In the rest pose
    std::vector<DrawMesh> meshes;
    std::shared_ptr<const DrawScene> comparison;  ///< The left side of the split view
    std::shared_ptr<const DrawScene> attachment;
    /// `originalScene` with the normals that the heat map compares with: those of the other version, or else
    /// the file's or, before any edit, those of a default recompute.
    std::shared_ptr<const Scene> deviationScene;
    std::shared_ptr<const MipChain> matcap;
    /// The images that `requirements` need, by their index and whether they are bump maps. Null for one that
    /// cannot be decoded.
    std::map<std::pair<Index, bool>, std::shared_ptr<const MipChain>> mipChains;
    std::shared_ptr<const Environment> environment;  ///< Only for PBR shading
    Bounds bounds;                                   ///< World space, rest pose
    std::size_t triangleCount = 0;                   ///< Summed over all instances

    /// Returns null if the map is absent, not needed or cannot be decoded.
    [[nodiscard]] std::shared_ptr<const MipChain> findMipChain(const Material& material,
                                                               Texture Material::* map) const;
    /// Returns a warning for each image that cannot be decoded.
    [[nodiscard]] std::vector<std::string> listWarnings() const;
    /// Returns whether `triangleCount` is high enough to benefit from LOD meshes.
    [[nodiscard]] bool needsLod() const;
};

/// Reuses the data of `previousDrawScene` that is still valid.
[[nodiscard]] std::shared_ptr<const DrawScene> buildDrawScene(
    const std::shared_ptr<const Scene>& originalScene, const std::shared_ptr<const Scene>& currentScene,
    const DrawRequirements& requirements, Task& task, const DrawScene& previousDrawScene = {});

/// Returns the world-space bounding box of the posed `instance`.
[[nodiscard]] Bounds computeInstanceBounds(const DrawScene& drawScene, const MeshInstance& instance);

}  // namespace normalscope
