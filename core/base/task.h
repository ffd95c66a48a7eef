#pragma once

#include "core/base/error.h"

#include <atomic>
#include <cstddef>

namespace normalscope {

/// Cancellation flag and progress of a long-running operation. Any thread may poll or cancel it.
class Task {
public:
    void cancel() { isCancelled_ = true; }
    [[nodiscard]] bool isCancelled() const { return isCancelled_.load(std::memory_order_relaxed); }
    void throwIfCancelled() const {
        if (isCancelled()) throw CancelledError();
    }

    /// Begins a stage of `stepCount` steps; 0 means indeterminate. `name` must be a string literal.
    void beginStage(const char* name, std::size_t stepCount = 0) {
        throwIfCancelled();
        stageName_ = name;
        completedStepCount_ = 0;
        stepCount_ = stepCount;
    }
    void advance(std::size_t stepCount = 1) {
        throwIfCancelled();
        completedStepCount_ += stepCount;
    }

    [[nodiscard]] const char* getStageName() const { return stageName_; }
    /// Returns the progress of the current stage in [0, 1], or a negative value if it is indeterminate.
    [[nodiscard]] double getProgress() const {
        const std::size_t stepCount = stepCount_;
        return stepCount == 0 ? -1.0
                              : static_cast<double>(completedStepCount_) / static_cast<double>(stepCount);
    }

private:
    std::atomic<bool> isCancelled_ = false;
    std::atomic<const char*> stageName_ = "";
    std::atomic<std::size_t> completedStepCount_ = 0;
    std::atomic<std::size_t> stepCount_ = 0;
};

}  // namespace normalscope
