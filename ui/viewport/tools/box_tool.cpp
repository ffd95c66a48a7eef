#include "ui/controls/qt_color.h"
#include "ui/render/colors.h"
#include "ui/viewport/tools/viewport_tool.h"

#include <QApplication>
#include <QPainter>

namespace normalscope {

namespace {

ElementSelection pickOneElement(const ElementEditor::QueryInputs& inputs, const PointerEvent& event) {
    ElementSelection selection{inputs.selection.type};
    if (const auto element = inputs.getPicker().pickElement(event.view, selection.type, event.position))
        selection.addElements(element->mesh, element->node, {element->id});
    return selection;
}

/// Selects by a click, a double click or a rectangle, and highlights the element under the cursor.
class BoxTool : public ViewportTool {
public:
    explicit BoxTool(ElementEditor& editor) : editor_(editor) {}

    void handlePress(const PointerEvent& event) override { region_ = {event.position, event.position}; }

    void handleDrag(const PointerEvent& event) override {
        if (region_) region_->end = event.position;
    }

    void handleRelease(const PointerEvent& event) override {
        if (!region_) return;
        editor_.submitPick(
            [event, region = *region_, isBox = isDragging(),
             includesOccluded =
                 editor_.getSettings().selectsOccluded](const ElementEditor::QueryInputs& inputs) {
                return isBox ? inputs.getPicker().selectRegion(event.view, inputs.selection.type, region,
                                                               includesOccluded)
                             : pickOneElement(inputs, event);
            },
            getSelectionOperator(event.modifiers));
        region_.reset();
    }

    void handleDoubleClick(const PointerEvent& event) override {
        editor_.submitPick(
            [event,
             degrees = editor_.getSettings().coplanarDegrees](const ElementEditor::QueryInputs& inputs) {
                const ElementSelection element = pickOneElement(inputs, event);
                return element.type == ElementType::Edge   ? inputs.queries.selectEdgeLoops(element)
                       : element.type == ElementType::Face ? inputs.queries.selectCoplanar(element, degrees)
                                                           : inputs.queries.selectConnected(element);
            },
            getSelectionOperator(event.modifiers));
    }

    void paint(QPainter& painter, const ScreenView& view, const std::optional<dvec2>& cursor) const override {
        QColor color = toQColor(colors::kYellow);
        painter.setPen(QPen(color, isDragging() ? 1 : 2.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        color.setAlphaF(0.2F);
        painter.setBrush(color);
        if (isDragging())
            return painter.drawRect(QRectF(toQPoint(region_->start), toQPoint(region_->end)).normalized());
        const auto element = cursor && editor_.getPicker() ? editor_.getPicker()->pickElement(
                                                                 view, editor_.getSelection().type, *cursor)
                                                           : std::nullopt;
        if (!element) return;
        QPolygonF outline;
        for (const dvec3& position : element->outline) {
            if (const dvec2 point = view.projectPosition(position); !std::isnan(point.x))
                outline << toQPoint(point);
        }
        if (outline.size() == 1) return painter.drawEllipse(outline[0], 4, 4);
        painter.setBrush(Qt::NoBrush);
        painter.drawPolygon(outline);
    }

private:
    [[nodiscard]] bool isDragging() const {
        return region_ &&
               glm::distance(region_->start, region_->end) > QApplication::startDragDistance() / 2.0;
    }

    ElementEditor& editor_;
    std::optional<ScreenRegion> region_;
};

}  // namespace

std::unique_ptr<ViewportTool> makeBoxTool(Workspace& workspace) {
    return std::make_unique<BoxTool>(workspace.elementEditor);
}

}  // namespace normalscope
