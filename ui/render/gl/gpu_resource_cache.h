#pragma once

#include "ui/render/environment.h"
#include "ui/render/mipmaps.h"

#include <epoxy/gl.h>

#include <map>

namespace normalscope {

/// Returns whether the current context uses llvmpipe, Mesa's software renderer.
[[nodiscard]] bool isSoftwareRenderer();

/// Caches OpenGL objects for immutable buffers and images: creates them on first use and evicts unused ones.
/// Data is copied, except that llvmpipe reads buffers in place through GL_AMD_pinned_memory.
class GpuResourceCache {
public:
    GpuResourceCache();
    ~GpuResourceCache();
    GpuResourceCache(const GpuResourceCache&) = delete;
    GpuResourceCache& operator=(const GpuResourceCache&) = delete;

    GLuint getBuffer(const Bytes& bytes);
    /// Binds the radiance of `environment` as a 3D texture to the active unit.
    void bindEnvironment(const std::shared_ptr<const Environment>& environment);
    GLuint getTexture(const std::shared_ptr<const MipChain>& mipChain);
    /// Binds the float vertex attribute at `location` to `bytes`, or disables it if `bytes` is empty.
    void bindAttribute(GLuint location, const Bytes& bytes, int componentCount, std::size_t stride = 0,
                       std::size_t offset = 0, GLuint divisor = 0);
    /// Binds `bytes` as a buffer texture at texture unit `kFirstBufferTextureUnit + slot`.
    void bindBufferTexture(int slot, const Bytes& bytes, GLenum format);

    /// Schedules the buffer for `bytes` for deletion. No later draw call may use it.
    void scheduleDeletion(const Bytes& bytes) { pendingDeletions_.emplace_back(bytes.data(), bytes.size()); }
    /// Calls `glFinish`, then deletes the scheduled buffers.
    void finishAndDeleteBuffers();
    /// Waits for OpenGL, then evicts unreferenced textures and the buffers that this frame did not use. If
    /// `isFullQuality` is false (a draft or canceled frame), retains the buffers of the last full-quality
    /// frame.
    void endFrame(bool isFullQuality);

    /// The units before it hold the maps of a material. A GPU uses at most 13 units of the 16 that OpenGL 3.3
    /// guarantees.
    static constexpr int kEnvironmentUnit = 9;
    static constexpr int kFirstBufferTextureUnit = kEnvironmentUnit + 1;

private:
    using BufferKey = std::pair<const char*, std::size_t>;

    struct BufferEntry {
        Bytes bytes;  ///< Retained so that its address, the cache key, is not reused
        GLuint id = 0;
        std::size_t lastUsedFrame = 0;
        bool isUsedByFullQualityFrame = false;
    };

    std::map<BufferKey, BufferEntry> buffers_;
    std::vector<BufferKey> pendingDeletions_;
    std::map<std::shared_ptr<const MipChain>, GLuint> textures_;
    std::array<GLuint, 9> bufferTextures_{};
    std::shared_ptr<const Environment> environment_;
    GLuint environmentTexture_ = 0;
    GLint maxBufferTexelCount_ = 0;
    bool usesPinnedMemory_;
    GLuint vertexArray_ = 0;
    std::size_t frameIndex_ = 0;
};

}  // namespace normalscope
