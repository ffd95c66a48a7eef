#pragma once

#include "core/base/buffer.h"
#include "core/base/math.h"
#include "core/base/task.h"
#include "core/normals/recompute.h"
#include "core/scene/mesh.h"

namespace normalscope {

/// Returns a unit normal per point, fitted to its nearest neighbors and consistently oriented outward
/// (Hoppe et al., "Surface Reconstruction from Unorganized Points", 1992). Each connected piece keeps the
/// side of `storedNormals` where those agree. The viewpoint of `options` is in the space of `positions`.
[[nodiscard]] Buffer<vec3> estimatePointNormals(const Buffer<vec3>& positions,
                                                const Buffer<vec3>& storedNormals, Task& task,
                                                const PointCloudOptions& options = {});

/// Like `estimatePointNormals`, with one normal per vertex of `mesh`. A vertex that is not among its points
/// takes no part, and keeps its stored normal.
[[nodiscard]] Buffer<vec3> estimateMeshPointNormals(const Mesh& mesh, Task& task,
                                                    const PointCloudOptions& options = {});

}  // namespace normalscope
