#include "ui/document/diagnostics.h"

#include "core/diagnose/check.h"

namespace normalscope {

Diagnostics::Diagnostics(const Document& document, const DrawSceneBuilder& drawSceneBuilder)
    : document_(document) {
    connect(&document, &Document::opened, this, [this] {
        checkedScene_ = nullptr;
        normalMapCache_ = std::make_shared<NormalMapCache>();
        allFindings_ = findings_ = nullptr;
        faceMarks_ = originalFaceMarks_ = {};
        highlightedFindings_.clear();
        ignoredScopes_.clear();
    });
    connect(&document, &Document::sceneChanged, this, &Diagnostics::invalidateFindings);
    connect(&drawSceneBuilder, &DrawSceneBuilder::becameIdle, this, &Diagnostics::startCheck);
    connect(&worker_, &Worker::failed, this, [this](const QString& errorMessage) {
        checkError_ = errorMessage;
        Q_EMIT findingsChanged();
    });
}

void Diagnostics::setHighlightedFindings(std::vector<Finding> findings) {
    highlightedFindings_ = std::move(findings);
    Q_EMIT highlightChanged();
}

void Diagnostics::setIgnored(const FindingScope& scope, bool isIgnored) {
    std::erase(ignoredScopes_, scope);
    if (isIgnored) ignoredScopes_.push_back(scope);
    setHighlightedFindings({});
    applyIgnoredScopes();
}

void Diagnostics::applyIgnoredScopes() {
    if (allFindings_) {
        findings_ = ignoredScopes_.empty() ? allFindings_
                                           : std::make_shared<const std::vector<SplitFinding>>(
                                                 excludeFindings(*allFindings_, ignoredScopes_));
        const bool hadMarks = !faceMarks_.empty();
        faceMarks_ = {*checkedScene_, getFindingsInScope({})};
        if (!isAnyMeshEdited(*document_.getOriginalScene(), *checkedScene_)) originalFaceMarks_ = faceMarks_;
        if (hadMarks || !faceMarks_.empty()) Q_EMIT faceMarksChanged();
    }
    Q_EMIT findingsChanged();
}

void Diagnostics::invalidateFindings() {
    const auto previousScene = std::exchange(checkedScene_, document_.getScene());
    // Materials count too: opacity and color are evidence of orientation.
    if (previousScene && !isEdited(*previousScene, *checkedScene_)) return;
    worker_.cancelAndDiscard();
    allFindings_ = findings_ = nullptr;
    checkError_.clear();
    faceMarks_ = faceMarks_.copyForEditedScene(*checkedScene_);
    highlightedFindings_.clear();
    Q_EMIT findingsChanged();
}

void Diagnostics::startCheck() {
    if (!checkedScene_ || findings_ || worker_.isBusy() || !checkError_.isEmpty()) return;
    worker_.start([this, scene = checkedScene_, normalMapCache = normalMapCache_,
                   cache = document_.getSurfaceCache()](Task& task) -> Worker::CompletionCallback {
        const std::vector<Finding> findings =
            checkScene(*scene, task, {.cache = cache.get(), .normalMapCache = normalMapCache.get()});
        return [this, splitFindings = std::make_shared<const std::vector<SplitFinding>>(
                          splitFindingsByShell(*scene, findings, *cache, task))] {
            allFindings_ = splitFindings;
            applyIgnoredScopes();
        };
    });
}

}  // namespace normalscope
