#pragma once

#include "core/base/task.h"
#include "ui/render/gl/gpu_resource_cache.h"
#include "ui/render/gl/shader_program.h"
#include "ui/render/overlay.h"

namespace normalscope {

/// Draws arrows, the grid and highlights.
class OverlayPass {
public:
    explicit OverlayPass(GpuResourceCache& resourceCache) : resourceCache_(resourceCache) {}

    void draw(const RenderRequest& request, OverlayGeometry overlay, const Task& task);

private:
    void bindPipeline(ShaderProgram& program, const RenderRequest& request, GLenum depthFunction);
    void drawLines(const RenderRequest& request, const Buffer<OverlayLine>& lines, GLenum depthFunction);
    void drawFills(const RenderRequest& request, const Buffer<OverlayVertex>& vertices);

    GpuResourceCache& resourceCache_;
    std::optional<ShaderProgram> lineProgram_;
    std::optional<ShaderProgram> fillProgram_;
};

}  // namespace normalscope
