#pragma once

#include "core/base/task.h"
#include "ui/render/render_request.h"

#include <QImage>

namespace normalscope {

/// Statistics collected while rendering a frame.
struct FrameStatistics {
    static constexpr std::size_t kHistogramBinCount = 32;

    bool isDecimated = false;  ///< Some arrows in the view frustum were omitted
                               /// The vertex count in each bin of the heat map range.
    std::array<std::size_t, kHistogramBinCount> histogram{};
    float maxDeviation = 0;
    std::size_t visibilityTileCount = 0;  ///< Tiles that `SampleRasterizer` produced
};

/// A completed frame. Any context in the renderer's share group can display it.
struct RenderedFrame {
    unsigned renderbuffer = 0;
    glm::ivec2 size{0};
    FrameStatistics statistics;

    /// Scales the frame to `framebufferSize`. Blocks until the blit has completed.
    void blitTo(unsigned framebuffer, glm::ivec2 framebufferSize) const;
};

/// Renders with OpenGL 3.3. Every call requires the context that was current at construction.
class Renderer {
public:
    /// Throws `Error` if the context does not support OpenGL 3.3 and ARB_texture_storage.
    Renderer();
    ~Renderer();
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;

    /// Double-buffered: the previous frame stays valid and can be displayed meanwhile. Older frames are
    /// overwritten.
    RenderedFrame render(RenderRequest request, const Task& task);

    /// Reads back the last rendered frame.
    [[nodiscard]] QImage readImage() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace normalscope
