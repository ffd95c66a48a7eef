#pragma once

#include "ui/viewport/tools/viewport_tool.h"

#include <QWidget>

class QMouseEvent;

namespace normalscope {

/// While elements are being selected, passes the viewport's left-button events to the active tool and lets it
/// paint. Painting here needs no new frame, so a hover costs the same on any model.
class ToolOverlay : public QWidget {
    Q_OBJECT

public:
    /// Construct it after the `CameraController`, so that it receives events first.
    ToolOverlay(Workspace& workspace, QWidget* viewport);

Q_SIGNALS:
    void contextMenuRequested(const QPoint& globalPosition);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    bool handleMouseEvent(const QMouseEvent& event);
    [[nodiscard]] ViewportTool& getActiveTool() const;
    [[nodiscard]] ScreenView getScreenView() const;

    Workspace& workspace_;
    std::array<std::unique_ptr<ViewportTool>, 5> tools_;  ///< By `EditTool`
    ViewportTool* pressedTool_ = nullptr;
    std::optional<dvec2> cursor_;
    QPointF pressPosition_;
};

}  // namespace normalscope
