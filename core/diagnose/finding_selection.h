#pragma once

#include "core/diagnose/finding.h"
#include "core/edit/element_selection.h"

namespace normalscope {

/// Selects the elements of `findings`. The first finding determines the element type. Only the meshes of
/// `instances` take part.
[[nodiscard]] ElementSelection selectFindingElements(const Scene& scene,
                                                     std::span<const MeshInstance> instances,
                                                     std::span<const Finding> findings,
                                                     const EditContext& context);

}  // namespace normalscope
