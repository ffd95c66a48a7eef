#pragma once

#include "core/base/task.h"
#include "core/scene/mesh.h"

namespace normalscope {

/// Positions within this fraction of the bounding box diagonal count as equal, to allow for file rounding.
inline constexpr double kRelativePositionTolerance = 1e-5;

struct CornerMatch {
    Array<Index> corners;  ///< For each corner of `b`, the coincident corner of `a`, or `kInvalidIndex`
    std::size_t reversedFaceCount = 0;
};

[[nodiscard]] CornerMatch matchCorners(const Mesh& a, const Mesh& b, Task& task);

}  // namespace normalscope
