#include "ui/viewport/render_thread.h"

#include "core/base/stopwatch.h"
#include "ui/document/text.h"

#include <QCoreApplication>

namespace normalscope {

RenderThread::RenderThread(QOpenGLContext& displayContext) {
    surface_.setFormat(displayContext.format());
    surface_.create();
    context_.setShareContext(&displayContext);
    context_.create();
    context_.moveToThread(&thread_);
    thread_.start();
}

RenderThread::~RenderThread() {
    cancel();
    QMetaObject::invokeMethod(&context_, [this] {
        renderer_.reset();
        context_.doneCurrent();
        context_.moveToThread(thread());
        thread_.quit();
    });
    thread_.wait();
}

void RenderThread::startRender(RenderRequest request) {
    task_ = std::make_shared<Task>();
    QMetaObject::invokeMethod(&context_, [this, request = std::move(request), task = task_] {
        QMetaObject::invokeMethod(this, [this, emitResult = renderFrame(request, *task)] {
            task_ = nullptr;
            emitResult();
        });
    });
}

std::function<void()> RenderThread::renderFrame(const RenderRequest& request, const Task& task) {
    try {
        if (!renderer_) {
            if (context_.shareContext() == nullptr || !context_.makeCurrent(&surface_))
                throw Error(ErrorCode::Graphics, "cannot create a shared OpenGL context or make it current");
            renderer_.emplace();
        }
        const Stopwatch stopwatch;
        const RenderedFrame renderedFrame = renderer_->render(request, task);
        return [this, renderedFrame, elapsedMs = stopwatch.getElapsedMilliseconds()] {
            Q_EMIT frameRendered(renderedFrame, elapsedMs);
        };
    } catch (const CancelledError&) {
        return [this] { Q_EMIT cancelled(); };
    } catch (const std::exception& error) {
        return [this, errorMessage = toDisplayString(error.what())] { Q_EMIT failed(errorMessage); };
    }
}

void RenderThread::cancel() {
    if (task_) task_->cancel();
}

void RenderThread::waitForResult() {
    QMetaObject::invokeMethod(&context_, [] {}, Qt::BlockingQueuedConnection);
    QCoreApplication::sendPostedEvents(this);
}

}  // namespace normalscope
