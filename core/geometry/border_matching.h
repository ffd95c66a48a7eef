#pragma once

#include "core/geometry/borders.h"

namespace normalscope {

/// An open edge in world space.
struct BorderSegment {
    std::array<dvec3, 2> endpoints;
    double tolerance;
    Index group;      ///< Only segments of one group meet
    bool isMirrored;  ///< Whether its face lies to the right of it
};

/// Finds the pairs of `segments` that coincide or, starting from a common endpoint, overlap.
[[nodiscard]] Array<Seam> matchBorderSegments(std::span<const BorderSegment> segments, Task& task);

}  // namespace normalscope
