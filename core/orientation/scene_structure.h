#pragma once

#include "core/geometry/shells.h"
#include "core/geometry/world_surface.h"

#include <mutex>

namespace normalscope {

struct MeshStructure {
    Surface surface;
    EdgeAdjacency edges{surface};
    Shells shells{surface, edges};
};

/// The connectivity of every mesh in a scene, with faces numbered across all meshes.
class SceneStructure {
public:
    /// `cache` may be null.
    SceneStructure(Scene sourceScene, SurfaceCache* cache, Task& task);

    /// Built on first use. Thread-safe.
    [[nodiscard]] const WorldSurface& getWorldSurface() const;

    Scene scene;
    std::vector<MeshInstance> instances;
    std::vector<std::unique_ptr<MeshStructure>> meshes;  ///< Null for a mesh without faces
    std::vector<Index>
        faceOffsets;  ///< The scene-wide index of each mesh's first face, followed by the face count

private:
    mutable std::once_flag worldSurfaceOnce_;
    mutable std::optional<WorldSurface> worldSurface_;
};

}  // namespace normalscope
