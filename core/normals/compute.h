#pragma once

#include "core/normals/fans.h"
#include "core/scene/scene.h"

namespace normalscope {

/// Returns one unit normal per fan. Supports every `weighting`, including `Weighting::Adaptive`.
[[nodiscard]] Buffer<vec3> computeFanNormals(const Surface& surface, const Fans& fans, Weighting weighting,
                                             Task& task);

/// Computes normals with `settings`. Zero-area faces do not contribute; every normal is finite and unit
/// length.
[[nodiscard]] IndexedAttribute<vec3> computeNormals(const Surface& surface, const NormalSettings& settings,
                                                    Task& task);

}  // namespace normalscope
