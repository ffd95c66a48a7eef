#pragma once

#include "core/normals/fans.h"

namespace normalscope {

/// Returns one unit normal per fan: the normalized weighted sum of its face normals.
[[nodiscard]] Buffer<vec3> averageFans(const Surface& surface, const Fans& fans, Weighting weighting,
                                       Task& task);

struct FanNormals {
    Fans fans;
    Buffer<vec3> normals;
};

/// `findFans` and `averageFans` in one pass.
[[nodiscard]] FanNormals findAndAverageFans(const Surface& surface, const NormalSettings& settings,
                                            Task& task);

/// Returns the weighted average normal of `corners`, which must all belong to one point.
[[nodiscard]] vec3 averageCorners(const Surface& surface, std::span<const Index> corners,
                                  Weighting weighting);

}  // namespace normalscope
