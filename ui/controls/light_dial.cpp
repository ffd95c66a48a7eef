#include "ui/controls/light_dial.h"

#include "ui/controls/qt_color.h"

#include <QMouseEvent>
#include <QPainter>

#include <numbers>

namespace normalscope {

LightDial::LightDial(Binding<Light> light) : light_(std::move(light)) {
    setFixedHeight(116);
    setCursor(Qt::CrossCursor);
}

double LightDial::getPixelsPerRadian() const {
    return (height() / 2.0 - 7) / std::numbers::pi;
}

void LightDial::paintEvent(QPaintEvent* /*event*/) {
    const Light light = light_.get();
    const dvec3 direction = computeDirection(light.azimuth, light.elevation);
    const double screenAngle = std::atan2(-direction.y, direction.x);
    const QPointF handlePosition =
        QPointF(std::cos(screenAngle), std::sin(screenAngle)) * std::acos(direction.z) * getPixelsPerRadian();
    const double innerRadius = getPixelsPerRadian() * std::numbers::pi / 2;

    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(QRectF(rect()).center());
    painter.setPen(palette().mid().color());
    painter.setBrush(palette().base());
    painter.drawEllipse(QPointF(), 2 * innerRadius, 2 * innerRadius);
    QRadialGradient gradient(handlePosition, 1.6 * innerRadius);
    gradient.setColorAt(0, toQColor(0.3F + light.diffuse));
    gradient.setColorAt(1, QColor(20, 22, 26));
    painter.setBrush(gradient);
    painter.drawEllipse(QPointF(), innerRadius, innerRadius);
    painter.setPen(QPen(palette().highlight(), 2));
    painter.setBrush(Qt::white);
    painter.drawEllipse(handlePosition, 5, 5);
}

void LightDial::mouseMoveEvent(QMouseEvent* event) {
    const QPointF offset = event->position() - QRectF(rect()).center();
    const double polarAngle =
        std::min(std::hypot(offset.x(), offset.y()) / getPixelsPerRadian(), 0.99 * std::numbers::pi);
    const double screenAngle = std::atan2(-offset.y(), offset.x());
    Light light = light_.get();
    light.azimuth = static_cast<float>(
        glm::degrees(std::atan2(std::sin(polarAngle) * std::cos(screenAngle), std::cos(polarAngle))));
    light.elevation =
        static_cast<float>(glm::degrees(std::asin(std::sin(polarAngle) * std::sin(screenAngle))));
    light_.set(light);
}

}  // namespace normalscope
