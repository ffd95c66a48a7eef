#include "ui/viewport/viewport.h"

namespace normalscope {
namespace {

/// The time for which a full-quality frame may delay a newer frame before it is cancelled.
constexpr int kPreemptionTimeoutMs = 25;
constexpr double kSlowFrameThresholdMs = 12;

/// Returns the resolution scale for the draft after one that took `elapsedMs` at `scale`.
float adaptDraftScale(float scale, double elapsedMs) {
    constexpr double kMinDraftMs = 9;
    constexpr double kMaxDraftMs = 24;
    constexpr double kTargetDraftMs = 16;
    if (elapsedMs >= kMinDraftMs && elapsedMs <= kMaxDraftMs) return scale;
    return std::clamp(scale * static_cast<float>(std::sqrt(kTargetDraftMs / elapsedMs)), 0.5F, 1.0F);
}

}  // namespace

Viewport::Viewport(Workspace& workspace) : workspace_(workspace) {
    setAccessibleName(tr("Viewport"));
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(320, 240);
    interactionTimer_.setSingleShot(true);
    interactionTimer_.setInterval(180);
    for (QTimer* timer : {&preemptionTimer_, &redrawTimer_}) {
        timer->setSingleShot(true);
        connect(timer, &QTimer::timeout, this, &Viewport::processPendingFrame);
    }
    connect(&interactionTimer_, &QTimer::timeout, this, [this] {
        if (isDraft_) invalidateFrame(false);
    });

    const auto handleInteraction = [this] { invalidateFrame(true); };
    const auto handleStateChange = [this] { invalidateFrame(false); };
    connect(&workspace.document, &Document::opened, this, [this] { draftScale_ = 1; });
    connect(&workspace.view, &View::cameraMoved, this, handleInteraction);
    connect(&workspace.view, &View::settingsChanged, this, handleInteraction);
    connect(&workspace.playback, &Playback::changed, this, handleInteraction);
    connect(&workspace.drawSceneBuilder, &DrawSceneBuilder::changed, this, handleStateChange);
    connect(&workspace.selection, &Selection::changed, this, handleStateChange);
    connect(&workspace.selection, &Selection::visibilityChanged, this, handleStateChange);
    connect(&workspace.diagnostics, &Diagnostics::highlightChanged, this, handleStateChange);
    connect(&workspace.diagnostics, &Diagnostics::faceMarksChanged, this, handleStateChange);
    connect(&workspace.document, &Document::previewChanged, this, handleStateChange);
    connect(&workspace.elementEditor, &ElementEditor::selectionChanged, this, handleStateChange);
    connect(&workspace.transferController, &TransferController::changed, this, handleStateChange);
    connect(&workspace.probe, &Probe::resultChanged, this, handleStateChange);
    connect(&workspace.diagnostics, &Diagnostics::findingsChanged, this, [this] {
        const auto& findings = workspace_.diagnostics.getFindings();
        if (findings && !findings->empty() && findings->front().finding.severity == Severity::Error) {
            invalidateFrame(false);
        }
    });
}

QSurfaceFormat Viewport::getRequiredSurfaceFormat() {
    QSurfaceFormat format;
    format.setRenderableType(QSurfaceFormat::OpenGL);
    format.setVersion(3, 3);
    format.setProfile(QSurfaceFormat::CoreProfile);
    // The renderer has its own depth buffer. A software renderer would clear the window's buffers every
    // frame.
    format.setDepthBufferSize(0);
    format.setStencilBufferSize(0);
    return format;
}

void Viewport::initializeGL() {
    renderedFrame_ = {};
    emptyFrameKey_.reset();
    RenderThread* renderThread = &renderThread_.emplace(*context());
    connect(renderThread, &RenderThread::frameRendered, this, &Viewport::handleRenderedFrame);
    connect(renderThread, &RenderThread::cancelled, this, [this] {
        const bool containedModel = !std::exchange(emptyFrameKey_, std::nullopt);
        if (containedModel) recordFullQualityFrame(true);
        // Changes that arrive faster than frames render, such as from a slider drag, count as interaction.
        invalidateFrame(containedModel);
    });
    connect(renderThread, &RenderThread::failed, this, [this](const QString& errorMessage) {
        redrawTimer_.start();
        // Emit only once for consecutive frames that fail with the same message.
        if (std::exchange(lastErrorMessage_, errorMessage) != errorMessage) Q_EMIT failed(errorMessage);
    });
    invalidateFrame(false);
}

void Viewport::resizeGL(int /*width*/, int /*height*/) {
    invalidateFrame(true);
}

glm::ivec2 Viewport::getFramebufferSize() const {
    const QSize scaledSize = size() * devicePixelRatioF();
    return {scaledSize.width(), scaledSize.height()};
}

void Viewport::invalidateFrame(bool isInteractive) {
    isDirty_ = true;
    if (isInteractive) interactionTimer_.start();
    // Deferred to the event loop, to coalesce the multiple changes that one event often causes.
    redrawTimer_.start();
}

void Viewport::processPendingFrame() {
    if (!isDirty_ || !renderThread_) return;
    if (isRendering()) {
        if (!isDraft_ && !preemptionTimer_.isActive()) renderThread_->cancel();
    } else if (!isPaintPending_) {
        const DrawScene& scene = *workspace_.drawSceneBuilder.getDrawScene();
        // A single slow frame may be due to shader compilation or buffer upload, so drafts require two.
        startRender(slowFrameCount_ > 1 && interactionTimer_.isActive() &&
                    (!scene.needsLod() || scene.requirements.needsLodMeshes));
    }
}

void Viewport::startRender(bool isDraft) {
    RenderRequest request = workspace_.makeRenderRequest();
    request.size = lastFrameSize_ = getFramebufferSize();
    request.devicePixelRatio = static_cast<float>(devicePixelRatioF());
    isDirty_ = false;
    // Skip redundant empty frames: opening a model causes many changes that are invisible until it is drawn.
    const auto emptyFrameKey =
        workspace_.drawSceneBuilder.isBuiltForOpenModel()
            ? std::nullopt
            : std::optional(std::pair(request.size, request.viewSettings.useLightBackground));
    if (std::exchange(emptyFrameKey_, emptyFrameKey) == emptyFrameKey && emptyFrameKey) return;
    request.isDraft = isDraft_ = isDraft && !emptyFrameKey;
    if (isDraft_) {
        request.size = vec2(request.size) * draftScale_;
        request.devicePixelRatio *= draftScale_;
    }
    preemptionTimer_.start(kPreemptionTimeoutMs);
    renderThread_->startRender(std::move(request));
}

void Viewport::recordFullQualityFrame(bool isSlow) {
    slowFrameCount_ = isSlow ? slowFrameCount_ + 1 : 0;
    if (isSlow && workspace_.drawSceneBuilder.isBuiltForOpenModel())
        workspace_.drawSceneBuilder.requestLodMeshes();
}

void Viewport::handleRenderedFrame(const RenderedFrame& renderedFrame, double elapsedMs) {
    renderedFrame_ = renderedFrame;
    lastErrorMessage_.clear();
    isPaintPending_ = true;
    update();
    if (isDraft_) draftScale_ = adaptDraftScale(draftScale_, elapsedMs);
    if (!isDraft_) recordFullQualityFrame(!emptyFrameKey_ && elapsedMs > kSlowFrameThresholdMs);

    Q_EMIT framePresented();
}

void Viewport::paintGL() {
    // Moving to a screen with a different device pixel ratio causes no resize event.
    if (lastFrameSize_ != getFramebufferSize()) isDirty_ = true;
    // The next frame renders while Qt composites the window with this one.
    isPaintPending_ = false;
    processPendingFrame();
    if (renderedFrame_.renderbuffer != 0)
        renderedFrame_.blitTo(defaultFramebufferObject(), getFramebufferSize());
}

QImage Viewport::captureImage() {
    if (!renderThread_)
        throw Error(ErrorCode::Graphics, "cannot capture the viewport: OpenGL initialization failed");
    renderThread_->waitForResult();
    if (isDirty_ || isDraft_) {
        startRender(false);
        renderThread_->waitForResult();
    }
    if (!lastErrorMessage_.isEmpty()) throw Error(ErrorCode::Graphics, lastErrorMessage_.toStdString());
    return grabFramebuffer();
}

}  // namespace normalscope
