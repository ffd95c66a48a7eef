#pragma once

#include "ui/document/diagnostics.h"
#include "ui/document/selection.h"

namespace normalscope {

/// Previews and commits repairs. None changes a hidden mesh or an ignored finding, and each is one undo step.
class RepairController : public QObject {
    Q_OBJECT

public:
    RepairController(Document& document, const Selection& selection, const Diagnostics& diagnostics);

    [[nodiscard]] bool hasRepairableErrors() const;
    /// Repairs all errors, without a preview.
    void repairErrors();

    /// A `scope` without a kind excludes the kinds in `isRepairOptional`.
    [[nodiscard]] bool canRepair(const FindingScope& scope) const;
    void startPreview(const FindingScope& scope);
    void commitPreview();
    void cancelPreview();
    /// Whether a preview is displayed or being computed.
    [[nodiscard]] bool isPreviewActive() const { return previewScene_ || worker_.isBusy(); }
    [[nodiscard]] bool canCommitPreview() const { return previewScene_ && !document_.isEditing(); }
    /// The marks of the scene that the document displays.
    [[nodiscard]] const FaceMarks& getDisplayedFaceMarks() const {
        return previewScene_ ? previewFaceMarks_ : diagnostics_.getFaceMarks();
    }
    [[nodiscard]] Worker& getWorker() { return worker_; }

Q_SIGNALS:
    /// Emitted when the preview state, or whether a repair can start, may have changed.
    void stateChanged();

private:
    using RepairFunction = std::function<Scene(const Scene&, Task&)>;

    [[nodiscard]] std::vector<Finding> getRepairableFindings(const FindingScope& scope) const;
    /// Returns a function that repairs until no visible, unignored finding satisfies `isRequested`.
    [[nodiscard]] RepairFunction makeConvergingRepair(std::function<bool(const Finding&)> isRequested) const;

    Document& document_;
    const Selection& selection_;
    const Diagnostics& diagnostics_;
    std::shared_ptr<const Scene> previewScene_;
    FaceMarks previewFaceMarks_;
    Worker worker_;
};

}  // namespace normalscope
