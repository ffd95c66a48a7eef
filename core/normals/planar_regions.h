#pragma once

#include "core/normals/fan_graph.h"

namespace normalscope {

/// The normal that a fan's large planar faces impose on it, and the blend weight of that normal.
struct PlanarConstraint {
    Index fan;
    vec3 normal;
    float blendWeight;  ///< In [0, 1]
};

/// Returns a constraint for each fan where a planar region adjoins much smaller faces. A region is a planar
/// polygon or several coplanar faces; a single triangle is excluded because it may sample a curved surface.
[[nodiscard]] Array<PlanarConstraint> findPlanarConstraints(const Surface& surface, const Fans& fans,
                                                            const FanGraph& graph,
                                                            const Buffer<vec3>& averageNormals);

}  // namespace normalscope
