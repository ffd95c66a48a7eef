#pragma once

#include "core/geometry/edge_adjacency.h"

namespace normalscope {

/// One flag per corner, for the edge that starts there.
using EdgeMask = Array<std::uint8_t>;

/// Flags each edge between two faces whose `normals` differ at either of its ends.
[[nodiscard]] EdgeMask findSplitEdges(const Surface& surface, const EdgeAdjacency& edges,
                                      const IndexedAttribute<vec3>& normals);

/// Returns a 32-bit mask for each face, such that two adjacent faces share a bit unless their edge is hard.
/// Each smooth region keeps its `masks` if they already say that.
[[nodiscard]] Array<Index> assignSmoothingGroups(const Surface& surface, const EdgeAdjacency& edges,
                                                 const EdgeMask& isHard, Array<Index> masks);

}  // namespace normalscope
