#pragma once

#include "ui/render/renderer.h"

#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QThread>

namespace normalscope {

/// Renders one frame at a time on a dedicated thread, because a single OpenGL call can block for a second.
class RenderThread : public QObject {
    Q_OBJECT

public:
    /// `displayContext` is the context that presents the frames. The render context shares objects with it.
    explicit RenderThread(QOpenGLContext& displayContext);
    ~RenderThread() override;

    /// Requires `!isBusy()`. Exactly one of `frameRendered`, `cancelled` and `failed` is emitted afterwards.
    void startRender(RenderRequest request);
    void cancel();
    /// Blocks until the signal for the frame in progress, if any, has been emitted.
    void waitForResult();
    [[nodiscard]] bool isBusy() const { return task_ != nullptr; }

Q_SIGNALS:
    void frameRendered(const RenderedFrame& renderedFrame, double elapsedMs);
    void cancelled();
    void failed(const QString& errorMessage);

private:
    /// Runs on the render thread. Returns a callback that emits the result signal, to be called on the GUI
    /// thread.
    std::function<void()> renderFrame(const RenderRequest& request, const Task& task);

    QThread thread_;
    QOffscreenSurface surface_;
    QOpenGLContext context_;
    std::optional<Renderer> renderer_;
    std::shared_ptr<Task> task_;
};

}  // namespace normalscope
