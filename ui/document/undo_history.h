#pragma once

#include "core/edit/scene_delta.h"
#include "core/scene/scene.h"

#include <QString>

#include <deque>

namespace normalscope {

/// The undo stack. Stores each inactive step as its difference from the next step toward the current one, and
/// evicts the oldest steps when their total size exceeds `maxByteCount`.
class UndoHistory {
public:
    using ScenePointer = std::shared_ptr<const Scene>;

    explicit UndoHistory(ScenePointer initialScene, std::size_t maxByteCount = 1500UZ << 20);

    [[nodiscard]] const ScenePointer& getCurrentScene() const { return steps_[currentIndex_].scene; }
    /// Consecutive edits with the same `mergeKey`, such as those of one slider drag, merge into one step.
    /// Returns the scene before the current step if `mergeKey` merges into it, otherwise the current scene.
    [[nodiscard]] const ScenePointer& getMergeBase(const QString& mergeKey) const {
        return steps_[currentIndex_ - (canMerge(mergeKey) ? 1 : 0)].scene;
    }
    void push(ScenePointer scene, const QString& label, const QString& mergeKey);
    /// Removes the step that edits have been merging into, leaving no redo step.
    void discardCurrentStep();
    /// Makes the next edit start a new step.
    void endStep();
    /// Whether an edit with `mergeKey` would merge into the current step.
    [[nodiscard]] bool canMerge(const QString& mergeKey) const {
        return !mergeKey.isEmpty() && mergeKey == mergeKey_;
    }
    /// Returns the size of the steps that are stored as differences.
    [[nodiscard]] std::size_t getByteCount() const;

    /// Differs for each step that was ever pushed, and is 0 for the initial scene.
    [[nodiscard]] std::size_t getCurrentStepId() const { return steps_[currentIndex_].id; }

    /// Returns an empty string if there is no step to undo.
    [[nodiscard]] QString getUndoLabel() const {
        return currentIndex_ > 0 ? steps_[currentIndex_].label : QString();
    }
    [[nodiscard]] QString getRedoLabel() const {
        return currentIndex_ + 1 < steps_.size() ? steps_[currentIndex_ + 1].label : QString();
    }
    void undo();
    void redo();

private:
    struct Step {
        ScenePointer scene;  ///< Null if `delta` is present
        QString label;
        std::size_t id = 0;
        std::optional<SceneDelta> delta{};
        std::weak_ptr<const Scene> retainedScene{};  ///< Keeps the identity of a scene that is held elsewhere
    };

    void moveToStep(std::size_t index);
    void storeAsDelta(std::size_t index, std::size_t baseIndex);

    ScenePointer initialScene_;
    std::deque<Step> steps_;
    std::size_t currentIndex_ = 0;
    std::size_t lastStepId_ = 0;
    std::size_t maxByteCount_;
    QString mergeKey_;
};

}  // namespace normalscope
