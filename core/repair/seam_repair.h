#pragma once

#include "core/base/task.h"
#include "core/scene/scene.h"

namespace normalscope {

/// Merges the normals on both sides of each seam crack in `mesh`.
[[nodiscard]] Mesh repairSeamCracks(const Scene& scene, const Mesh& mesh, Task& task);

/// Closes the cracks where open edges meet. Only the selected `meshes` change, and only at those cracks.
[[nodiscard]] Scene repairBorderCracks(Scene scene, const MeshSelection& meshes, Task& task);

}  // namespace normalscope
