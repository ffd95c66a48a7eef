#pragma once

#include "core/base/math.h"

#include <QColor>

namespace normalscope {

[[nodiscard]] inline QColor toQColor(const vec3& color) {
    const vec3 clamped = glm::clamp(color, 0.0F, 1.0F);
    return QColor::fromRgbF(clamped.r, clamped.g, clamped.b);
}

[[nodiscard]] inline vec3 fromQColor(const QColor& color) {
    return {color.redF(), color.greenF(), color.blueF()};
}

}  // namespace normalscope
