#include "ui/render/renderer.h"

#include "core/base/text.h"
#include "ui/render/colors.h"
#include "ui/render/gl/overlay_pass.h"
#include "ui/render/gl/render_target.h"
#include "ui/render/gl/surface_pass.h"

namespace normalscope {
namespace {

void accumulateDeviationStatistics(std::span<const DrawInstance> drawInstances, float deviationRange,
                                   FrameStatistics& statistics) {
    for (const DrawInstance& drawInstance : drawInstances) {
        for (const float degrees : drawInstance.deviationAngles) {
            ++statistics.histogram.at(std::min(
                FrameStatistics::kHistogramBinCount - 1,
                static_cast<std::size_t>(degrees / deviationRange * FrameStatistics::kHistogramBinCount)));
            statistics.maxDeviation = std::max(statistics.maxDeviation, degrees);
        }
    }
}

void clearFramebuffer(const vec3& backgroundColor) {
    glDisable(GL_SCISSOR_TEST);
    glClearColor(backgroundColor.r, backgroundColor.g, backgroundColor.b, 1);
    glDepthMask(GL_TRUE);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

}  // namespace

void RenderedFrame::blitTo(unsigned framebuffer, glm::ivec2 framebufferSize) const {
    // Contexts share renderbuffers, but not framebuffers.
    GLuint sourceFramebuffer = 0;
    glGenFramebuffers(1, &sourceFramebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, sourceFramebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    blitColor(sourceFramebuffer, size, framebuffer, framebufferSize);
    glDeleteFramebuffers(1, &sourceFramebuffer);
    glFinish();
}

struct Renderer::State {
    GpuResourceCache resourceCache;
    SurfacePass surfacePass{resourceCache};
    OverlayPass overlayPass{resourceCache};
    RenderTarget multisampleTarget;
    std::array<RenderTarget, 2> outputTargets;
    std::size_t frontTargetIndex = 0;  ///< Index of the last completed frame in `outputTargets`

    /// Draws into the pixel columns [`columnRange.x`, `columnRange.y`).
    FrameStatistics drawPane(const RenderRequest& request, glm::ivec2 columnRange, const Task& task) {
        glScissor(columnRange.x, 0, columnRange.y - columnRange.x, request.size.y);
        if (request.drawScene->attachment) {
            const RenderRequest attachmentRequest = request.copyForScene(request.drawScene->attachment);
            surfacePass.draw(attachmentRequest, buildDrawInstances(attachmentRequest), task);
        }
        const std::vector<DrawInstance> drawInstances = buildDrawInstances(request);
        const std::size_t visibilityTileCount = surfacePass.draw(request, drawInstances, task);
        OverlayGeometry overlay = buildOverlay(request, drawInstances, request.overlayState);
        FrameStatistics statistics{.isDecimated = overlay.isDecimated,
                                   .visibilityTileCount = visibilityTileCount};
        overlayPass.draw(request, std::move(overlay), task);
        if (request.viewSettings.shadingMode == ShadingMode::Deviation)
            accumulateDeviationStatistics(drawInstances, request.viewSettings.deviationRange, statistics);
        return statistics;
    }

    FrameStatistics drawPanes(const RenderRequest& request, const Task& task) {
        const DrawScene& drawScene = *request.drawScene;
        const int splitColumn =
            request.viewSettings.isSplit() && drawScene.comparison
                ? static_cast<int>(request.viewSettings.splitPosition * static_cast<float>(request.size.x))
                : 0;
        const bool isOriginalDecimated =
            splitColumn > 0 &&
            drawPane(request.copyForScene(drawScene.comparison), {0, splitColumn}, task).isDecimated;
        FrameStatistics statistics = drawPane(request, {splitColumn, request.size.x}, task);
        statistics.isDecimated |= isOriginalDecimated;
        return statistics;
    }
};

Renderer::Renderer() {
    constexpr int kMinGlVersion = 33;
    if (!epoxy_is_desktop_gl() || epoxy_gl_version() < kMinGlVersion ||
        !epoxy_has_gl_extension("GL_ARB_texture_storage")) {
        throwError(ErrorCode::Graphics,
                   "OpenGL 3.3 with ARB_texture_storage is required (driver version: {})",
                   reinterpret_cast<const char*>(glGetString(GL_VERSION)));
    }
    state_ = std::make_unique<State>();
}

Renderer::~Renderer() = default;

RenderedFrame Renderer::render(RenderRequest request, const Task& task) {
    task.throwIfCancelled();
    State& state = *state_;
    request.depthBounds = request.drawScene->bounds;
    for (const auto& other : {request.drawScene->comparison, request.drawScene->attachment}) {
        if (other) request.depthBounds += other->bounds;
    }
    if (request.animationTime.clip != kInvalidIndex) request.depthBounds += request.computeVisibleBounds();

    RenderTarget& outputTarget = state.outputTargets.at(1 - state.frontTargetIndex);
    outputTarget.resize(request.size, 0);
    if (!request.isDraft) state.multisampleTarget.resize(request.size, SampleRasterizer::kSamplesPerPixel);
    (request.isDraft ? outputTarget : state.multisampleTarget).bind();
    clearFramebuffer(request.viewSettings.useLightBackground ? colors::kLightBackground
                                                             : colors::kDarkBackground);
    glEnable(GL_SCISSOR_TEST);
    glEnable(GL_DEPTH_TEST);

    FrameStatistics statistics;
    try {
        statistics = state.drawPanes(request, task);
    } catch (const CancelledError&) {
        state.resourceCache.endFrame(false);
        throw;
    }
    if (!request.isDraft) state.multisampleTarget.blitTo(outputTarget);
    state.resourceCache.endFrame(!request.isDraft);
    if (const GLenum error = glGetError(); error != GL_NO_ERROR) {
        throwError(ErrorCode::Graphics, "OpenGL reported error {:#06x}{}", error,
                   error == GL_OUT_OF_MEMORY ? " (out of memory)" : "");
    }
    state.frontTargetIndex = 1 - state.frontTargetIndex;
    return {outputTarget.getColorRenderbuffer(), request.size, statistics};
}

QImage Renderer::readImage() const {
    const RenderTarget& outputTarget = state_->outputTargets.at(state_->frontTargetIndex);
    const glm::ivec2 size = outputTarget.size();
    QImage image(size.x, size.y, QImage::Format_RGBX8888);
    if (image.isNull()) throw std::bad_alloc();
    outputTarget.bind();
    glReadPixels(0, 0, size.x, size.y, GL_RGBA, GL_UNSIGNED_BYTE, image.bits());
    return std::move(image).mirrored();
}

}  // namespace normalscope
