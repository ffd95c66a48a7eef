#pragma once

#include "core/base/math.h"

#include <epoxy/gl.h>

#include <array>

namespace normalscope {

/// Blits the color attachment, scaling from `sourceSize` to `destinationSize`.
void blitColor(GLuint sourceFramebuffer, glm::ivec2 sourceSize, GLuint destinationFramebuffer,
               glm::ivec2 destinationSize);

/// A framebuffer with color and depth attachments.
class RenderTarget {
public:
    RenderTarget();
    ~RenderTarget();
    RenderTarget(const RenderTarget&) = delete;
    RenderTarget& operator=(const RenderTarget&) = delete;

    /// Throws `Error` if the driver cannot allocate a framebuffer of `size`.
    void resize(glm::ivec2 size, int sampleCount);
    [[nodiscard]] glm::ivec2 size() const { return size_; }
    void bind() const;
    [[nodiscard]] GLuint getColorRenderbuffer() const { return renderbuffers_[0]; }
    void blitTo(const RenderTarget& destination) const {
        blitColor(framebuffer_, size_, destination.framebuffer_, destination.size_);
    }

private:
    GLuint framebuffer_ = 0;
    std::array<GLuint, 2> renderbuffers_{};
    glm::ivec2 size_{0};
    int sampleCount_ = 0;
};

}  // namespace normalscope
