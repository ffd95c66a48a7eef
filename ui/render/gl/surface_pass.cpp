#include "ui/render/gl/surface_pass.h"

#include "core/base/parallel.h"
#include "ui/render/gl/slices.h"

#include <ranges>

namespace normalscope {
namespace {

// Each slice takes about 20 ms on a software renderer.
constexpr std::size_t kIndicesPerSlice = 48'000;

enum class DrawOrder : std::uint8_t { SceneOrder, FrontToBack, BackToFront };

std::vector<const DrawInstance*> sortDrawInstances(std::span<const DrawInstance> drawInstances,
                                                   DrawOrder order) {
    std::vector<std::pair<double, const DrawInstance*>> keyedInstances;
    for (const DrawInstance& drawInstance : drawInstances) {
        const double viewZ =
            transformPoint(drawInstance.modelViewMatrix, drawInstance.drawMesh->bounds.getCenter()).z;
        keyedInstances.emplace_back(order == DrawOrder::FrontToBack ? -viewZ : viewZ, &drawInstance);
    }
    if (order != DrawOrder::SceneOrder) std::ranges::sort(keyedInstances);
    return keyedInstances | std::views::values | std::ranges::to<std::vector>();
}

}  // namespace

std::size_t SurfacePass::draw(const RenderRequest& request, std::span<const DrawInstance> drawInstances,
                              const Task& task) {
    request_ = &request;
    task_ = &task;
    surfaceRenderer_.beginFrame(request);
    partitionCache_.evictUnusedEntries();
    (request.viewSettings.section.isEnabled ? glEnable : glDisable)(GL_CLIP_DISTANCE0);
    std::unique_ptr<VisibilityPass> visibilityPass;
    if (isSoftwareRenderer_ && VisibilityPass::exceedsTriangleThreshold(request)) {
        visibilityPass = std::make_unique<VisibilityPass>(
            request, surfaceRenderer_, resourceCache_,
            VisibilityPass::Callbacks{
                [this](const DrawBatch& batch) { drawSides(batch, false); },
                [this](std::size_t primitiveCount) { throttleSubmission(primitiveCount); }});
    }
    // Front-to-back order lets the rasterizer reject occluded samples before OpenGL shades them.
    for (const DrawInstance* drawInstance :
         sortDrawInstances(drawInstances, visibilityPass ? DrawOrder::FrontToBack : DrawOrder::SceneOrder))
        drawFaces(*drawInstance, false, visibilityPass.get());
    for (const DrawInstance& drawInstance : drawInstances) drawLinesAndPoints(drawInstance);
    for (const DrawInstance* drawInstance : sortDrawInstances(drawInstances, DrawOrder::BackToFront))
        drawFaces(*drawInstance, true, nullptr);
    return visibilityPass ? visibilityPass->getTileCount() : 0;
}

void SurfacePass::drawFaces(const DrawInstance& drawInstance, bool isTranslucentPass,
                            VisibilityPass* visibilityPass) {
    const DrawMesh& drawMesh = *drawInstance.drawMesh;
    const Scene& scene = *request_->drawScene->scene;
    const std::vector<TrianglePartition> partitions = partitionCache_.getPartitions(
        drawMesh, request_->isDraft && drawMesh.lodMesh, drawInstance.markedFaces);
    for (const auto& [submesh, partition] : std::views::zip(drawMesh.mesh.submeshes, partitions)) {
        const Material& material = scene.getMaterial(submesh.material);
        if (isTranslucentPass != surfaceRenderer_.isTranslucent(material) ||
            request_->hiddenSubmeshes.contains(
                {drawInstance.instance.mesh, &submesh - drawMesh.mesh.submeshes.data()}))
            continue;
        for (const bool isMarked : {false, true}) {
            const DrawBatch batch{
                .drawInstance = &drawInstance,
                .material = &material,
                .primitiveType = GL_TRIANGLES,
                .indices = isMarked ? partition.markedIndices : partition.unmarkedIndices,
                .backFaceStyle = getBackFaceStyle(request_->viewSettings, scene, material, isMarked)};
            if (batch.indices.empty() || (visibilityPass != nullptr && visibilityPass->tryDraw(batch)))
                continue;
            if (!isTranslucentPass && request_->isDraft && request_->drawScene->needsLod() &&
                batch.backFaceStyle != BackFaceStyle::Culled) {
                drawSlices(batch);
            } else {
                drawSides(batch, isTranslucentPass);
            }
        }
    }
}

void SurfacePass::drawLinesAndPoints(const DrawInstance& drawInstance) {
    const DrawMesh& drawMesh = *drawInstance.drawMesh;
    const Material& material = request_->drawScene->scene->getMaterial(drawMesh.mesh.submeshes[0].material);
    const vec4 foregroundColor(vec3(request_->viewSettings.useLightBackground ? 0.15F : 0.85F), 1);
    const bool hasNormals = drawMesh.mesh.isPointCloud() && !drawMesh.arrays.normals.empty();
    constexpr std::size_t kMaxDraftPointCount = 300'000;
    const std::size_t maxPointCount = request_->isDraft ? kMaxDraftPointCount : drawMesh.mesh.points.size();
    Buffer<Index> pointIndices = drawMesh.mesh.points;
    if (pointIndices.size() > maxPointCount) {
        pointIndices = generateArray(maxPointCount, [&](Index i) {
            return drawMesh.mesh.points[i * drawMesh.mesh.points.size() / maxPointCount];
        });
    }
    drawSlices({&drawInstance, &material, GL_LINES, drawMesh.mesh.lines, GL_NONE, foregroundColor});
    drawSlices({&drawInstance, &material, GL_POINTS, pointIndices, GL_NONE,
                hasNormals ? std::nullopt : std::optional(foregroundColor)});
    if (request_->viewSettings.showWireframe && !(request_->isDraft && drawMesh.lodMesh)) {
        const Mesh& mesh = drawMesh.mesh;
        for (Index s = 0; s < mesh.submeshes.size() && !drawMesh.wireframeIndices.empty(); ++s) {
            if (request_->hiddenSubmeshes.contains({drawInstance.instance.mesh, s})) continue;
            const std::size_t firstCorner = mesh.getFirstCorner(mesh.submeshes[s].firstFace);
            drawSlices({&drawInstance, &material, GL_LINES,
                        drawMesh.wireframeIndices.getSlice(
                            2 * firstCorner, 2 * (mesh.getFirstCorner(mesh.getSubmeshEnd(s)) - firstCorner)),
                        GL_NONE, vec4(0.04F, 0.05F, 0.07F, 0.5F)});
        }
    }
}

void SurfacePass::drawSlices(const DrawBatch& batch) {
    forEachSlice(batch.indices, kIndicesPerSlice, [&](const Buffer<Index>& slice) {
        surfaceRenderer_.draw(batch.copyWithIndices(slice));
        throttleSubmission(slice.size() / 3);
    });
}

void SurfacePass::drawSides(DrawBatch batch, bool isTranslucentPass) {
    // Translucent surfaces need back faces first. Opaque ones draw them last, when most fail the depth test.
    for (const GLenum cullFace :
         isTranslucentPass ? std::array{GL_FRONT, GL_BACK} : std::array{GL_BACK, GL_FRONT}) {
        if (cullFace == GL_FRONT && batch.backFaceStyle == BackFaceStyle::Culled) continue;
        batch.cullFace = cullFace;
        drawSlices(batch);
    }
}

void SurfacePass::throttleSubmission(std::size_t primitiveCount) {
    task_->throwIfCancelled();
    // The software renderer defers queued work, which retains memory and delays the window's context.
    constexpr std::size_t kMaxQueuedPrimitiveCount = 3000;
    queuedPrimitiveCount_ += primitiveCount;
    if (!isSoftwareRenderer_ || request_->isDraft || queuedPrimitiveCount_ < kMaxQueuedPrimitiveCount) return;
    resourceCache_.finishAndDeleteBuffers();
    queuedPrimitiveCount_ = 0;
}

}  // namespace normalscope
