#pragma once

#include "core/formats/fbx/fbx_deformers.h"
#include "core/formats/fbx/fbx_editor.h"

namespace normalscope {

/// Writes `deltas`, which parallel the normals of `mesh`, into `shape`. A shape stores one delta for each
/// vertex that it moves, so it gets the mean over the vertex's corners.
void patchFbxShapeNormals(FbxEditor& editor, const FbxShape& shape, const Mesh& mesh,
                          const Buffer<vec3>& deltas);

}  // namespace normalscope
