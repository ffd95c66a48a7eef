#pragma once

#include "core/normals/fan_graph.h"

namespace normalscope {

/// Averages the faces of a fan by their corner's angle and the square root of how far they reach from it,
/// which discounts slivers.
[[nodiscard]] vec3 averageByAltitude(const Surface& surface, std::span<const Index> corners,
                                     const vec3& fallback);

/// Returns normals for a mesh that does not resolve its surface, so that its faces say more than its
/// vertices. The averages are sharpened for a decimated mesh (`noisiness` 0), and blurred for a noisy one
/// (1). The coefficients come from a regression on scans.
[[nodiscard]] Array<vec3> computeCoarseNormals(const Surface& surface, const FanGraph& graph,
                                               const Buffer<vec3>& averageNormals, float noisiness);

}  // namespace normalscope
