#pragma once

#include "core/base/task.h"
#include "core/diagnose/locate.h"
#include "core/geometry/pick.h"

#include <functional>

namespace normalscope {

struct Viewpoint {
    dvec3 target;
    dvec3 direction;  ///< Unit vector from `target` toward the eye
    double distance;

    [[nodiscard]] dvec3 getEyePosition() const { return target + direction * distance; }
};

struct ViewpointQuery {
    dvec3 preferredDirection;  ///< Unit vector toward the eye
    /// Returns the eye distance at which the finding's bounds fill the view from a direction.
    std::function<double(const dvec3& direction)> computeFitDistance;
    /// Returns the first drawn surface along a ray.
    std::function<std::optional<PickResult>(const Ray&)> castRay;
    std::size_t maxRayCount;  ///< May be exceeded by the rays of one candidate direction
};

/// Returns a viewpoint from which `finding` is not occluded: one that frames all of `location` if possible,
/// otherwise a closer one in front of the occluders. If there is none, frames it from the preferred
/// direction.
[[nodiscard]] Viewpoint findUnoccludedViewpoint(const Finding& finding, const FindingLocation& location,
                                                const ViewpointQuery& query, const Task& task);

}  // namespace normalscope
