#include "ui/viewport/fly_controller.h"

#include <QGuiApplication>
#include <QKeyEvent>
#include <QWidget>

namespace normalscope {

namespace {

constexpr std::array kFlyKeys{Qt::Key_W, Qt::Key_A, Qt::Key_S, Qt::Key_D, Qt::Key_Q, Qt::Key_E};

}  // namespace

FlyController::FlyController(Workspace& workspace, QWidget* viewport)
    : QObject(viewport), workspace_(workspace), viewport_(viewport) {
    viewport->installEventFilter(this);
    timer_.setInterval(15);
    connect(&timer_, &QTimer::timeout, this, &FlyController::advancePosition);
}

void FlyController::setActive(bool shouldFly) {
    // An interior needs a near plane that is close to the eye.
    constexpr double kRelativeDistance = 0.05;
    Camera camera = workspace_.view.getCamera();
    const dvec3 eyePosition = camera.getEyePosition();
    camera.isFlying = shouldFly;
    camera.isOrthographic = false;
    if (const double size = glm::length(workspace_.document.getSize()); shouldFly && size > 0)
        camera.distance = std::min(camera.distance, kRelativeDistance * size);
    camera.setEyePosition(eyePosition);
    workspace_.view.setCamera(camera);
    pressedKeys_.clear();
    viewport_->setFocus();
}

void FlyController::advancePosition() {
    constexpr double kDiagonalsPerSecond = 0.2;
    constexpr double kMaxStepSeconds = 0.25;
    if (pressedKeys_.empty()) return timer_.stop();
    const auto getAxis = [&](int positiveKey, int negativeKey) {
        return (pressedKeys_.contains(positiveKey) ? 1.0 : 0.0) -
               (pressedKeys_.contains(negativeKey) ? 1 : 0);
    };
    const double seconds = std::min(static_cast<double>(elapsedTimer_.restart()) / 1000, kMaxStepSeconds);
    const double speed = kDiagonalsPerSecond * glm::length(workspace_.document.getSize()) *
                         (QGuiApplication::keyboardModifiers().testFlag(Qt::ShiftModifier) ? 4 : 1);
    Camera camera = workspace_.view.getCamera();
    camera.target +=
        speed * seconds *
        (camera.getOrientation() * dvec3(getAxis(Qt::Key_D, Qt::Key_A), 0, getAxis(Qt::Key_S, Qt::Key_W)) +
         camera.getUpAxisRotation()[1] * getAxis(Qt::Key_E, Qt::Key_Q));
    workspace_.view.setCamera(camera);
}

bool FlyController::eventFilter(QObject* /*watched*/, QEvent* event) {
    constexpr double kDegreesPerPixel = 0.2;
    if (event->type() == QEvent::FocusOut || !isActive()) pressedKeys_.clear();
    if (!isActive()) return false;
    const auto* key = dynamic_cast<const QKeyEvent*>(event);
    if (key != nullptr && key->key() == Qt::Key_Escape) {
        if (event->type() == QEvent::KeyPress) setActive(false);
        event->accept();
        return true;
    }
    if (key != nullptr && std::ranges::contains(kFlyKeys, key->key())) {
        if (event->type() == QEvent::KeyRelease && !key->isAutoRepeat()) pressedKeys_.erase(key->key());
        if (key->modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier)) return false;
        if (event->type() == QEvent::KeyPress && pressedKeys_.insert(key->key()).second &&
            !timer_.isActive()) {
            elapsedTimer_.start();
            timer_.start();
        }
        // Accepting the shortcut override keeps the keys from toggling the wireframe and the edges.
        event->accept();
        return true;
    }
    const auto* mouse = dynamic_cast<const QMouseEvent*>(event);
    if (mouse == nullptr) return false;
    const QPointF delta = mouse->position() - std::exchange(lastCursorPosition_, mouse->position());
    if (event->type() != QEvent::MouseMove || mouse->buttons() != Qt::LeftButton ||
        mouse->modifiers().testFlag(Qt::ControlModifier) || workspace_.elementEditor.getElementType())
        return false;
    Camera camera = workspace_.view.getCamera();
    const dvec3 eyePosition = camera.getEyePosition();
    camera.orbit(kDegreesPerPixel * dvec2(-delta.x(), delta.y()));
    camera.setEyePosition(eyePosition);
    workspace_.view.setCamera(camera);
    return true;
}

}  // namespace normalscope
