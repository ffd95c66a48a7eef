#pragma once

#include "core/diagnose/finding.h"
#include "core/scene/pose.h"

namespace normalscope {

/// A world-space point on an element of a finding.
struct FindingSample {
    dvec3 position;
    dvec3 outwardDirection;  ///< Unit normal of the side that shows the defect; zero if there is none
    Index face;              ///< `kInvalidIndex` for a vertex
};

/// The world-space region and direction for framing a finding with the camera.
struct FindingLocation {
    Bounds bounds;              ///< Includes a margin
    dvec3 outwardDirection{0};  ///< Points toward the camera; zero if the elements have no dominant normal
    std::vector<FindingSample> samples{};  ///< A few evenly spaced elements
};

/// Returns the location in `instance` of all elements of `finding`, or of its mesh if it has no elements.
[[nodiscard]] FindingLocation locateFinding(const Scene& scene, const MeshInstance& instance,
                                            const Finding& finding);

}  // namespace normalscope
