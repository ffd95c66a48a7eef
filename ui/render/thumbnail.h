#pragma once

#include "ui/render/headless.h"

namespace normalscope {

/// Renders `scene` from a corner with its default shading. The flipped faces among `findings` are tinted.
[[nodiscard]] QImage renderThumbnail(HeadlessRenderer& renderer, const Scene& scene,
                                     std::span<const Finding> findings, const glm::ivec2& size, Task& task);

}  // namespace normalscope
