#pragma once

#include "core/normals/fan_graph.h"

namespace normalscope {

/// Refines the `normals` of a mesh whose vertices lie exactly on its surface.
///
/// On a plane, a sphere or a cylinder, the normals at the ends of any chord are symmetric about its bisecting
/// plane, and on other surfaces nearly so. An edge of a CAD mesh lies within one surface, so this also holds
/// next to a fillet, where a fit would span several. It changes only `highErrorFans`, which are in ascending
/// order, and weights each given normal by its `standardErrors`.
void relaxArcErrors(const FanGraph& graph, std::span<const Index> highErrorFans,
                    std::span<const float> standardErrors, Array<vec3>& normals, Task& task);

}  // namespace normalscope
