#include "ui/controls/qt_color.h"
#include "ui/render/colors.h"
#include "ui/viewport/tools/viewport_tool.h"

#include <QPainter>

namespace normalscope {

namespace {

/// Divides a stroke into segments. While a segment is being applied, the next one grows, so no work queues
/// up.
class BrushTool : public ViewportTool {
public:
    explicit BrushTool(Workspace& workspace) : workspace_(workspace) {}

    void handlePress(const PointerEvent& event) override {
        position_ = event.position;
        beginStroke(event);
        advanceStroke(event);
    }

    void handleDrag(const PointerEvent& event) override {
        if (!workspace_.document.isEditing() && !workspace_.elementEditor.getWorker().isBusy())
            advanceStroke(event);
    }

    void handleRelease(const PointerEvent& event) override {
        if (event.position != position_) advanceStroke(event);
        workspace_.document.endUndoStep();
    }

    void paint(QPainter& painter, const ScreenView& /*view*/,
               const std::optional<dvec2>& cursor) const override {
        const double radius = workspace_.elementEditor.getSettings().brushRadius;
        painter.setPen(QPen(toQColor(colors::kYellow), 1.5));
        if (cursor) painter.drawEllipse(toQPoint(*cursor), radius, radius);
    }

protected:
    virtual void beginStroke(const PointerEvent& /*event*/) {}
    virtual void applySegment(const ScreenView& view, const ScreenRegion& segment) = 0;

    Workspace& workspace_;

private:
    void advanceStroke(const PointerEvent& event) {
        applySegment(event.view, {std::exchange(position_, event.position), event.position,
                                  workspace_.elementEditor.getSettings().brushRadius});
    }

    dvec2 position_{0};
};

class SelectionBrush : public BrushTool {
public:
    using BrushTool::BrushTool;

protected:
    void beginStroke(const PointerEvent& event) override {
        operator_ = getSelectionOperator(event.modifiers);
    }

    void applySegment(const ScreenView& view, const ScreenRegion& segment) override {
        ElementEditor& editor = workspace_.elementEditor;
        editor.submitPick(
            [=, includesOccluded =
                    editor.getSettings().selectsOccluded](const ElementEditor::QueryInputs& inputs) {
                return inputs.getPicker().selectRegion(view, inputs.selection.type, segment,
                                                       includesOccluded);
            },
            operator_);
        if (operator_ == SelectionOperator::Replace) operator_ = SelectionOperator::Add;
    }

private:
    SelectionOperator operator_ = SelectionOperator::Replace;
};

class SmoothBrush : public BrushTool {
public:
    using BrushTool::BrushTool;

protected:
    void applySegment(const ScreenView& view, const ScreenRegion& segment) override {
        workspace_.elementEditor.submitSmoothStroke(view, segment);
    }
};

}  // namespace

std::unique_ptr<ViewportTool> makeSelectionBrush(Workspace& workspace) {
    return std::make_unique<SelectionBrush>(workspace);
}

std::unique_ptr<ViewportTool> makeSmoothBrush(Workspace& workspace) {
    return std::make_unique<SmoothBrush>(workspace);
}

}  // namespace normalscope
