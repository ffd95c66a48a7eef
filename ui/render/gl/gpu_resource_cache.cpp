#include "ui/render/gl/gpu_resource_cache.h"

#include "core/base/text.h"
#include "ui/render/gl/slices.h"

namespace normalscope {
namespace {

/// Mesa blocks the window's context during a texel upload, so texels are uploaded in slices. `glTexImage2D`
/// would also block it while clearing the texture memory, so storage is allocated with `glTexStorage2D`.
GLuint uploadTexture(std::span<const DecodedImage> levels) {
    constexpr std::size_t kTexelsPerSlice = 1 << 20;
    GLint maxTextureSize = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &maxTextureSize);
    while (std::max(levels[0].width, levels[0].height) > maxTextureSize) levels = levels.subspan(1);
    GLuint id = 0;
    glGenTextures(1, &id);
    glBindTexture(GL_TEXTURE_2D, id);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexStorage2D(GL_TEXTURE_2D, static_cast<int>(levels.size()), GL_RGBA8, levels[0].width,
                   levels[0].height);
    for (GLint level = 0; const DecodedImage& pixels : levels) {
        forEachSlice(pixels.height, kTexelsPerSlice / pixels.width, [&](std::size_t begin, std::size_t end) {
            glTexSubImage2D(GL_TEXTURE_2D, level, 0, static_cast<int>(begin), pixels.width,
                            static_cast<int>(end - begin), GL_RGBA, GL_UNSIGNED_BYTE,
                            &pixels.rgba[begin * pixels.width]);
        });
        ++level;
    }
    return id;
}

}  // namespace

bool isSoftwareRenderer() {
    return std::string_view(reinterpret_cast<const char*>(glGetString(GL_RENDERER))).starts_with("llvmpipe");
}

GpuResourceCache::GpuResourceCache()
    : usesPinnedMemory_(isSoftwareRenderer() && epoxy_has_gl_extension("GL_AMD_pinned_memory")) {
    glGenTextures(static_cast<int>(bufferTextures_.size()), bufferTextures_.data());
    glGenVertexArrays(1, &vertexArray_);
    glGenTextures(1, &environmentTexture_);
    glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &maxBufferTexelCount_);
}

GpuResourceCache::~GpuResourceCache() {
    // Queued commands may still read the pinned memory that is about to be freed.
    glFinish();
    for (const auto& [key, bufferEntry] : buffers_) glDeleteBuffers(1, &bufferEntry.id);
    for (const auto& [mipChain, id] : textures_) glDeleteTextures(1, &id);
    glDeleteTextures(static_cast<int>(bufferTextures_.size()), bufferTextures_.data());
    glDeleteTextures(1, &environmentTexture_);
    glDeleteVertexArrays(1, &vertexArray_);
}

GLuint GpuResourceCache::getBuffer(const Bytes& bytes) {
    BufferEntry& bufferEntry = buffers_[{bytes.data(), bytes.size()}];
    bufferEntry.lastUsedFrame = frameIndex_;
    if (bufferEntry.id == 0) {
        bufferEntry.bytes = bytes;
        glGenBuffers(1, &bufferEntry.id);
        const GLenum target = usesPinnedMemory_ ? GL_EXTERNAL_VIRTUAL_MEMORY_BUFFER_AMD : GL_ARRAY_BUFFER;
        glBindBuffer(target, bufferEntry.id);
        glBufferData(target, std::ssize(bytes), bytes.data(), GL_STATIC_DRAW);
    }
    return bufferEntry.id;
}

GLuint GpuResourceCache::getTexture(const std::shared_ptr<const MipChain>& mipChain) {
    GLuint& id = textures_[mipChain];
    if (id == 0) id = uploadTexture(*mipChain);
    return id;
}

void GpuResourceCache::bindEnvironment(const std::shared_ptr<const Environment>& environment) {
    glBindTexture(GL_TEXTURE_3D, environmentTexture_);
    if (std::exchange(environment_, environment) == environment) return;
    glTexParameteri(GL_TEXTURE_3D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R})
        glTexParameteri(GL_TEXTURE_3D, axis, GL_CLAMP_TO_EDGE);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_RGBA16F, Environment::kSize, Environment::kSize,
                 Environment::kLevelCount, 0, GL_RGBA, GL_HALF_FLOAT, environment->radiance.data());
}

void GpuResourceCache::bindAttribute(GLuint location, const Bytes& bytes, int componentCount,
                                     std::size_t stride, std::size_t offset, GLuint divisor) {
    glBindVertexArray(vertexArray_);
    if (bytes.empty()) {
        glDisableVertexAttribArray(location);
        glVertexAttrib4f(location, 0, 0, 0, 0);
        return;
    }
    glBindBuffer(GL_ARRAY_BUFFER, getBuffer(bytes));
    // OpenGL takes the byte offset as a pointer.
    glVertexAttribPointer(location, componentCount, GL_FLOAT, GL_FALSE, static_cast<int>(stride),
                          reinterpret_cast<const void*>(offset));
    glVertexAttribDivisor(location, divisor);
    glEnableVertexAttribArray(location);
}

void GpuResourceCache::bindBufferTexture(int slot, const Bytes& bytes, GLenum format) {
    // llvmpipe also returns zeros for out-of-range fetches, which matches a disabled attribute.
    static const Bytes kZeros = asBytes(Buffer<vec4>{vec4(0)});
    const std::size_t texelCount = bytes.size() / (format == GL_R32F     ? 4
                                                   : format == GL_RG32F  ? 8
                                                   : format == GL_RGB32F ? 12
                                                                         : 16);
    if (std::cmp_greater(texelCount, maxBufferTexelCount_))
        throwError(ErrorCode::Graphics,
                   "a mesh needs a buffer texture of {} texels, and the driver's limit is {}", texelCount,
                   maxBufferTexelCount_);
    glActiveTexture(GL_TEXTURE0 + kFirstBufferTextureUnit + slot);
    glBindTexture(GL_TEXTURE_BUFFER, bufferTextures_.at(slot));
    glTexBuffer(GL_TEXTURE_BUFFER, format, getBuffer(bytes.empty() ? kZeros : bytes));
}

void GpuResourceCache::finishAndDeleteBuffers() {
    glFinish();
    for (const BufferKey& key : std::exchange(pendingDeletions_, {})) {
        if (const auto entry = buffers_.extract(key)) glDeleteBuffers(1, &entry.mapped().id);
    }
}

void GpuResourceCache::endFrame(bool isFullQuality) {
    for (auto& [key, bufferEntry] : buffers_) {
        if (isFullQuality) bufferEntry.isUsedByFullQualityFrame = bufferEntry.lastUsedFrame == frameIndex_;
        if (bufferEntry.lastUsedFrame != frameIndex_ && !bufferEntry.isUsedByFullQualityFrame)
            pendingDeletions_.push_back(key);
    }
    finishAndDeleteBuffers();
    std::erase_if(textures_, [](const auto& entry) {
        if (entry.first.use_count() != 1) return false;
        glDeleteTextures(1, &entry.second);
        return true;
    });
    ++frameIndex_;
}

}  // namespace normalscope
