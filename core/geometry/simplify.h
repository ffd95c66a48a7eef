#pragma once

#include "core/base/buffer.h"
#include "core/base/math.h"

namespace normalscope {

/// Returns triangle indices into `positions` with about `targetRatio` times the input triangle count. Uses
/// vertex clustering on a grid (Rossignac and Borrel, 1993), so the result is suitable only for display.
[[nodiscard]] Array<Index> simplifyTriangles(std::span<const vec3> positions,
                                             std::span<const Index> triangles, double targetRatio);

}  // namespace normalscope
