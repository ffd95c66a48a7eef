#pragma once

#include "ui/render/gl/surface_renderer.h"

namespace normalscope {

/// Draws dense geometry on a software renderer: `SampleRasterizer` resolves the visibility of small
/// triangles, and the ordinary surface shader shades the samples. Lives for one frame.
class VisibilityPass {
public:
    struct Callbacks {
        /// Draws the triangles that are left to OpenGL's rasterizer.
        std::function<void(const DrawBatch&)> drawTriangles;
        /// Called after each slice of work, with the number of primitives submitted. May throw.
        std::function<void(std::size_t)> onSliceSubmitted;
    };

    /// Whether the frame has enough triangles to amortize the cost of the pass.
    [[nodiscard]] static bool exceedsTriangleThreshold(const RenderRequest& request);

    VisibilityPass(const RenderRequest& request, SurfaceRenderer& surfaceRenderer,
                   GpuResourceCache& resourceCache, Callbacks callbacks);

    /// Draws an opaque triangle batch. Returns false, and draws nothing, if it is deformed or alpha-tested.
    bool tryDraw(const DrawBatch& batch);
    [[nodiscard]] std::size_t getTileCount() const { return tileCount_; }

private:
    dmat4 projectionMatrix_;
    SurfaceRenderer& surfaceRenderer_;
    GpuResourceCache& resourceCache_;
    Callbacks callbacks_;
    SampleRasterizer rasterizer_;
    std::size_t tileCount_ = 0;
};

}  // namespace normalscope
