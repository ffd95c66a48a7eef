#pragma once

#include <QIcon>

namespace normalscope {

/// Returns the element `id` of resources/icons/actions.svg, tinted with the palette's text color.
[[nodiscard]] QIcon makeIcon(const QString& id);

[[nodiscard]] QIcon makeSwatchIcon(const QColor& color);

}  // namespace normalscope
