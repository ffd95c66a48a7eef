#pragma once

#include "core/normals/fans.h"

namespace normalscope {

/// Returns one unit normal per fan: the planar region's normal where it adjoins a fillet or a bevel, the
/// fitted surface's normal where the fit error is low, and otherwise an average. Sets `fans.quality` if it is
/// empty.
[[nodiscard]] Buffer<vec3> computeAdaptiveNormals(const Surface& surface, Fans& fans,
                                                  const Buffer<vec3>& averageNormals, Task& task);

}  // namespace normalscope
