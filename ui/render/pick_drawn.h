#pragma once

#include "core/edit/element_picker.h"
#include "ui/render/render_request.h"

namespace normalscope {

/// Like `pickScene` for `instances` of `request`, but `ray` passes through the back faces that are culled.
[[nodiscard]] std::optional<PickResult> pickDrawnSurface(const RenderRequest& request,
                                                         std::span<const MeshInstance> instances,
                                                         const Ray& ray, double pointRadius = 0);

/// Returns the view of `request` on a screen of `size`, with the back faces that it culls.
[[nodiscard]] ScreenView makeScreenView(const RenderRequest& request, const dvec2& size);

}  // namespace normalscope
