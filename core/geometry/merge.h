#pragma once

#include "core/base/shared_vector.h"
#include "core/scene/mesh.h"

namespace normalscope {

/// Merges the faces of `meshes` into one mesh, with their normals, first UV set and colors.
[[nodiscard]] Mesh mergeMeshes(const SharedVector<Mesh>& meshes);

}  // namespace normalscope
