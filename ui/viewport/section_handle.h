#pragma once

#include "ui/document/workspace.h"

#include <QWidget>

namespace normalscope {

/// The knob at the center of the section plane, which drags it along its axis.
class SectionHandle : public QWidget {
public:
    SectionHandle(Workspace& workspace, QWidget* viewport);

    void updatePosition();

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* /*event*/) override {}
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    /// Returns the screen position of the plane's center when `SectionPlane::position` is `position`.
    [[nodiscard]] dvec2 projectCenter(double position) const;

    Workspace& workspace_;
    QPointF lastCursorPosition_;
};

}  // namespace normalscope
