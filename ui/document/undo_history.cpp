#include "ui/document/undo_history.h"

#include <ranges>

namespace normalscope {

UndoHistory::UndoHistory(ScenePointer initialScene, std::size_t maxByteCount)
    : initialScene_(std::move(initialScene)), steps_{{initialScene_, {}}}, maxByteCount_(maxByteCount) {}

std::size_t UndoHistory::getByteCount() const {
    return std::ranges::fold_left(steps_, 0UZ, [](std::size_t sum, const Step& step) {
        return sum + (step.delta ? step.delta->getByteCount() : 0);
    });
}

void UndoHistory::storeAsDelta(std::size_t index, std::size_t baseIndex) {
    Step& step = steps_[index];
    if (step.delta) return;
    step.delta.emplace(*steps_[baseIndex].scene, *step.scene, *initialScene_);
    step.retainedScene = std::exchange(step.scene, nullptr);
}

void UndoHistory::push(ScenePointer scene, const QString& label, const QString& mergeKey) {
    const bool merges = canMerge(mergeKey);
    if (!merges) endStep();
    steps_.resize(merges ? currentIndex_ : currentIndex_ + 1);
    steps_.push_back({std::move(scene), label, ++lastStepId_});
    currentIndex_ = steps_.size() - 1;
    mergeKey_ = mergeKey;
    if (mergeKey.isEmpty()) endStep();
}

void UndoHistory::endStep() {
    mergeKey_.clear();
    // The previous step was the merge base, so it is not yet a delta.
    if (currentIndex_ > 0) storeAsDelta(currentIndex_ - 1, currentIndex_);
    for (; currentIndex_ > 1 && getByteCount() > maxByteCount_; --currentIndex_) steps_.pop_front();
}

void UndoHistory::moveToStep(std::size_t index) {
    Step& step = steps_[index];
    if (!step.scene) step.scene = step.retainedScene.lock();
    if (!step.scene) step.scene = std::make_shared<const Scene>(step.delta->restoreScene(*getCurrentScene()));
    step.delta.reset();
    storeAsDelta(std::exchange(currentIndex_, index), index);
}

void UndoHistory::discardCurrentStep() {
    undo();
    steps_.resize(currentIndex_ + 1);
}

void UndoHistory::undo() {
    if (currentIndex_ > 0) moveToStep(currentIndex_ - 1);
    endStep();
}

void UndoHistory::redo() {
    if (currentIndex_ + 1 < steps_.size()) moveToStep(currentIndex_ + 1);
    endStep();
}

}  // namespace normalscope
