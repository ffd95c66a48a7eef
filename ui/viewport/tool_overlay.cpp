#include "ui/viewport/tool_overlay.h"

#include "ui/render/pick_drawn.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>

namespace normalscope {

ToolOverlay::ToolOverlay(Workspace& workspace, QWidget* viewport)
    : QWidget(viewport),
      workspace_(workspace),
      tools_{makeBoxTool(workspace), makeSelectionBrush(workspace), makeSmoothBrush(workspace),
             makeRotateTool(workspace), makeAimTool(workspace)} {
    setAttribute(Qt::WA_TransparentForMouseEvents);
    viewport->installEventFilter(this);
    const auto syncWithEditor = [this, viewport] {
        const bool isActive = workspace_.elementEditor.getElementType().has_value();
        viewport->setMouseTracking(isActive);
        setVisible(isActive);
        update();
    };
    connect(&workspace.elementEditor, &ElementEditor::selectionChanged, this, syncWithEditor);
    connect(&workspace.elementEditor, &ElementEditor::settingsChanged, this, syncWithEditor);
    syncWithEditor();
}

ViewportTool& ToolOverlay::getActiveTool() const {
    return *tools_.at(std::to_underlying(workspace_.elementEditor.getSettings().tool));
}

ScreenView ToolOverlay::getScreenView() const {
    return makeScreenView(workspace_.makeRenderRequest(), {width(), height()});
}

bool ToolOverlay::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Resize) resize(parentWidget()->size());
    if (isHidden() || !workspace_.drawSceneBuilder.isBuiltForOpenModel()) return false;
    if (event->type() == QEvent::Leave) {
        cursor_.reset();
        update();
    }
    const auto* mouseEvent = dynamic_cast<const QMouseEvent*>(event);
    return mouseEvent != nullptr && handleMouseEvent(*mouseEvent);
}

bool ToolOverlay::handleMouseEvent(const QMouseEvent& event) {
    const PointerEvent pointer{
        {event.position().x(), event.position().y()}, event.modifiers(), getScreenView()};
    const bool isPress =
        event.type() == QEvent::MouseButtonPress || event.type() == QEvent::MouseButtonDblClick;
    if (isPress) pressPosition_ = event.position();
    // A modal dialog can take the release.
    if (pressedTool_ != nullptr && event.type() == QEvent::MouseMove &&
        !event.buttons().testFlag(Qt::LeftButton))
        std::exchange(pressedTool_, nullptr)->handleRelease(pointer);
    if (isPress && event.button() == Qt::LeftButton && !event.modifiers().testFlag(Qt::AltModifier)) {
        pressedTool_ = &getActiveTool();
        event.type() == QEvent::MouseButtonPress ? pressedTool_->handlePress(pointer)
                                                 : pressedTool_->handleDoubleClick(pointer);
    } else if (pressedTool_ != nullptr && event.type() == QEvent::MouseMove) {
        pressedTool_->handleDrag(pointer);
    } else if (pressedTool_ != nullptr && event.button() == Qt::LeftButton) {
        std::exchange(pressedTool_, nullptr)->handleRelease(pointer);
    } else if (event.type() != QEvent::MouseMove || event.buttons() != Qt::NoButton) {
        // The camera takes the event. Its frames repaint this widget.
        cursor_.reset();
        if (event.type() != QEvent::MouseButtonRelease) return false;
        if (event.button() == Qt::RightButton &&
            (event.position() - pressPosition_).manhattanLength() < QApplication::startDragDistance()) {
            if (!workspace_.elementEditor.hasSelection()) {
                tools_[0]->handlePress(pointer);
                tools_[0]->handleRelease(pointer);
            }
            Q_EMIT contextMenuRequested(event.globalPosition().toPoint());
        }
        return true;
    }
    cursor_ = pointer.position;
    update();
    return true;
}

void ToolOverlay::paintEvent(QPaintEvent* /*event*/) {
    if (!workspace_.drawSceneBuilder.isBuiltForOpenModel()) return;
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    getActiveTool().paint(painter, getScreenView(), cursor_);
}

}  // namespace normalscope
