#pragma once

#include "core/formats/fbx/fbx_editor.h"
#include "core/formats/fbx/fbx_layout.h"

namespace normalscope {

/// Writes the normals, tangents, shape normals, hard edges and winding of `edited` into the records of
/// `geometry`. Returns whether it rewrote the smoothing layer.
bool patchFbxMesh(FbxEditor& editor, const FbxLayout::Geometry& geometry, const Mesh& original,
                  const Mesh& edited, Task& task);

}  // namespace normalscope
