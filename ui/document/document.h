#pragma once

#include "core/formats/common/export_plan.h"
#include "core/geometry/surface.h"
#include "core/io/model.h"
#include "ui/document/undo_history.h"
#include "ui/document/worker.h"

#include <QDateTime>

namespace normalscope {

/// A scene modification. `apply` runs on a worker thread, on the scene that is current when the edit is
/// dequeued.
struct Edit {
    QString label;
    std::function<Scene(const Scene&, Task&)> apply;
    QString mergeKey{};  ///< See `UndoHistory::getMergeBase`
    /// If true, a merged edit is applied to the merge base, and so replaces the previous edit instead of
    /// accumulating.
    bool replacesPrevious = false;
};

/// The open model and its edits.
class Document : public QObject {
    Q_OBJECT

public:
    Document();

    [[nodiscard]] bool isOpen() const { return !model_->path.empty(); }
    [[nodiscard]] const std::shared_ptr<const Model>& getModel() const { return model_; }
    /// The modification time of the model file, sampled before it was read.
    [[nodiscard]] const QDateTime& getModificationTime() const { return modificationTime_; }
    /// The extent of the model's bounds, in the file's units.
    [[nodiscard]] const dvec3& getSize() const { return size_; }
    /// The scene as loaded from the file.
    [[nodiscard]] const std::shared_ptr<const Scene>& getOriginalScene() const { return originalScene_; }
    [[nodiscard]] const std::shared_ptr<const Scene>& getScene() const { return history_.getCurrentScene(); }
    /// The scene that the viewport draws: the preview of an edit to the current scene, or else that scene.
    [[nodiscard]] const std::shared_ptr<const Scene>& getDisplayedScene() const {
        return previewScene_ && previewBaseScene_ == getScene() ? previewScene_ : getScene();
    }
    [[nodiscard]] const UndoHistory& getHistory() const { return history_; }
    [[nodiscard]] const std::shared_ptr<SurfaceCache>& getSurfaceCache() const { return surfaceCache_; }
    /// Whether any edit, including a queued or running one, has not been exported.
    [[nodiscard]] bool hasUnsavedEdits() const {
        return !pendingEdits_.empty() || editWorker_.isBusy() ||
               (getScene() != sourceFileScene_ && getScene() != exportedScene_);
    }
    [[nodiscard]] bool isEditing() const { return editWorker_.isBusy(); }
    [[nodiscard]] bool isExporting() const { return exportWorker_.isBusy(); }
    [[nodiscard]] std::array<Worker*, 3> getWorkers() { return {&loadWorker_, &exportWorker_, &editWorker_}; }

    /// Loads `path` asynchronously. The current model stays open until the load succeeds.
    void open(const Path& path);
    void submitEdit(Edit edit);
    /// Displays `scene` instead of the current scene, without an undo step. Null ends the preview.
    void setPreviewScene(std::shared_ptr<const Scene> scene);
    /// Ends the current sequence of merging edits; the next edit starts a new undo step.
    void endUndoStep();
    /// If an edit is running, cancels it instead of undoing a step.
    void undo();
    void redo();
    /// `plan` must have been created from the current scene.
    void startExport(const std::shared_ptr<const ExportPlan>& plan);

Q_SIGNALS:

    void loadStarted(const normalscope::Path& path);
    /// Emitted before `sceneChanged`. `isReload` is true if the path equals that of the previous model.
    void opened(bool isReload);
    void sceneChanged();
    void previewChanged();
    void exported(const QString& path);
    void failed(const QString& summary, const QString& errorMessage);
    void statusMessagePosted(const QString& message);

private:
    void startNextEdit();
    void discardPendingEdits();

    std::shared_ptr<const Model> model_ = std::make_shared<const Model>();
    std::shared_ptr<const Scene> originalScene_{model_, &model_->scene};
    std::shared_ptr<const Scene> sourceFileScene_ =
        originalScene_;  ///< The scene that the model's source file currently contains
    std::shared_ptr<const Scene> exportedScene_;
    std::shared_ptr<const Scene> previewScene_;
    std::shared_ptr<const Scene> previewBaseScene_;
    std::shared_ptr<SurfaceCache> surfaceCache_ = std::make_shared<SurfaceCache>();
    UndoHistory history_{originalScene_};
    std::deque<Edit> pendingEdits_;
    QDateTime modificationTime_;
    dvec3 size_{0};
    Path loadPath_;
    Path exportPath_;
    Worker loadWorker_;
    Worker exportWorker_;
    Worker editWorker_;
};

}  // namespace normalscope
