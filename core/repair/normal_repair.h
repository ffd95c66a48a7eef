#pragma once

#include "core/diagnose/normal_defects.h"
#include "core/scene/scene.h"

namespace normalscope {

/// Replaces the normal of each corner whose entry in `defects` is not `None`, consistently with the valid
/// normals around it.
[[nodiscard]] Mesh repairNormals(const Scene& scene, const Surface& surface,
                                 const Array<NormalDefect>& defects, Task& task);

/// Repairs the normals of a point cloud that have `defect`, which is `Invalid` or `NonUnit`.
[[nodiscard]] Mesh repairPointCloud(Mesh mesh, NormalDefect defect, Task& task);

}  // namespace normalscope
