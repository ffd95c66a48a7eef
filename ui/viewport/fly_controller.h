#pragma once

#include "ui/document/workspace.h"

#include <QElapsedTimer>
#include <QTimer>

#include <set>

namespace normalscope {

/// While active, moves the camera with W, A, S, D, Q and E, and turns it with a drag.
class FlyController : public QObject {
public:
    /// Construct it last, so that it receives the viewport's events first.
    FlyController(Workspace& workspace, QWidget* viewport);

    [[nodiscard]] bool isActive() const { return workspace_.view.getCamera().isFlying; }
    void setActive(bool shouldFly);
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void advancePosition();

    Workspace& workspace_;
    QWidget* viewport_;
    std::set<int> pressedKeys_;
    QPointF lastCursorPosition_;
    QTimer timer_;
    QElapsedTimer elapsedTimer_;
};

}  // namespace normalscope
