#pragma once

#include "ui/render/renderer.h"

namespace normalscope {

/// A renderer that owns an OpenGL context and requires no display. Thread-safe.
class HeadlessRenderer {
public:
    /// Initializes the driver asynchronously, because that takes about as long as loading a model.
    /// In a debug context, `render` throws the driver's messages about errors and undefined behavior.
    explicit HeadlessRenderer(bool usesDebugContext = false);
    ~HeadlessRenderer();
    HeadlessRenderer(const HeadlessRenderer&) = delete;
    HeadlessRenderer& operator=(const HeadlessRenderer&) = delete;

    /// Throws `Error` if OpenGL 3.3 is unavailable.
    [[nodiscard]] QImage render(RenderRequest request, FrameStatistics* statistics = nullptr);

private:
    struct Context;
    std::unique_ptr<Context> context_;
};

}  // namespace normalscope
