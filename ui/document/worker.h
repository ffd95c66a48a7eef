#pragma once

#include "core/base/task.h"

#include <QObject>
#include <QThreadPool>

#include <functional>
#include <memory>

namespace normalscope {

/// Returns an alias of `pointer` whose deleter runs on the global thread pool. The GUI thread often holds the
/// last reference to a large object, and would stall while freeing it.
template <class T>
[[nodiscard]] std::shared_ptr<T> attachBackgroundDeleter(const std::shared_ptr<T>& pointer) {
    return {pointer.get(), [owner = pointer](T*) mutable {
                QThreadPool::globalInstance()->start([lastReference = std::move(owner)] {});
            }};
}

/// Runs one job at a time on a background thread.
class Worker : public QObject {
    Q_OBJECT

public:
    /// Returned by a job, and invoked on the GUI thread.
    using CompletionCallback = std::function<void()>;
    using Job = std::function<CompletionCallback(Task&)>;

    Worker();
    ~Worker() override { cancelAndDiscard(); }

    /// Starts `job`. Cancels the running job, if any, and discards its result.
    void start(Job job);
    /// Requests cancellation. A job that has not begun never runs. If the job completes anyway, its
    /// completion callback still runs.
    void cancel();
    /// Requests cancellation, and discards the job's result or error.
    void cancelAndDiscard();

    [[nodiscard]] bool isBusy() const { return task_ != nullptr; }
    /// Returns null while idle.
    [[nodiscard]] const Task* getTask() const { return task_.get(); }

Q_SIGNALS:
    void started();
    /// Emitted after the completion callback, `failed` or `cancelled`.
    void finished();
    void failed(const QString& errorMessage);
    void cancelled();

private:
    std::shared_ptr<Task> task_;
    QThreadPool threadPool_;
};

}  // namespace normalscope
