#pragma once

#include "core/base/task.h"

#include <condition_variable>
#include <thread>

namespace normalscope {

/// Displays the progress of a task on standard error until destroyed, if standard error is a terminal.
class ProgressBar {
public:
    explicit ProgressBar(const Task& task);

    /// Hides the bar while the returned lock is held.
    [[nodiscard]] std::unique_lock<std::mutex> hide();

private:
    void clearLine();

    std::mutex mutex_;
    std::condition_variable_any stopCondition_;
    bool isVisible_ = false;
    std::jthread redrawThread_;
};

}  // namespace normalscope
