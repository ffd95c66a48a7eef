#pragma once

#include "core/base/buffer.h"
#include "core/base/math.h"

#include <functional>
#include <optional>

namespace normalscope {

struct RayHit {
    Index triangle;
    float distance;
    bool isFront;  ///< Whether the ray arrives on the counter-clockwise side
};

/// Casts rays and finds closest points in a triangle list, with Embree. Thread-safe.
class RayCaster {
public:
    /// Returns whether `triangle` stops the ray.
    using Filter = std::function<bool(Index triangle)>;

    /// `indices` has three entries per triangle.
    RayCaster(const Buffer<vec3>& positions, const Buffer<Index>& indices);

    /// Returns the nearest hit that passes `filter`, which may be empty. `direction` must have unit length.
    [[nodiscard]] std::optional<RayHit> castRay(
        const vec3& origin, const vec3& direction, const Filter& filter = {},
        float maxDistance = std::numeric_limits<float>::infinity()) const;

    /// Returns the triangle with the lowest `computeCost`, if that is at most `maxCost`, or `kInvalidIndex`.
    /// The cost of a triangle must be at least its distance from `position`. Ties go to the lowest index.
    [[nodiscard]] Index findClosestTriangle(const vec3& position, float maxCost,
                                            const std::function<float(Index triangle)>& computeCost) const;

private:
    std::shared_ptr<void> scene_;
};

}  // namespace normalscope
