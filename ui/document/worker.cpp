#include "ui/document/worker.h"

#include "ui/document/text.h"

namespace normalscope {

Worker::Worker() {
    // Idle threads would exhaust malloc's arenas, and a job would then contend for the GUI thread's arena.
    threadPool_.setExpiryTimeout(1);
}

void Worker::start(Job job) {
    cancelAndDiscard();
    task_ = std::make_shared<Task>();
    threadPool_.start([this, job = std::move(job), task = task_] {
        CompletionCallback completionCallback;
        try {
            task->throwIfCancelled();
            completionCallback = job(*task);
        } catch (const CancelledError&) {
            completionCallback = [this] { Q_EMIT cancelled(); };
        } catch (const std::bad_alloc&) {
            completionCallback = [this] { Q_EMIT failed(tr("out of memory")); };
        } catch (const std::exception& error) {
            completionCallback = [this, errorMessage = toDisplayString(error.what())] {
                Q_EMIT failed(errorMessage);
            };
        }
        QMetaObject::invokeMethod(this, [this, task, completionCallback] {
            if (task != task_) return;
            task_ = nullptr;
            completionCallback();
            Q_EMIT finished();
        });
    });
    Q_EMIT started();
}

void Worker::cancel() {
    if (task_) task_->cancel();
}

void Worker::cancelAndDiscard() {
    cancel();
    task_ = nullptr;
}

}  // namespace normalscope
