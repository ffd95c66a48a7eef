#pragma once

#include "ui/document/workspace.h"

#include <QVariantAnimation>
#include <QWidget>

class QMouseEvent;
class QWheelEvent;

namespace normalscope {

/// Translates the viewport's mouse and keyboard events into camera movement and picking.
class CameraController : public QObject {
    Q_OBJECT

public:
    CameraController(Workspace& workspace, QWidget* viewport);

    /// Frames the selection, or all visible nodes if nothing is selected.
    void frameSelection();
    void setStandardView(StandardView view);
    void setUpAxis(UpAxis upAxis);
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void handleDrag(const QMouseEvent& event);
    void handleWheel(const QWheelEvent& event);
    bool handleKeyPress(int key, Qt::KeyboardModifiers modifiers);
    void frameNewModel();
    void focusOnFinding(const Finding& finding);
    /// Stops the animation and the search for its end position.
    void stopAnimation();
    void animateCameraTo(const Camera& endCamera);
    [[nodiscard]] Camera computeFittedCamera(const Camera& camera) const;
    [[nodiscard]] double getAspectRatio() const;
    [[nodiscard]] Ray computePickRay(const QPointF& cursorPosition) const;
    [[nodiscard]] std::optional<PickResult> pickAtCursor(const QPointF& cursorPosition) const;

    Workspace& workspace_;
    QWidget* viewport_;
    QPointF pressPosition_;
    QPointF lastCursorPosition_;
    bool hasDragged_ = false;
    bool shouldPreserveCamera_ = false;
    /// The cached zoom pivot, valid until the cursor moves or something other than the wheel moves the
    /// camera.
    struct {
        QPointF cursorPosition;
        Camera camera;
        dvec3 position{0};
    } zoomPivot_;
    QVariantAnimation cameraAnimation_;
    Camera startCamera_;
    Camera endCamera_;
    Worker viewpointWorker_;
};

}  // namespace normalscope
