#pragma once

#include <chrono>

namespace normalscope {

class Stopwatch {
public:
    [[nodiscard]] double getElapsedMilliseconds() const {
        return std::chrono::duration<double, std::milli>(Clock::now() - startTime_).count();
    }
    /// Restarts the stopwatch and returns the milliseconds elapsed before the restart.
    double restart() {
        const double elapsedMilliseconds = getElapsedMilliseconds();
        startTime_ = Clock::now();
        return elapsedMilliseconds;
    }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point startTime_ = Clock::now();
};

}  // namespace normalscope
