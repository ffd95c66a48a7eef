#pragma once

#include "ui/document/workspace.h"
#include "ui/viewport/render_thread.h"

#include <QOpenGLWidget>
#include <QTimer>

namespace normalscope {

/// Renders and displays the workspace. Uses draft frames only during interaction or playback, and only if
/// full-quality frames are slow.
class Viewport : public QOpenGLWidget {
    Q_OBJECT

public:
    explicit Viewport(Workspace& workspace);

    /// The format to pass to QSurfaceFormat::setDefaultFormat before constructing the application.
    [[nodiscard]] static QSurfaceFormat getRequiredSurfaceFormat();

    /// Whether the displayed frame is full-quality and reflects the current state.
    [[nodiscard]] bool isUpToDate() const {
        return !isDirty_ && !isRendering() && !isPaintPending_ && !isDraft_;
    }
    [[nodiscard]] const FrameStatistics& getFrameStatistics() const { return renderedFrame_.statistics; }
    /// Returns the full-quality image of the current state. Blocks to render it if necessary.
    [[nodiscard]] QImage captureImage();

Q_SIGNALS:
    void framePresented();
    void failed(const QString& errorMessage);

protected:
    void initializeGL() override;
    void resizeGL(int width, int height) override;
    void paintGL() override;

private:
    void invalidateFrame(bool isInteractive);
    /// Starts the pending frame, or cancels a slow full-quality frame that blocks it.
    void processPendingFrame();
    void startRender(bool isDraft);
    void handleRenderedFrame(const RenderedFrame& renderedFrame, double elapsedMs);
    void recordFullQualityFrame(bool isSlow);
    [[nodiscard]] bool isRendering() const { return renderThread_ && renderThread_->isBusy(); }
    [[nodiscard]] glm::ivec2 getFramebufferSize() const;

    Workspace& workspace_;
    std::optional<RenderThread> renderThread_;
    RenderedFrame renderedFrame_;
    bool isDirty_ = true;
    bool isPaintPending_ = false;
    bool isDraft_ = false;            ///< Whether the last started frame is a draft
    float draftScale_ = 1;            ///< The resolution of drafts, relative to the widget's
    glm::ivec2 lastFrameSize_{0};     ///< Pixel size of the last started frame
    std::size_t slowFrameCount_ = 0;  ///< Consecutive slow full-quality frames
    /// The size and `useLightBackground` setting of the last started frame, if it contained no model.
    std::optional<std::pair<glm::ivec2, bool>> emptyFrameKey_;
    QString lastErrorMessage_;  ///< Error message of the last frame; empty on success
    QTimer interactionTimer_;
    QTimer preemptionTimer_;
    QTimer redrawTimer_;
};

}  // namespace normalscope
