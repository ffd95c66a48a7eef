#pragma once

#include "ui/render/render_request.h"

namespace normalscope {

/// Returns a camera that shows `finding` unoccluded in an image of `request.size`, or nullopt if no instance
/// of its mesh is visible. Casts up to a few hundred rays, so the GUI thread must not call it.
[[nodiscard]] std::optional<Camera> computeFindingCamera(const RenderRequest& request, const Finding& finding,
                                                         const Task& task);

}  // namespace normalscope
