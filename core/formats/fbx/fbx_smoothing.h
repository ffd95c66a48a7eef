#pragma once

#include "core/formats/fbx/fbx_layers.h"
#include "core/scene/mesh.h"

namespace normalscope {

class FbxCornerMap;
class FbxEditor;

/// Returns `Mesh::smoothingMasks` for the corners of `polygons`, from smoothing by edge or by group.
[[nodiscard]] Buffer<Index> readFbxSmoothing(const FbxRecord& geometry, const FbxPolygons& polygons);

/// Rewrites the smoothing layer of `geometry` if the edit changed hard edges. Returns whether it
/// did.
bool patchFbxSmoothing(FbxEditor& editor, const FbxRecord& geometry,
                       const IndexedAttribute<vec3>& originalNormals, const Mesh& edited,
                       const FbxCornerMap& corners, Task& task);

}  // namespace normalscope
