#include "ui/render/gl/visibility_pass.h"

#include "ui/render/gl/slices.h"

namespace normalscope {
namespace {

std::array<vec2, SampleRasterizer::kSamplesPerPixel> querySamplePositions() {
    std::array<vec2, SampleRasterizer::kSamplesPerPixel> positions{};
    for (GLuint i = 0; i < positions.size(); ++i)
        glGetMultisamplefv(GL_SAMPLE_POSITION, i, &positions.at(i).x);
    return positions;
}

}  // namespace

bool VisibilityPass::exceedsTriangleThreshold(const RenderRequest& request) {
    constexpr std::size_t kMinTriangleCount = 75'000;
    const std::size_t pixelCount = std::size_t(request.size.x) * request.size.y;
    // This pass shades each sample instead of each pixel, which costs more with PBR.
    const std::size_t shadingCost = request.viewSettings.shadingMode == ShadingMode::Pbr ? 4 : 1;
    return !request.isDraft && !request.viewSettings.section.isEnabled &&
           request.drawScene->triangleCount > kMinTriangleCount + shadingCost * pixelCount / 10;
}

VisibilityPass::VisibilityPass(const RenderRequest& request, SurfaceRenderer& surfaceRenderer,
                               GpuResourceCache& resourceCache, Callbacks callbacks)
    : projectionMatrix_(request.getProjectionMatrix()),
      surfaceRenderer_(surfaceRenderer),
      resourceCache_(resourceCache),
      callbacks_(std::move(callbacks)),
      rasterizer_(request.size, querySamplePositions()) {}

bool VisibilityPass::tryDraw(const DrawBatch& batch) {
    // Each slice takes about 20 ms.
    constexpr std::size_t kTrianglesPerSlice = 1 << 17;
    constexpr std::size_t kTilesPerSlice = 6000;
    const DrawInstance& drawInstance = *batch.drawInstance;
    if (drawInstance.instance.isDeformed() || batch.material->alphaCutoff != 0) return false;

    const SampleRasterizer::TriangleBatch triangles{drawInstance.drawMesh->arrays.positions,
                                                    batch.indices,
                                                    drawInstance.modelViewMatrix,
                                                    projectionMatrix_,
                                                    hasNegativeDeterminant(drawInstance.modelViewMatrix),
                                                    batch.backFaceStyle == BackFaceStyle::Culled};
    forEachSlice(batch.indices.size() / 3, kTrianglesPerSlice, [&](std::size_t begin, std::size_t end) {
        callbacks_.drawTriangles(
            batch.copyWithIndices(rasterizer_.rasterizeTriangles(triangles, begin, end)));
        callbacks_.onSliceSubmitted(0);
    });
    const glm::ivec2 tileCounts = rasterizer_.getTileCounts();
    const std::size_t rowsPerSlice =
        batch.indices.size() < kTilesPerSlice ? tileCounts.y : 1 + kTilesPerSlice / tileCounts.x;
    forEachSlice(tileCounts.y, rowsPerSlice, [&](std::size_t begin, std::size_t end) {
        const SampleRasterizer::TileBatch tiles = rasterizer_.extractTiles(batch.indices, begin, end);
        if (tiles.centers.empty()) return;
        surfaceRenderer_.draw(batch, tiles, rasterizer_.getPaddedSize());
        resourceCache_.scheduleDeletion(asBytes(tiles.centers));
        resourceCache_.scheduleDeletion(asBytes(tiles.hits));
        tileCount_ += tiles.centers.size();
        callbacks_.onSliceSubmitted(tiles.centers.size());
    });
    return true;
}

}  // namespace normalscope
