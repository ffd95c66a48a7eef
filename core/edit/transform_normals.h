#pragma once

#include "core/base/task.h"
#include "core/scene/scene.h"

namespace normalscope {

/// Applies the orthogonal `matrix` to all normals of `mesh` and of its morph targets, and rebuilds stored
/// tangents.
[[nodiscard]] Mesh transformNormals(const Scene& scene, Mesh mesh, const mat3& matrix, Task& task);

}  // namespace normalscope
