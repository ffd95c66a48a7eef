#pragma once

#include "core/edit/element_selection.h"

// Operations that blend the selected normals with those nearby, and lock them.

namespace normalscope {

/// Merges the selected normals at each position, also across meshes.
[[nodiscard]] Scene averageNormals(const Scene& scene, const ElementSelection& selection,
                                   const EditContext& context);

/// In each iteration, moves the selected normals by `strength`, from 0 to 1, toward the mean of their
/// neighbors. Hard edges remain.
[[nodiscard]] Scene smoothNormals(const Scene& scene, const ElementSelection& selection,
                                  std::size_t iterationCount, float strength, const EditContext& context);

}  // namespace normalscope
