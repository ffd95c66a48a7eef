#include "ui/render/headless.h"

#include <epoxy/egl.h>
#include <epoxy/gl.h>

#include <future>
#include <mutex>

namespace normalscope {

struct HeadlessRenderer::Context {
    EGLDisplay display = EGL_NO_DISPLAY;
    EGLContext context = EGL_NO_CONTEXT;
    std::unique_ptr<Renderer> renderer;
    std::mutex mutex;

    bool isDebug = false;
    mutable std::string debugMessages;
    std::shared_future<void> initialization;

    void collectDebugMessages() const {
        const auto appendMessage = [](GLenum /*source*/, GLenum type, GLuint /*id*/, GLenum /*severity*/,
                                      GLsizei /*length*/, const GLchar* message, const void* owner) {
            if (type != GL_DEBUG_TYPE_PERFORMANCE && type != GL_DEBUG_TYPE_OTHER)
                static_cast<const Context*>(owner)->debugMessages += std::string(message) + '\n';
        };
        glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
        glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, nullptr, GL_TRUE);
        glDebugMessageCallback(appendMessage, this);
    }

    bool tryCreateContext(EGLenum platform, void* device) {
        const std::array<EGLint, 9> attributes{EGL_CONTEXT_OPENGL_DEBUG,
                                               isDebug ? EGL_TRUE : EGL_FALSE,
                                               EGL_CONTEXT_MAJOR_VERSION,
                                               3,
                                               EGL_CONTEXT_MINOR_VERSION,
                                               3,
                                               EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                               EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                               EGL_NONE};
        display = eglGetPlatformDisplayEXT(platform, device, nullptr);
        if (display == EGL_NO_DISPLAY || eglInitialize(display, nullptr, nullptr) == 0 ||
            eglBindAPI(EGL_OPENGL_API) == 0) {
            return false;
        }
        context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
        return context != EGL_NO_CONTEXT;
    }

    void initializeEgl() {
        const auto hasExtension = [](const char* extension) {
            return epoxy_has_egl() && epoxy_has_egl_extension(EGL_NO_DISPLAY, extension);
        };
        if (hasExtension("EGL_MESA_platform_surfaceless") &&
            tryCreateContext(EGL_PLATFORM_SURFACELESS_MESA, nullptr))
            return;
        // Non-Mesa drivers use the device platform.
        EGLDeviceEXT device = nullptr;
        EGLint deviceCount = 0;
        if (hasExtension("EGL_EXT_platform_device") && eglQueryDevicesEXT(1, &device, &deviceCount) != 0 &&
            deviceCount > 0 && tryCreateContext(EGL_PLATFORM_DEVICE_EXT, device)) {
            return;
        }
        throw Error(
            ErrorCode::Graphics,
            "rendering requires OpenGL 3.3 through EGL; install a graphics driver, or libegl-mesa0 and "
            "libgl1-mesa-dri for software rendering");
    }

    /// Makes the context current on this thread until the returned guard is destroyed.
    [[nodiscard]] std::shared_ptr<void> makeCurrent() const {
        eglBindAPI(EGL_OPENGL_API);
        eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
        return {nullptr,
                [this](void*) { eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT); }};
    }
};

HeadlessRenderer::HeadlessRenderer(bool usesDebugContext) : context_(std::make_unique<Context>()) {
    context_->isDebug = usesDebugContext;
    context_->initialization = std::async(std::launch::async, [this] {
        context_->initializeEgl();
        const auto contextGuard = context_->makeCurrent();
        if (context_->isDebug) context_->collectDebugMessages();
        context_->renderer = std::make_unique<Renderer>();
    });
}

HeadlessRenderer::~HeadlessRenderer() {
    context_->initialization.wait();
    if (context_->context == EGL_NO_CONTEXT) return;
    const auto contextGuard = context_->makeCurrent();
    context_->renderer.reset();
    eglDestroyContext(context_->display, context_->context);
}

QImage HeadlessRenderer::render(RenderRequest request, FrameStatistics* statistics) {
    const std::lock_guard lock(context_->mutex);

    context_->initialization.get();
    const auto contextGuard = context_->makeCurrent();
    const RenderedFrame frame = context_->renderer->render(std::move(request), Task());
    if (statistics != nullptr) *statistics = frame.statistics;
    QImage image = context_->renderer->readImage();
    if (!context_->debugMessages.empty())
        throw Error(ErrorCode::Graphics, std::exchange(context_->debugMessages, {}));
    return image;
}

}  // namespace normalscope
