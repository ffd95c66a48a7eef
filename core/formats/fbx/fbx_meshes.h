#pragma once

#include "core/formats/fbx/fbx_layers.h"
#include "core/formats/fbx/fbx_objects.h"
#include "core/scene/mesh.h"

namespace normalscope {

/// A geometry object as a mesh, whose submeshes refer to material slots instead of materials.
struct FbxMesh {
    Mesh mesh;
    std::vector<const FbxRecord*> uvLayers;  ///< By UV set
};

/// Reads positions, polygons and layers. Faces are grouped by material slot.
[[nodiscard]] FbxMesh readFbxMesh(const FbxGraph& graph, const FbxObject& geometry);

}  // namespace normalscope
