#include "ui/controls/qt_color.h"
#include "ui/render/colors.h"
#include "ui/viewport/tools/viewport_tool.h"

#include <QPainter>

namespace normalscope {

namespace {

/// Aims the selected normals at the surface under the cursor or, beside the model, at the depth of the orbit
/// pivot.
class AimTool : public ViewportTool {
public:
    explicit AimTool(Workspace& workspace) : workspace_(workspace) {}

    void handlePress(const PointerEvent& event) override { aimAtCursor(event, true); }
    void handleDrag(const PointerEvent& event) override { aimAtCursor(event, false); }
    void handleRelease(const PointerEvent& /*event*/) override {}

    void paint(QPainter& painter, const ScreenView& view,
               const std::optional<dvec2>& /*cursor*/) const override {
        const QPointF center =
            toQPoint(view.projectPosition(workspace_.elementEditor.getSettings().aimPosition));
        if (std::isnan(center.x())) return;
        painter.setPen(QPen(toQColor(colors::kYellow), 1.5));
        painter.drawEllipse(center, 6, 6);
        for (const QPointF& offset : {QPointF(11, 0), QPointF(0, 11)})
            painter.drawLine(center - offset, center + offset);
    }

private:
    void aimAtCursor(const PointerEvent& event, bool startsStep) {
        ElementEditor& editor = workspace_.elementEditor;
        const Camera& camera = workspace_.view.getCamera();
        const dvec2 offset = (2.0 * event.position - event.view.size) / event.view.size.y *
                             camera.getFrustumHalfHeight(camera.distance);
        const auto element = editor.getPicker() ? editor.getPicker()->pickElement(
                                                      event.view, ElementType::Face, event.position)
                                                : std::nullopt;
        editor.makeSettingsBinding()[&EditSettings::aimPosition].set(
            element ? element->position
                    : camera.target + camera.getOrientation() * dvec3(offset.x, -offset.y, 0));
        editor.submitAim(startsStep);
    }

    Workspace& workspace_;
};

}  // namespace

std::unique_ptr<ViewportTool> makeAimTool(Workspace& workspace) {
    return std::make_unique<AimTool>(workspace);
}

}  // namespace normalscope
