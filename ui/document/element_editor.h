#pragma once

#include "core/edit/element_picker.h"
#include "core/edit/mirror_map.h"
#include "core/edit/selection_queries.h"
#include "ui/document/binding.h"
#include "ui/document/playback.h"
#include "ui/document/selection.h"

namespace normalscope {

enum class EditTool : std::uint8_t { Box, Brush, SmoothBrush, Rotate, Aim };

/// The parameters of the selection commands, the tools and the operations.
struct EditSettings {
    EditTool tool = EditTool::Box;
    double brushRadius = 30;  ///< In logical pixels
    bool selectsOccluded = false;
    bool isMirrored = false;
    double coplanarDegrees = 2;
    double sharpDegrees = 30;
    double smoothIterationCount = 5;
    dvec3 direction{0, 1, 0};
    dvec3 aimPosition{0};
    bool aimsAway = false;

    bool operator==(const EditSettings&) const = default;
};

/// The selected vertices, edges or faces, and the edits on them. Queries run in the background, in order.
class ElementEditor : public QObject {
    Q_OBJECT

public:
    struct QueryInputs {
        const Scene& scene;
        std::span<const MeshInstance> instances;  ///< The visible ones
        const ElementSelection& selection;
        const SelectionQueries& queries;
        const EditContext& context;
        std::function<const ElementPicker&()> getPicker;
    };
    using Query = std::function<ElementSelection(const QueryInputs&)>;
    using Operation = std::function<Scene(const Scene&, const ElementSelection&, const EditContext&)>;

    ElementEditor(Document& document, const Selection& nodeSelection, const Playback& playback);

    /// Returns nothing while clicks select whole nodes.
    [[nodiscard]] std::optional<ElementType> getElementType() const {
        return isActive_ ? std::optional(selection_.type) : std::nullopt;
    }
    void setElementType(std::optional<ElementType> type);
    [[nodiscard]] const EditSettings& getSettings() const { return settings_; }
    [[nodiscard]] Binding<EditSettings> makeSettingsBinding();

    [[nodiscard]] const ElementSelection& getSelection() const { return selection_; }
    [[nodiscard]] bool hasSelection() const { return !selection_.meshes.empty(); }

    /// The world-space center of the selection. Present only for the rotation tool.
    [[nodiscard]] const std::optional<dvec3>& getPivot() const { return pivot_; }
    /// Null until it is built for the current pose and the visible nodes.
    [[nodiscard]] const std::shared_ptr<const ElementPicker>& getPicker() const { return picker_; }
    [[nodiscard]] Worker& getWorker() { return worker_; }

    /// Replaces the selection with the result of `query`.
    void submitQuery(Query query);
    /// Combines the selection with the result of `query` and, in mirror mode, its counterparts.
    void submitPick(Query query, SelectionOperator selectionOperator);
    void clearSelection();

    /// Applies `operation` to the selection, once the pending queries are done. Unless `startsStep` is true,
    /// it replaces the result of the previous operation if that had the same `label` and selection.
    void submitOperation(const QString& label, Operation operation, bool startsStep = true);
    // These take their parameters from `EditSettings`.
    void submitSmooth(bool startsStep);
    void submitDirection(bool startsStep);
    void submitAim(bool startsStep);
    /// Smooths the normals in `region`. The calls up to `Document::endUndoStep` form one step.
    void submitSmoothStroke(const ScreenView& view, const ScreenRegion& region);
    /// Sets `EditSettings::direction` to the mean of the selected normals.
    void copyDirection();

Q_SIGNALS:
    void selectionChanged();
    void settingsChanged();

private:
    struct Job {
        Query query{};
        std::optional<SelectionOperator> pickOperator{};
        bool copiesDirection = false;
        std::function<void()> callback{};  ///< Runs instead of a query, on the GUI thread
    };

    void applyOperation(const QString& label, const Operation& operation, bool startsStep);
    void submitJob(Job job);
    void startNextJob();
    void invalidatePicker();

    Document& document_;
    const Selection& nodeSelection_;
    const Playback& playback_;
    EditSettings settings_;
    bool isActive_ = false;
    ElementSelection selection_;
    std::size_t revision_ = 0;
    std::optional<dvec3> pivot_;
    std::shared_ptr<const ElementPicker> picker_;
    std::size_t pickerGeneration_ = 0;
    bool needsPicker_ = false;
    std::vector<Buffer<Index>> pickedWindings_;  ///< `Mesh::cornerVertices` of each mesh
    std::shared_ptr<const MirrorMap> mirrorMap_;
    std::deque<Job> pendingJobs_;
    Worker worker_;
};

}  // namespace normalscope
