#pragma once

#include "core/formats/assimp/helper_protocol.h"

#include <assimp/scene.h>

namespace normalscope {

/// Converts an Assimp scene and validates every index.
[[nodiscard]] HelperResponse convertAssimpScene(const aiScene& scene);

/// Merges the meshes of one node, which Assimp splits by material. Appends their bones to `bones`,
/// deduplicated by name and ordered by joint index.
[[nodiscard]] Mesh mergeMeshes(const std::vector<const aiMesh*>& submeshes,
                               std::vector<const aiBone*>& bones);

[[nodiscard]] inline vec3 toGlm(const aiVector3D& v) {
    return {v.x, v.y, v.z};
}

}  // namespace normalscope
