#pragma once

#include "core/scene/mesh.h"

namespace normalscope {

/// Returns the convex hull of `positions` as outward-facing triangles, with Qhull. Throws `Error` if there
/// are fewer than four positions.
[[nodiscard]] Mesh computeConvexHull(std::span<const dvec3> positions);

}  // namespace normalscope
