#pragma once

#include "core/base/task.h"
#include "core/scene/scene.h"

namespace normalscope {

/// Applies `computeFlatPanels`, and gives the walls beyond the bevels the normals of their own faces.
[[nodiscard]] Mesh flattenPanels(const Scene& scene, const Mesh& mesh, std::span<const Index> panelFaces,
                                 Task& task);

}  // namespace normalscope
