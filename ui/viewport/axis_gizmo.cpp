#include "ui/viewport/axis_gizmo.h"

#include "ui/controls/qt_color.h"
#include "ui/render/colors.h"

#include <QPainter>

namespace normalscope {

AxisGizmo::AxisGizmo(const View& view) : view_(view) {
    setFixedSize(76, 76);
    setAttribute(Qt::WA_TransparentForMouseEvents);
}

void AxisGizmo::paintEvent(QPaintEvent* /*event*/) {
    constexpr double kAxisLength = 27;
    constexpr double kMarkerRadius = 8;
    const dmat3 axes = glm::transpose(view_.getCamera().getOrientation());
    std::array backToFrontOrder{0, 1, 2};
    std::ranges::sort(backToFrontOrder, {}, [&](int axis) { return axes[axis].z; });

    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(QRectF(rect()).center());
    QFont labelFont = font();
    labelFont.setPixelSize(10);
    labelFont.setBold(true);
    painter.setFont(labelFont);
    for (const int axis : backToFrontOrder) {
        const QPointF endpoint = kAxisLength * QPointF(axes[axis].x, -axes[axis].y);
        const QRectF markerRect(endpoint - QPointF(kMarkerRadius, kMarkerRadius),
                                endpoint + QPointF(kMarkerRadius, kMarkerRadius));
        painter.setPen(QPen(toQColor(colors::kAxes.at(axis)), 2));
        painter.setBrush(painter.pen().color());
        painter.drawLine(QPointF(), endpoint);
        painter.drawEllipse(markerRect);
        painter.setPen(Qt::black);
        painter.drawText(markerRect, Qt::AlignCenter, QChar('X' + axis));
    }
}

}  // namespace normalscope
