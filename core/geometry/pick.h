#pragma once

#include "core/scene/pose.h"

namespace normalscope {

struct Ray {
    dvec3 origin;
    dvec3 direction;
};

/// The side of a plane on which `dot(coefficients, (position, 1))` is not negative. By default, all of space.
struct HalfSpace {
    dvec4 coefficients{0, 0, 0, 1};

    [[nodiscard]] bool contains(const dvec3& position) const {
        return glm::dot(coefficients, dvec4(position, 1)) >= 0;
    }
    /// Returns the range of distances along `ray` that lie inside, which may be empty.
    [[nodiscard]] std::pair<double, double> clipRay(const Ray& ray) const {
        const double slope = glm::dot(dvec3(coefficients), ray.direction);
        const double crossing = slope == 0 ? -1 : -glm::dot(coefficients, dvec4(ray.origin, 1)) / slope;
        const double far = std::numeric_limits<float>::max();
        if (contains(ray.origin)) return {0, slope < 0 ? crossing : far};
        return slope > 0 ? std::pair(crossing, far) : std::pair(0.0, -1.0);
    }
};

struct PickResult {
    Index node = kInvalidIndex;
    Index mesh = kInvalidIndex;
    Index face = kInvalidIndex;    ///< `kInvalidIndex` for a point cloud
    Index corner = kInvalidIndex;  ///< The corner of `face` nearest to `position`
    Index vertex = kInvalidIndex;
    dvec3 position{0};  ///< Hit position in world space
};

/// Returns the closest front or back face hit by `ray`. A point-cloud point is hit if it is within
/// `pointRadius` of the ray. Uses brute force, which is faster than building a BVH for a single query.
[[nodiscard]] std::optional<PickResult> pickScene(const Scene& scene, std::span<const MeshInstance> instances,
                                                  const Ray& ray, double pointRadius = 0);

}  // namespace normalscope
