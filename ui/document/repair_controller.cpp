#include "ui/document/repair_controller.h"

#include "core/repair/repair.h"

namespace normalscope {
namespace {

bool isError(const Finding& finding) {
    return finding.severity == Severity::Error;
}

bool isRepairRequested(const FindingScope& scope, const Finding& finding) {
    return scope.matches(finding) && isRepairable(finding.kind) &&
           (scope.kind || !isRepairOptional(finding.kind));
}

}  // namespace

RepairController::RepairController(Document& document, const Selection& selection,
                                   const Diagnostics& diagnostics)
    : document_(document), selection_(selection), diagnostics_(diagnostics) {
    connect(&document, &Document::sceneChanged, this, &RepairController::cancelPreview);
    connect(&selection, &Selection::visibilityChanged, this, &RepairController::cancelPreview);
    connect(&diagnostics, &Diagnostics::highlightChanged, this, &RepairController::cancelPreview);
    for (const Worker* worker : document.getWorkers()) {
        connect(worker, &Worker::started, this, &RepairController::stateChanged);
        connect(worker, &Worker::finished, this, &RepairController::cancelPreview);
    }
    connect(&worker_, &Worker::finished, this, &RepairController::stateChanged);
    connect(&worker_, &Worker::failed, this, [this](const QString& errorMessage) {
        Q_EMIT document_.failed(tr("The repair failed; the model is unchanged"), errorMessage);
    });
}

std::vector<Finding> RepairController::getRepairableFindings(const FindingScope& scope) const {
    std::vector<Finding> findings = diagnostics_.getFindingsInScope(scope);
    std::erase_if(findings, [&, hiddenMeshes = selection_.getHiddenMeshes()](const Finding& finding) {
        return hiddenMeshes[finding.mesh] || !isRepairRequested(scope, finding);
    });
    return findings;
}

RepairController::RepairFunction RepairController::makeConvergingRepair(
    std::function<bool(const Finding&)> isRequested) const {
    return [isRequested = std::move(isRequested), hiddenMeshes = selection_.getHiddenMeshes(),
            ignoredScopes = diagnostics_.getIgnoredScopes(),
            cache = document_.getSurfaceCache()](const Scene& inputScene, Task& task) {
        const auto filterFindings = [&](const Scene& scene, std::vector<Finding>& findings) {
            std::erase_if(findings, [&](const Finding& finding) {
                return hiddenMeshes[finding.mesh] || !isRequested(finding);
            });
            if (ignoredScopes.empty()) return;
            findings = selectFindings(
                excludeFindings(splitFindingsByShell(scene, findings, *cache, task), ignoredScopes), {});
        };
        return repairScene(inputScene, task, filterFindings).scene;
    };
}

bool RepairController::hasRepairableErrors() const {
    return std::ranges::any_of(getRepairableFindings({}), isError);
}

void RepairController::repairErrors() {
    cancelPreview();
    document_.submitEdit({tr("Repair errors"), makeConvergingRepair(isError)});
}

bool RepairController::canRepair(const FindingScope& scope) const {
    return !document_.isEditing() && !getRepairableFindings(scope).empty();
}

void RepairController::startPreview(const FindingScope& scope) {
    cancelPreview();
    if (!canRepair(scope)) return;
    RepairFunction repair =
        makeConvergingRepair([scope](const Finding& finding) { return isRepairRequested(scope, finding); });
    if (scope.kind) {
        repair = [findings = getRepairableFindings(scope)](const Scene& scene, Task& task) {
            return repairFindings(scene, findings, task);
        };
    }
    worker_.start([this, repair, scene = document_.getScene(),
                   faceMarks = diagnostics_.getFaceMarks()](Task& task) -> Worker::CompletionCallback {
        auto repairedScene = attachBackgroundDeleter(std::make_shared<const Scene>(repair(*scene, task)));
        task.throwIfCancelled();
        return [this, repairedScene, repairedMarks = faceMarks.copyForEditedScene(*repairedScene)] {
            previewScene_ = repairedScene;
            previewFaceMarks_ = repairedMarks;
            document_.setPreviewScene(repairedScene);
        };
    });
    Q_EMIT stateChanged();
}

void RepairController::commitPreview() {
    // The preview stays on display until the edit completes.
    if (canCommitPreview())
        document_.submitEdit({tr("Repair"), [scene = previewScene_](const Scene&, Task&) { return *scene; }});
}

void RepairController::cancelPreview() {
    worker_.cancelAndDiscard();
    previewFaceMarks_ = {};
    if (std::exchange(previewScene_, nullptr)) document_.setPreviewScene(nullptr);
    Q_EMIT stateChanged();
}

}  // namespace normalscope
