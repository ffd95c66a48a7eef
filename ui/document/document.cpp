#include "ui/document/document.h"

#include "core/base/files.h"
#include "core/geometry/measure.h"
#include "ui/document/text.h"

#include <QFileInfo>

namespace normalscope {

Document::Document() {
    connect(&loadWorker_, &Worker::failed, this, [this](const QString& errorMessage) {
        Q_EMIT failed(tr("Cannot open %1").arg(toDisplayString(loadPath_.string())), errorMessage);
    });
    connect(&exportWorker_, &Worker::failed, this, [this](const QString& errorMessage) {
        Q_EMIT failed(tr("Cannot export to %1").arg(toDisplayString(exportPath_.string())), errorMessage);
    });
    connect(&editWorker_, &Worker::failed, this, [this](const QString& errorMessage) {
        pendingEdits_.clear();
        Q_EMIT failed(tr("The edit failed; the model is unchanged"), errorMessage);
    });
    connect(&editWorker_, &Worker::cancelled, this, [this] { pendingEdits_.clear(); });
    connect(&editWorker_, &Worker::finished, this, &Document::startNextEdit);
    for (const Worker* worker : getWorkers()) {
        connect(worker, &Worker::cancelled, this, [this] { Q_EMIT statusMessagePosted(tr("Cancelled")); });
    }
}

void Document::open(const Path& path) {
    loadPath_ = std::filesystem::absolute(path).lexically_normal();

    Q_EMIT loadStarted(loadPath_);
    loadWorker_.start([this, path = loadPath_](Task& task) -> Worker::CompletionCallback {
        const QDateTime modificationTime = QFileInfo(toQString(path)).lastModified();
        auto model = attachBackgroundDeleter(std::make_shared<const Model>(readModel(path, task)));
        task.throwIfCancelled();
        const Bounds bounds = computeSceneBounds(model->scene);
        return [this, model, modificationTime, bounds] {
            size_ = bounds.empty() ? dvec3(0) : bounds.max - bounds.min;
            const bool isReload = model->path == model_->path;
            discardPendingEdits();
            model_ = model;
            modificationTime_ = modificationTime;
            originalScene_ = {model, &model->scene};
            sourceFileScene_ = exportedScene_ = originalScene_;
            surfaceCache_ = attachBackgroundDeleter(std::make_shared<SurfaceCache>());
            history_ = UndoHistory(originalScene_);
            Q_EMIT opened(isReload);
            Q_EMIT sceneChanged();
        };
    });
}

void Document::submitEdit(Edit edit) {
    // An edit submitted during a load would be silently discarded when the load completes.
    if (loadWorker_.isBusy())
        return Q_EMIT statusMessagePosted(
            tr("Cannot edit while a model is loading. Wait, or cancel the load."));
    if (edit.replacesPrevious && !edit.mergeKey.isEmpty() && !pendingEdits_.empty() &&
        pendingEdits_.back().mergeKey == edit.mergeKey) {
        pendingEdits_.pop_back();
    }
    pendingEdits_.push_back(std::move(edit));
    startNextEdit();
}

void Document::setPreviewScene(std::shared_ptr<const Scene> scene) {
    previewBaseScene_ = scene ? getScene() : nullptr;
    previewScene_ = std::move(scene);
    Q_EMIT previewChanged();
}

void Document::endUndoStep() {
    pendingEdits_.emplace_back();
    startNextEdit();
}

void Document::startNextEdit() {
    if (editWorker_.isBusy()) return;
    for (; !pendingEdits_.empty() && !pendingEdits_.front().apply; pendingEdits_.pop_front())
        history_.endStep();
    if (pendingEdits_.empty()) return;
    const Edit edit = std::move(pendingEdits_.front());
    pendingEdits_.pop_front();
    editWorker_.start([this, edit, currentScene = getScene(),
                       baseScene = edit.replacesPrevious ? history_.getMergeBase(edit.mergeKey) : getScene()](
                          Task& task) -> Worker::CompletionCallback {
        auto result = attachBackgroundDeleter(std::make_shared<const Scene>(edit.apply(*baseScene, task)));
        task.throwIfCancelled();
        if (!isEdited(*currentScene, *result)) {
            return [this, edit] { Q_EMIT statusMessagePosted(tr("%1: no changes").arg(edit.label)); };
        }
        return [this, edit, result, equalsBase = !isEdited(*baseScene, *result)] {
            if (equalsBase) {
                history_.discardCurrentStep();
            } else {
                history_.push(result, edit.label, edit.mergeKey);
            }
            Q_EMIT sceneChanged();
        };
    });
}

void Document::discardPendingEdits() {
    pendingEdits_.clear();
    editWorker_.cancelAndDiscard();
}

void Document::undo() {
    if (editWorker_.isBusy()) return editWorker_.cancel();
    discardPendingEdits();
    history_.undo();
    Q_EMIT sceneChanged();
}

void Document::redo() {
    discardPendingEdits();
    history_.redo();
    Q_EMIT sceneChanged();
}

void Document::startExport(const std::shared_ptr<const ExportPlan>& plan) {
    history_.endStep();
    exportPath_ = plan->getPath();
    exportWorker_.start([this, plan, writtenScene = getScene()](Task& task) -> Worker::CompletionCallback {
        plan->writeFiles(task);
        return [this, plan, writtenScene] {
            if (!plan->report.losesEdits) exportedScene_ = writtenScene;
            if (isSameFile(plan->getPath(), model_->path)) sourceFileScene_ = writtenScene;
            Q_EMIT exported(toQString(plan->getPath()));
        };
    });
}

}  // namespace normalscope
