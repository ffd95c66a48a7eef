#include "ui/render/gl/render_target.h"

#include "core/base/text.h"

namespace normalscope {

void blitColor(GLuint sourceFramebuffer, glm::ivec2 sourceSize, GLuint destinationFramebuffer,
               glm::ivec2 destinationSize) {
    glDisable(GL_SCISSOR_TEST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, sourceFramebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, destinationFramebuffer);
    glBlitFramebuffer(0, 0, sourceSize.x, sourceSize.y, 0, 0, destinationSize.x, destinationSize.y,
                      GL_COLOR_BUFFER_BIT, sourceSize == destinationSize ? GL_NEAREST : GL_LINEAR);
}

RenderTarget::RenderTarget() {
    glGenFramebuffers(1, &framebuffer_);
    glGenRenderbuffers(static_cast<int>(renderbuffers_.size()), renderbuffers_.data());
}

RenderTarget::~RenderTarget() {
    glDeleteFramebuffers(1, &framebuffer_);
    glDeleteRenderbuffers(static_cast<int>(renderbuffers_.size()), renderbuffers_.data());
}

void RenderTarget::resize(glm::ivec2 size, int sampleCount) {
    if (size == size_ && sampleCount == sampleCount_) return;
    GLint maxSize = 0;
    glGetIntegerv(GL_MAX_RENDERBUFFER_SIZE, &maxSize);
    if (std::max(size.x, size.y) > maxSize)
        throwError(ErrorCode::Graphics, "an image of {} × {} pixels exceeds the driver's limit of {}", size.x,
                   size.y, maxSize);
    size_ = {0, 0};
    sampleCount_ = sampleCount;
    bind();
    const auto attachRenderbuffer = [&](GLuint renderbuffer, GLenum format, GLenum attachment) {
        glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, sampleCount, format, size.x, size.y);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
    };
    attachRenderbuffer(renderbuffers_[0], GL_RGBA8, GL_COLOR_ATTACHMENT0);
    attachRenderbuffer(renderbuffers_[1], GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        throwError(ErrorCode::Graphics, "cannot allocate a framebuffer of {} × {} pixels", size.x, size.y);
    }
    size_ = size;
}

void RenderTarget::bind() const {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    glViewport(0, 0, size_.x, size_.y);
}

}  // namespace normalscope
