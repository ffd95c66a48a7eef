#include "ui/window/status_bar.h"

#include "core/scene/units.h"
#include "ui/controls/dialogs.h"
#include "ui/controls/form.h"
#include "ui/document/text.h"

#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

namespace normalscope {

StatusBar::StatusBar(Workspace& workspace)
    : workspace_(workspace),
      stageLabel_(new QLabel),
      progressBar_(new QProgressBar),
      cancelButton_(new QToolButton),
      warningsButton_(new QToolButton),
      elementCountsLabel_(new QLabel) {
    Document& document = workspace.document;
    std::ranges::copy(document.getWorkers(), std::back_inserter(workers_));
    workers_.push_back(&workspace.repairController.getWorker());
    workers_.push_back(&workspace.elementEditor.getWorker());
    workers_.push_back(&workspace.transferController.getWorker());
    workers_.push_back(&workspace.fileList.getBatchWorker());
    for (Worker& worker : workspace.secondaryModelLoader.getWorkers()) workers_.push_back(&worker);
    workers_.push_back(&workspace.drawSceneBuilder.getWorker());
    progressBar_->setFixedSize(140, fontMetrics().height());
    progressBar_->setTextVisible(false);
    elementCountsLabel_->setIndent(8);
    elementCountsLabel_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    cancelButton_->setText(tr("Cancel"));
    applyCaption(progressBar_, {tr("Progress"), tr("Progress of the running task")});
    applyCaption(cancelButton_, {tr("Cancel"), tr("Cancel the running task. The model is left unchanged.")});
    applyCaption(warningsButton_, {tr("Warnings"), tr("Show the import warnings")});
    for (QWidget* widget : std::initializer_list<QWidget*>{stageLabel_, progressBar_, cancelButton_,
                                                           warningsButton_, elementCountsLabel_}) {
        addPermanentWidget(widget);
    }
    setMinimumHeight(cancelButton_->sizeHint().height() + 6);

    // A task that finishes before the first poll is never shown. The poll interval is long and the bar is not
    // animated, because each repaint composites the whole window, which occupies a CPU core with a software
    // renderer.
    pollTimer_.setInterval(250);
    connect(&pollTimer_, &QTimer::timeout, this, &StatusBar::updateProgress);
    for (const Worker* worker : workers_) {
        connect(worker, &Worker::started, this, [this] {
            if (pollTimer_.isActive()) return;
            taskStopwatch_.restart();
            pollTimer_.start();
        });
    }
    connect(cancelButton_, &QToolButton::clicked, this, [this] {
        if (const auto busyWorker = std::ranges::find_if(workers_, &Worker::isBusy);
            busyWorker != workers_.end())
            (*busyWorker)->cancel();
    });
    connect(warningsButton_, &QToolButton::clicked, this, [&, this] {
        constexpr std::size_t kMaxDisplayedWarnings = 15;
        QStringList lines;
        for (const std::string& warning : document.getModel()->warnings)
            lines << "• " + toDisplayString(warning);
        showErrorDialog(window(), tr("The model opened with warnings."),
                        lines.mid(0, kMaxDisplayedWarnings).join('\n'));
    });
    constexpr int kMessageTimeoutMs = 8000;
    const auto showTimedMessage = [this](const QString& message) { showMessage(message, kMessageTimeoutMs); };
    connect(&document, &Document::statusMessagePosted, this, showTimedMessage);
    connect(&document, &Document::exported, this, [=](const QString& path) {
        showTimedMessage(tr("Exported %1").arg(toDisplayString(path.toStdString())));
    });
    connect(&document, &Document::opened, this, [=, this](bool isReload) {
        const std::vector<std::string>& warnings = workspace_.document.getModel()->warnings;
        showMessage(!warnings.empty() ? tr("Warning: %1").arg(toDisplayString(warnings[0]))
                    : isReload        ? tr("Reloaded")
                                      : QString(),
                    warnings.empty() ? kMessageTimeoutMs : 0);
        updateModelSummary();
    });
    // A file passed on the command line is already loading.
    pollTimer_.start();
    updateProgress();
    updateModelSummary();
}

void StatusBar::updateProgress() {
    const auto busyWorker = std::ranges::find_if(workers_, &Worker::isBusy);
    const Task* task = busyWorker == workers_.end() ? nullptr : (*busyWorker)->getTask();
    stageLabel_->setVisible(task != nullptr);
    progressBar_->setVisible(task != nullptr);
    cancelButton_->setVisible(task != nullptr && *busyWorker != workers_.back());
    if (task == nullptr) return pollTimer_.stop();
    const auto elapsedSeconds = static_cast<int>(taskStopwatch_.getElapsedMilliseconds() / 1000);
    stageLabel_->setText(elapsedSeconds == 0 ? QString(task->getStageName())
                                             : tr("%1, %2 s").arg(task->getStageName()).arg(elapsedSeconds));
    // QProgressBar::setValue repaints immediately, which would composite the window twice.
    progressBar_->setUpdatesEnabled(false);
    progressBar_->setValue(std::max(0, qRound(100 * task->getProgress())));
    progressBar_->setUpdatesEnabled(true);
}

void StatusBar::updateModelSummary() {
    const Model& model = *workspace_.document.getModel();
    std::size_t vertexCount = 0;
    std::size_t faceCount = 0;
    for (const Mesh& mesh : model.scene.meshes) {
        vertexCount += mesh.getVertexCount();
        faceCount += mesh.getFaceCount();
    }
    elementCountsLabel_->setText(
        model.path.empty() ? QString()
                           : toDisplayString(formatCount(model.scene.meshes.size(), "mesh", "meshes") +
                                             " · " + formatCount(vertexCount, "vertex", "vertices") + " · " +
                                             formatCount(faceCount, "face") + " · " +
                                             describeDimensions(model.scene, workspace_.document.getSize())));
    warningsButton_->setText("⚠ " + toDisplayString(formatCount(model.warnings.size(), "warning")));
    warningsButton_->setVisible(!model.warnings.empty());
}

}  // namespace normalscope
