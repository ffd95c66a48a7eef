#include "ui/viewport/section_handle.h"

#include "ui/controls/form.h"
#include "ui/controls/qt_color.h"
#include "ui/render/colors.h"
#include "ui/render/pick_drawn.h"

#include <QMouseEvent>
#include <QPainter>

namespace normalscope {

SectionHandle::SectionHandle(Workspace& workspace, QWidget* viewport)
    : QWidget(viewport), workspace_(workspace) {
    applyCaption(this, {tr("Section handle"), tr("Drag to move the section plane")});
    setFixedSize(22, 22);
    setCursor(Qt::SizeAllCursor);
    hide();
}

dvec2 SectionHandle::projectCenter(double position) const {
    const RenderRequest request = workspace_.makeRenderRequest();
    dvec3 fractions(0.5);
    fractions[request.viewSettings.section.axis] = position;
    return makeScreenView(request, {parentWidget()->width(), parentWidget()->height()})
        .projectPosition(glm::mix(request.drawScene->bounds.min, request.drawScene->bounds.max, fractions));
}

void SectionHandle::updatePosition() {
    const SectionPlane& section = workspace_.view.getSettings().section;
    setVisible(section.isEnabled && workspace_.document.isOpen());
    if (isHidden()) return;
    // It stays within reach when the center is off the screen.
    const dvec2 center = projectCenter(section.position);
    const dvec2 corner = std::isnan(center.x)
                             ? dvec2(0)
                             : glm::clamp(center - width() / 2.0, dvec2(0),
                                          dvec2(parentWidget()->width(), parentWidget()->height()) -
                                              static_cast<double>(width()));
    move(qRound(corner.x), qRound(corner.y));
}

void SectionHandle::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(Qt::white, 2));
    painter.setBrush(toQColor(colors::kAxes.at(workspace_.view.getSettings().section.axis)));
    painter.drawEllipse(rect().adjusted(3, 3, -3, -3));
}

void SectionHandle::mousePressEvent(QMouseEvent* event) {
    lastCursorPosition_ = event->globalPosition();
}

void SectionHandle::mouseMoveEvent(QMouseEvent* event) {
    constexpr double kStep = 0.01;
    constexpr double kMinAxisPixels = 40;
    const Binding<double> position =
        workspace_.view.makeSettingsBinding()[&ViewSettings::section][&SectionPlane::position];
    const QPointF delta =
        event->globalPosition() - std::exchange(lastCursorPosition_, event->globalPosition());
    dvec2 axis = (projectCenter(position.get() + kStep) - projectCenter(position.get())) / kStep;
    // Seen along its axis, the plane follows a vertical drag.
    if (!(glm::length(axis) >= kMinAxisPixels)) axis = {0, -parentWidget()->height() / 2.0};
    position.set(
        std::clamp(position.get() + glm::dot(axis, {delta.x(), delta.y()}) / glm::dot(axis, axis), 0.0, 1.0));
}

}  // namespace normalscope
