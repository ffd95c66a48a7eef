#include "ui/viewport/camera_controller.h"

#include "core/edit/direction_operations.h"
#include "ui/render/finding_camera.h"
#include "ui/render/pick_drawn.h"

#include <QApplication>
#include <QMouseEvent>

namespace normalscope {

CameraController::CameraController(Workspace& workspace, QWidget* viewport)
    : QObject(viewport), workspace_(workspace), viewport_(viewport) {
    viewport->installEventFilter(this);
    connect(&workspace.view, &View::focusRequested, this, &CameraController::focusOnFinding);
    connect(&viewpointWorker_, &Worker::failed, &workspace.document, &Document::statusMessagePosted);
    connect(&workspace.document, &Document::opened, this, [this](bool isReload) {
        shouldPreserveCamera_ = isReload;
        stopAnimation();
    });
    connect(&workspace.drawSceneBuilder, &DrawSceneBuilder::changed, this, [this](bool isFirstBuild) {
        if (isFirstBuild && !shouldPreserveCamera_) frameNewModel();
    });

    cameraAnimation_.setDuration(280);
    cameraAnimation_.setStartValue(0.0);
    cameraAnimation_.setEndValue(1.0);
    cameraAnimation_.setEasingCurve(QEasingCurve::InOutCubic);
    connect(&cameraAnimation_, &QVariantAnimation::valueChanged, this, [this](const QVariant& value) {
        const double remainingFraction = 1 - value.toDouble();
        Camera camera = endCamera_;
        camera.target += remainingFraction * (startCamera_.target - endCamera_.target);
        camera.distance *= std::pow(startCamera_.distance / endCamera_.distance, remainingFraction);
        camera.azimuth += remainingFraction * std::remainder(startCamera_.azimuth - endCamera_.azimuth, 360);
        camera.elevation += remainingFraction * (startCamera_.elevation - endCamera_.elevation);
        workspace_.view.setCamera(camera);
    });
}

double CameraController::getAspectRatio() const {
    return static_cast<double>(viewport_->width()) / viewport_->height();
}

Camera CameraController::computeFittedCamera(const Camera& camera) const {
    RenderRequest request = workspace_.makeRenderRequest();
    request.camera = camera;
    return request.computeFittedCamera(getAspectRatio());
}

void CameraController::animateCameraTo(const Camera& endCamera) {
    stopAnimation();
    startCamera_ = workspace_.view.getCamera();
    endCamera_ = endCamera;
    cameraAnimation_.start();
}

void CameraController::frameNewModel() {
    stopAnimation();
    const Camera& previous = workspace_.view.getCamera();
    Camera camera{.isOrthographic = previous.isOrthographic,
                  .upAxis = workspace_.document.getScene()->upAxis};
    // The files of a directory are reviewed from one direction.
    if (workspace_.fileList.findOpenIndex())
        std::tie(camera.azimuth, camera.elevation) = std::pair(previous.azimuth, previous.elevation);
    workspace_.view.setCamera(computeFittedCamera(camera));
}

void CameraController::frameSelection() {
    if (workspace_.elementEditor.hasSelection()) {
        constexpr double kMinRelativeMargin = 0.02;
        Task task;
        Bounds bounds =
            summarizeSelection(
                *workspace_.document.getScene(), workspace_.elementEditor.getSelection(),
                {*workspace_.document.getSurfaceCache(), task, workspace_.playback.getAnimationTime()})
                .bounds;
        const double margin = kMinRelativeMargin * glm::length(workspace_.document.getSize());
        Camera camera = workspace_.view.getCamera();
        camera.fitBounds({bounds.min - margin, bounds.max + margin}, getAspectRatio());
        return animateCameraTo(camera);
    }
    animateCameraTo(workspace_.makeRenderRequest().computeFittedCamera(getAspectRatio(), true));
}

void CameraController::focusOnFinding(const Finding& finding) {
    if (!workspace_.drawSceneBuilder.isBuiltForOpenModel()) return;
    RenderRequest request = workspace_.makeRenderRequest();
    request.size = {viewport_->width(), viewport_->height()};
    if (cameraAnimation_.state() == QAbstractAnimation::Running) request.camera = endCamera_;
    viewpointWorker_.start(
        [this, request = std::move(request), finding](Task& task) -> Worker::CompletionCallback {
            return [this, camera = computeFindingCamera(request, finding, task)] {
                if (camera) return animateCameraTo(*camera);
                Q_EMIT workspace_.document.statusMessagePosted(tr("The mesh of this finding is hidden"));
            };
        });
}

void CameraController::stopAnimation() {
    viewpointWorker_.cancelAndDiscard();
    cameraAnimation_.stop();
}

void CameraController::setStandardView(StandardView view) {
    Camera camera = workspace_.view.getCamera();
    camera.setStandardView(view);
    animateCameraTo(computeFittedCamera(camera));
}

void CameraController::setUpAxis(UpAxis upAxis) {
    stopAnimation();
    Camera camera = workspace_.view.getCamera();
    camera.upAxis = upAxis;
    workspace_.view.setCamera(computeFittedCamera(camera));
}

Ray CameraController::computePickRay(const QPointF& cursorPosition) const {
    const dvec2 ndcPosition(2 * cursorPosition.x() / viewport_->width() - 1,
                            1 - 2 * cursorPosition.y() / viewport_->height());
    return workspace_.view.getCamera().computeRay(ndcPosition, getAspectRatio(),
                                                  workspace_.drawSceneBuilder.getDrawScene()->bounds);
}

std::optional<PickResult> CameraController::pickAtCursor(const QPointF& cursorPosition) const {
    constexpr double kPointPickDiameterPixels = 12;
    const RenderRequest request = workspace_.makeRenderRequest();
    const double pickRadius = kPointPickDiameterPixels *
                              request.camera.getFrustumHalfHeight(request.camera.distance) /
                              viewport_->height();
    return pickDrawnSurface(request, request.getVisibleInstances(), computePickRay(cursorPosition),
                            pickRadius);
}

void CameraController::handleDrag(const QMouseEvent& event) {
    constexpr double kDegreesPerPixel = 0.4;
    hasDragged_ = hasDragged_ || (event.position() - pressPosition_).manhattanLength() >
                                     QApplication::startDragDistance() / 2.0;
    if (!hasDragged_) return;
    const QPointF cursorDelta = event.position() - std::exchange(lastCursorPosition_, event.position());
    const dvec2 deltaDegrees = kDegreesPerPixel * dvec2(cursorDelta.x(), -cursorDelta.y());
    if (event.modifiers().testFlags(Qt::ControlModifier | Qt::ShiftModifier)) {
        return workspace_.view.setSetting(
            &ViewSettings::environmentRotation,
            static_cast<float>(
                std::remainder(workspace_.view.getSettings().environmentRotation + deltaDegrees.x, 360)));
    }
    if (event.modifiers().testFlag(Qt::ControlModifier)) {
        Light light = workspace_.view.getActiveLight();
        light.azimuth = static_cast<float>(std::remainder(light.azimuth + deltaDegrees.x, 360));
        light.elevation = static_cast<float>(std::clamp(light.elevation + deltaDegrees.y, -90.0, 90.0));
        return workspace_.view.updateActiveLight(light);
    }
    Camera camera = workspace_.view.getCamera();
    // The left button selects elements unless Alt is held, so the middle button orbits then.
    const bool isOrbitButton =
        event.buttons() == Qt::LeftButton ||
        (event.buttons() == Qt::MiddleButton && workspace_.elementEditor.getElementType());
    if (isOrbitButton && !event.modifiers().testFlag(Qt::ShiftModifier)) {
        camera.orbit(-deltaDegrees);
    } else {
        camera.pan({2 * cursorDelta.x() / viewport_->width(), -2 * cursorDelta.y() / viewport_->height()},
                   getAspectRatio());
    }
    workspace_.view.setCamera(camera);
}

void CameraController::handleWheel(const QWheelEvent& event) {
    Camera camera = workspace_.view.getCamera();
    if (event.position() != zoomPivot_.cursorPosition || camera != zoomPivot_.camera) {
        const Ray ray = computePickRay(event.position());
        const std::optional<PickResult> hit = pickAtCursor(event.position());
        zoomPivot_.position =
            hit ? hit->position
                : ray.origin + ray.direction * glm::dot(camera.target - ray.origin, ray.direction);
    }
    const double sceneDiagonal = workspace_.drawSceneBuilder.getDrawScene()->bounds.getDiagonalLength();
    const double distance = camera.distance * std::pow(0.85, event.angleDelta().y() / 120.0);
    if (sceneDiagonal > 0) {
        camera.zoom(std::clamp(distance, sceneDiagonal * 1e-5, sceneDiagonal * 100) / camera.distance,
                    zoomPivot_.position);
    }
    zoomPivot_.cursorPosition = event.position();
    zoomPivot_.camera = camera;
    // Zooming only approaches the pivot, so close to it the eye steps through.
    constexpr double kRelativePassDistance = 0.005;
    const double passDistance = kRelativePassDistance * sceneDiagonal;
    if (!camera.isOrthographic && event.angleDelta().y() > 0 &&
        !event.modifiers().testFlag(Qt::ControlModifier) &&
        glm::distance(camera.getEyePosition(), zoomPivot_.position) < passDistance) {
        camera.distance = 10 * passDistance;
        camera.setEyePosition(zoomPivot_.position +
                              passDistance * computePickRay(event.position()).direction);
    }
    workspace_.view.setCamera(camera);
}

bool CameraController::handleKeyPress(int key, Qt::KeyboardModifiers modifiers) {
    Camera camera = workspace_.view.getCamera();
    const dvec2 arrowKeyDirection(int{key == Qt::Key_Right} - int{key == Qt::Key_Left},
                                  int{key == Qt::Key_Up} - int{key == Qt::Key_Down});
    if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
        camera.zoom(key == Qt::Key_Minus ? 1.25 : 0.8, camera.target);
    } else if (arrowKeyDirection == dvec2(0)) {
        return false;
    } else if (modifiers.testFlag(Qt::ShiftModifier)) {
        camera.pan(-0.1 * arrowKeyDirection, getAspectRatio());
    } else {
        camera.orbit(10.0 * arrowKeyDirection);
    }
    workspace_.view.setCamera(camera);
    return true;
}

bool CameraController::eventFilter(QObject* /*watched*/, QEvent* event) {
    const auto* mouseEvent = dynamic_cast<const QMouseEvent*>(event);
    switch (event->type()) {
        case QEvent::MouseButtonPress:
            stopAnimation();
            pressPosition_ = lastCursorPosition_ = mouseEvent->position();
            hasDragged_ = false;
            return true;
        case QEvent::MouseMove:
            if (mouseEvent->buttons() != Qt::NoButton) handleDrag(*mouseEvent);
            return true;
        case QEvent::MouseButtonRelease:
            // Another filter may have taken the moves.
            if (!hasDragged_ && mouseEvent->button() == Qt::LeftButton &&
                (mouseEvent->position() - pressPosition_).manhattanLength() <
                    QApplication::startDragDistance()) {
                workspace_.selection.applyPick(pickAtCursor(mouseEvent->position()),
                                               mouseEvent->modifiers().testFlag(Qt::ShiftModifier));
            }
            return true;
        case QEvent::MouseButtonDblClick:
            if (const std::optional<PickResult> hit = pickAtCursor(mouseEvent->position())) {
                Camera camera = workspace_.view.getCamera();
                camera.target = hit->position;
                animateCameraTo(camera);
            }
            hasDragged_ = true;
            return true;
        case QEvent::Wheel:
            stopAnimation();
            handleWheel(*static_cast<const QWheelEvent*>(event));
            return true;
        case QEvent::KeyPress:
            return handleKeyPress(static_cast<const QKeyEvent*>(event)->key(),
                                  static_cast<const QKeyEvent*>(event)->modifiers());
        default: return false;
    }
}

}  // namespace normalscope
