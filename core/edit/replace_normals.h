#pragma once

#include "core/geometry/surface.h"
#include "core/scene/scene.h"

namespace normalscope {

struct NormalReplacement {
    Index corner;
    vec3 normal;
};

/// Applies `replacements` and leaves all other normals unchanged. The last replacement of a corner counts.
/// Morph target normals and the tangents of the affected corners are updated to match.
[[nodiscard]] Mesh replaceNormals(const Scene& scene, Surface surface,
                                  std::span<const NormalReplacement> replacements);

/// Returns the rotation of the faces at `corners`, which share a point, from `rest` to `posed`.
[[nodiscard]] dmat3 computeFanRotation(const Surface& rest, const Surface& posed,
                                       std::span<const Index> corners);

}  // namespace normalscope
