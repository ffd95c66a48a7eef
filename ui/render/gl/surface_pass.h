#pragma once

#include "core/base/task.h"
#include "ui/render/gl/visibility_pass.h"
#include "ui/render/triangle_partition.h"

namespace normalscope {

/// Draws opaque faces, lines, points, wireframes and translucent faces. Checks for cancellation between
/// slices.
class SurfacePass {
public:
    explicit SurfacePass(GpuResourceCache& resourceCache)
        : resourceCache_(resourceCache), surfaceRenderer_(resourceCache) {}

    /// Returns the number of tiles drawn through `VisibilityPass`.
    std::size_t draw(const RenderRequest& request, std::span<const DrawInstance> drawInstances,
                     const Task& task);

private:
    void drawFaces(const DrawInstance& drawInstance, bool isTranslucentPass, VisibilityPass* visibilityPass);
    void drawLinesAndPoints(const DrawInstance& drawInstance);
    void drawSlices(const DrawBatch& batch);
    /// Draws front faces and, unless they are culled, back faces in a separate draw call.
    void drawSides(DrawBatch batch, bool isTranslucentPass);

    /// Adds `primitiveCount` submitted primitives or tiles to the queued count, and waits for OpenGL at a
    /// threshold.
    void throttleSubmission(std::size_t primitiveCount);

    GpuResourceCache& resourceCache_;
    SurfaceRenderer surfaceRenderer_;
    TrianglePartitionCache partitionCache_;
    bool isSoftwareRenderer_ = isSoftwareRenderer();
    const RenderRequest* request_ = nullptr;
    const Task* task_ = nullptr;
    std::size_t queuedPrimitiveCount_ = 0;
};

}  // namespace normalscope
