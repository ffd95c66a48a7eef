#pragma once

#include "ui/document/workspace.h"

#include <QPointF>

class QPainter;

namespace normalscope {

struct PointerEvent {
    dvec2 position;  ///< In logical pixels
    Qt::KeyboardModifiers modifiers;
    ScreenView view;
};

/// Handles the left mouse button while elements are being selected, and paints over the viewport.
class ViewportTool {
public:
    virtual ~ViewportTool() = default;

    virtual void handlePress(const PointerEvent& event) = 0;
    virtual void handleDrag(const PointerEvent& event) = 0;
    virtual void handleRelease(const PointerEvent& event) = 0;
    virtual void handleDoubleClick(const PointerEvent& event) { handlePress(event); }
    /// `cursor` is absent while the cursor is outside the viewport.
    virtual void paint(QPainter& painter, const ScreenView& view,
                       const std::optional<dvec2>& cursor) const = 0;
};

[[nodiscard]] std::unique_ptr<ViewportTool> makeBoxTool(Workspace& workspace);
[[nodiscard]] std::unique_ptr<ViewportTool> makeSelectionBrush(Workspace& workspace);
[[nodiscard]] std::unique_ptr<ViewportTool> makeSmoothBrush(Workspace& workspace);
[[nodiscard]] std::unique_ptr<ViewportTool> makeRotateTool(Workspace& workspace);
[[nodiscard]] std::unique_ptr<ViewportTool> makeAimTool(Workspace& workspace);

/// Shift adds to the selection, and Ctrl removes from it.
[[nodiscard]] inline SelectionOperator getSelectionOperator(Qt::KeyboardModifiers modifiers) {
    return modifiers.testFlag(Qt::ControlModifier) ? SelectionOperator::Remove
           : modifiers.testFlag(Qt::ShiftModifier) ? SelectionOperator::Add
                                                   : SelectionOperator::Replace;
}

[[nodiscard]] inline QPointF toQPoint(const dvec2& position) {
    return {position.x, position.y};
}

}  // namespace normalscope
