#pragma once

#include "core/geometry/surface.h"
#include "core/normals/normal_settings.h"

namespace normalscope {

enum class RingState : std::uint8_t {
    Irregular,  ///< Requires the general slow path
    Creased,    ///< The normal is valid only if the point has a single fan
    Smooth,     ///< The point has a single fan
};

struct RingAverages {
    Array<vec3> normals;  ///< One per point
    Array<RingState> states;
};

/// SIMD fast path for points whose one-ring is small and well-conditioned, which is nearly all of them. One
/// pass over the neighbor positions performs the crease test and the averaging for eight points at a time.
/// `creaseSquaredChord` is the squared distance between two unit normals at the crease angle.
[[nodiscard]] RingAverages averageRings(const Surface& surface, Weighting weighting, float creaseSquaredChord,
                                        Task& task);

}  // namespace normalscope
