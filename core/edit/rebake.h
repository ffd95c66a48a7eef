#pragma once

#include "core/base/task.h"
#include "core/scene/scene.h"

namespace normalscope {

/// Whether an edit changed normals under a normal map.
[[nodiscard]] bool hasStaleNormalMaps(const Scene& original, const Scene& edited);

/// Re-encodes each normal map of `edited` from the tangent frames of `original` into its own, so that it
/// gives the same world-space normals. Appends to `warnings` why any map is left as it is.
[[nodiscard]] Scene rebakeNormalMaps(const Scene& original, Scene edited, std::vector<std::string>& warnings,
                                     Task& task);

/// Re-encodes the object-space normal map `image` into tangent space, in whichever axes fit the normals best.
/// Returns nothing if its UVs overlap.
[[nodiscard]] std::optional<Image> convertObjectSpaceMap(const Scene& scene, Index image, Task& task);

}  // namespace normalscope
