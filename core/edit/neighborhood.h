#pragma once

#include "core/geometry/surface.h"

namespace normalscope {

/// A copy of the faces around some corners, on which whole-mesh algorithms cost time in proportion to an
/// edit. Each of its corners has its own vertex and attribute values.
struct Neighborhood {
    Mesh mesh;
    Array<Index> corners;  ///< The corners of `mesh` that correspond to the requested ones
};

/// Copies every face that shares a point with one of `corners`, which must be in ascending order.
[[nodiscard]] Neighborhood extractNeighborhood(const Surface& surface, std::span<const Index> corners);

}  // namespace normalscope
