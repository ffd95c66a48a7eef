#pragma once

#include "core/geometry/borders.h"
#include "core/normals/recompute.h"

namespace normalscope {

/// Smooths the recomputed normals of the selected `surfaces` across the seams of `original`, where the hard
/// edge rule allows it. Returns the meshes that change, with their indices.
[[nodiscard]] std::vector<std::pair<Index, Mesh>> smoothSeams(const Scene& original,
                                                              std::span<const BorderedSurface> surfaces,
                                                              const RecomputeOptions& options, Task& task);

}  // namespace normalscope
