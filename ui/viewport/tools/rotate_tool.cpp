#include "core/edit/direction_operations.h"
#include "ui/controls/qt_color.h"
#include "ui/render/colors.h"
#include "ui/viewport/tools/viewport_tool.h"

#include <QPainter>

#include <numbers>

namespace normalscope {

namespace {

/// Rotates the selected normals with a ring for each world axis and one for the view axis. Away from the
/// rings, it selects like the box tool.
class RotateTool : public ViewportTool {
public:
    explicit RotateTool(Workspace& workspace) : workspace_(workspace), boxTool_(makeBoxTool(workspace)) {}

    void handlePress(const PointerEvent& event) override {
        draggedRing_ = findRing(event.view, event.position);
        if (!draggedRing_) return boxTool_->handlePress(event);
        workspace_.document.endUndoStep();
        pressPosition_ = lastPosition_ = event.position;
        radians_ = displayedRadians_ = 0;
    }

    void handleDrag(const PointerEvent& event) override {
        constexpr double kMinFacing = 0.3;
        constexpr double kSnapRadians = std::numbers::pi / 12;
        if (!draggedRing_ || !workspace_.elementEditor.getPivot()) return boxTool_->handleDrag(event);
        const dvec3 axis = getAxis(draggedRing_->ring);
        const double facing = glm::dot(axis, getAxis(kViewRing));
        if (std::abs(facing) > kMinFacing) {
            const dvec2 center = event.view.projectPosition(*workspace_.elementEditor.getPivot());
            const dvec2 from = std::exchange(lastPosition_, event.position) - center;
            const dvec2 to = event.position - center;
            radians_ -=
                std::copysign(1, facing) * std::atan2(from.x * to.y - from.y * to.x, glm::dot(from, to));
        } else {
            // A ring that is seen edge-on follows the drag along its near side.
            radians_ = glm::dot(event.position - pressPosition_,
                                toScreenOffset(glm::normalize(glm::cross(axis, getAxis(kViewRing))))) /
                       kRadius;
        }
        displayedRadians_ = event.modifiers.testFlag(Qt::ControlModifier)
                                ? kSnapRadians * std::round(radians_ / kSnapRadians)
                                : radians_;
        workspace_.elementEditor.submitOperation(
            QObject::tr("Rotate normals"),
            std::bind(rotateNormals, std::placeholders::_1, std::placeholders::_2,
                      glm::angleAxis(displayedRadians_, axis), std::placeholders::_3),
            false);
    }

    void handleRelease(const PointerEvent& event) override {
        if (!std::exchange(draggedRing_, std::nullopt)) boxTool_->handleRelease(event);
    }

    void handleDoubleClick(const PointerEvent& event) override {
        findRing(event.view, event.position) ? handlePress(event) : boxTool_->handleDoubleClick(event);
    }

    void paint(QPainter& painter, const ScreenView& view, const std::optional<dvec2>& cursor) const override {
        const std::optional<RingHit> active = draggedRing_ ? draggedRing_
                                              : cursor     ? findRing(view, *cursor)
                                                           : std::nullopt;
        if (!active) boxTool_->paint(painter, view, cursor);
        for (int ring = 0; ring <= kViewRing; ++ring) {
            painter.setPen(QPen(toQColor(ring == kViewRing ? colors::kYellow : colors::kAxes.at(ring)),
                                active && active->ring == ring ? 4 : 2));
            painter.drawPolyline(getRingPoints(view, ring));
        }
        if (draggedRing_)
            painter.drawText(toQPoint(cursor.value_or(pressPosition_) + dvec2(14, -10)),
                             QString("%1°").arg(glm::degrees(displayedRadians_), 0, 'f', 1));
    }

private:
    static constexpr int kViewRing = 3;
    static constexpr double kRadius = 70;

    struct RingHit {
        int ring;
        double distance;
    };

    [[nodiscard]] dvec3 getAxis(int ring) const {
        return ring == kViewRing ? workspace_.view.getCamera().getOrientation()[2] : dmat3(1)[ring];
    }

    [[nodiscard]] dvec2 toScreenOffset(const dvec3& direction) const {
        return dvec2(direction * workspace_.view.getCamera().getOrientation()) * dvec2(1, -1);
    }

    /// Returns no points if nothing is selected or the selection is behind the viewer.
    [[nodiscard]] QPolygonF getRingPoints(const ScreenView& view, int ring) const {
        constexpr int kSegmentCount = 96;
        const std::optional<dvec3>& pivot = workspace_.elementEditor.getPivot();
        QPolygonF points;
        for (int i = 0; pivot && !std::isnan(view.projectPosition(*pivot).x) && i <= kSegmentCount; ++i) {
            const dvec3 direction = glm::angleAxis(2 * std::numbers::pi * i / kSegmentCount, getAxis(ring)) *
                                    computePerpendicular(getAxis(ring));
            points << toQPoint(view.projectPosition(*pivot) +
                               toScreenOffset(direction) * (ring == kViewRing ? 1.2 * kRadius : kRadius));
        }
        return points;
    }

    [[nodiscard]] std::optional<RingHit> findRing(const ScreenView& view, const dvec2& position) const {
        constexpr double kMaxDistance = 7;
        std::optional<RingHit> closest;
        for (int ring = 0; ring <= kViewRing; ++ring) {
            for (const QPointF& point : getRingPoints(view, ring)) {
                const double distance = glm::distance(position, {point.x(), point.y()});
                if (distance < (closest ? closest->distance : kMaxDistance)) closest = {ring, distance};
            }
        }
        return closest;
    }

    Workspace& workspace_;
    std::unique_ptr<ViewportTool> boxTool_;
    std::optional<RingHit> draggedRing_;
    dvec2 pressPosition_{0};
    dvec2 lastPosition_{0};
    double radians_ = 0;
    double displayedRadians_ = 0;
};

}  // namespace

std::unique_ptr<ViewportTool> makeRotateTool(Workspace& workspace) {
    return std::make_unique<RotateTool>(workspace);
}

}  // namespace normalscope
