#pragma once

#include "core/normals/fan_graph.h"

namespace normalscope {

/// Classifies a mesh by the `standardErrors` of the surface fits at a sample of its `fans`.
[[nodiscard]] SamplingQuality estimateSamplingQuality(const Surface& surface, const FanGraph& graph,
                                                      const Buffer<vec3>& averageNormals,
                                                      std::span<const Index> fans,
                                                      std::span<const float> standardErrors);

/// Returns the largest distance from the average normal of `fan` to those of its faces and of its neighbors.
[[nodiscard]] float measureNormalSpread(const Surface& surface, const FanGraph& graph,
                                        const Buffer<vec3>& averageNormals, Index fan);

}  // namespace normalscope
