#include "app/progress_bar.h"

#include "core/platform/system.h"

#include <algorithm>
#include <format>
#include <print>

namespace normalscope {

ProgressBar::ProgressBar(const Task& task) {
    if (!platform::isStandardErrorTerminal()) return;
    redrawThread_ = std::jthread([this, &task](const std::stop_token& stopToken) {
        constexpr double kBarWidth = 30;
        std::unique_lock lock(mutex_);
        while (!stopCondition_.wait_for(lock, stopToken, std::chrono::milliseconds(150),
                                        [&] { return stopToken.stop_requested(); })) {
            const double progress = std::min(task.getProgress(), 1.0);
            const std::string bar =
                progress < 0 ? "…"
                             : std::format(" [{:<30}] {:3.0f}%",
                                           std::string(static_cast<std::size_t>(progress * kBarWidth), '#'),
                                           100 * progress);
            std::print(stderr, "\r\x1b[K{}{}", task.getStageName(), bar);
            isVisible_ = true;
        }
        clearLine();
    });
}

std::unique_lock<std::mutex> ProgressBar::hide() {
    std::unique_lock lock(mutex_);
    clearLine();
    return lock;
}

void ProgressBar::clearLine() {
    if (isVisible_) std::print(stderr, "\r\x1b[K");
    isVisible_ = false;
}

}  // namespace normalscope
