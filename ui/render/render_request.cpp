#include "ui/render/render_request.h"

#include "core/base/parallel.h"
#include "core/geometry/measure.h"
#include "core/normals/compute.h"

namespace normalscope {
namespace {

void applyPose(DrawInstance& drawInstance, const RenderRequest& request) {
    const DrawMesh& drawMesh = *drawInstance.drawMesh;
    const ViewSettings& viewSettings = request.viewSettings;
    const bool usesLiveNormals = viewSettings.useLiveNormals && drawMesh.liveNormals;
    const bool showsHeatMap = viewSettings.shadingMode == ShadingMode::Deviation;
    const bool hasOverlay = viewSettings.arrowStyle.kind != ArrowKind::None ||
                            viewSettings.showSpecialEdges || viewSettings.showUvSeams ||
                            request.overlayState.probe || !request.overlayState.elements.meshes.empty() ||
                            !request.overlayState.highlightedFindings.empty();
    if (!usesLiveNormals && !(drawInstance.instance.isDeformed() && (showsHeatMap || hasOverlay))) return;

    Mesh posedMesh = deformMesh(drawMesh.mesh, drawInstance.instance);
    if (usesLiveNormals) {
        const IndexedAttribute<vec3> recomputedNormals =
            drawMesh.liveNormals->computeNormals(posedMesh.positions);
        if (showsHeatMap)
            drawInstance.deviationAngles =
                drawMesh.computeDeviationAngles(posedMesh.normals, recomputedNormals);
        drawInstance.liveNormals = drawMesh.arrays.vertexSplit.toPerVertex(recomputedNormals);
        posedMesh.normals = recomputedNormals;
    } else if (showsHeatMap && !drawMesh.referenceMesh.normals.empty()) {
        drawInstance.deviationAngles = drawMesh.computeDeviationAngles(
            posedMesh.normals, deformMesh(drawMesh.referenceMesh, drawInstance.instance).normals);
    }
    drawInstance.deformedMesh = std::make_shared<const Mesh>(std::move(posedMesh));
}

/// Draw calls dominate the frame time with many instances, so a draft frame draws only the largest.
void retainLargestInstances(std::vector<MeshInstance>& instances, const std::vector<DrawMesh>& meshes) {
    constexpr std::size_t kMaxDraftInstanceCount = 1500;
    if (instances.size() <= kMaxDraftInstanceCount) return;
    Array<std::pair<double, Index>> sizes = generateArray(instances.size(), [&](Index i) {
        return std::pair(
            meshes[instances[i].mesh].bounds.getDiagonalLength() * glm::length(instances[i].matrix[0]), i);
    });
    std::ranges::nth_element(sizes, sizes.begin() + kMaxDraftInstanceCount, std::greater(),
                             &std::pair<double, Index>::first);
    std::vector<MeshInstance> largestInstances;
    for (const auto& [size, i] : std::span(sizes).first(kMaxDraftInstanceCount))
        largestInstances.push_back(std::move(instances[i]));
    instances = std::move(largestInstances);
}

}  // namespace

std::vector<MeshInstance> RenderRequest::getVisibleInstances() const {
    std::vector<MeshInstance> instances = animationTime.clip == kInvalidIndex
                                              ? drawScene->instances
                                              : evaluateInstances(*drawScene->scene, animationTime);
    std::erase_if(instances, [&](const MeshInstance& instance) {
        return instance.node < hiddenNodes.size() && hiddenNodes[instance.node];
    });
    return instances;
}

Bounds RenderRequest::computeVisibleBounds() const {
    Bounds bounds;
    for (const MeshInstance& instance : getVisibleInstances())
        bounds += computeInstanceBounds(*drawScene, instance);
    return bounds;
}

Camera RenderRequest::computeFittedCamera(double aspectRatio, bool preferSelection) const {
    std::vector<MeshInstance> instances = getVisibleInstances();
    const auto isInstanceSelected = [&](const MeshInstance& instance) {
        return overlayState.isNodeSelected(instance.node);
    };
    if (preferSelection && std::ranges::any_of(instances, isInstanceSelected)) {
        std::erase_if(instances, std::not_fn(isInstanceSelected));
    }
    constexpr std::size_t kMaxExactFitTriangleCount = 120'000;
    const dmat4 viewRotation = glm::transpose(camera.getOrientation());
    Bounds viewAlignedBounds;
    for (const MeshInstance& instance : instances) {
        // Transforming every vertex gives the tightest fit; large scenes use bounding boxes for speed.
        if (drawScene->triangleCount > kMaxExactFitTriangleCount) {
            viewAlignedBounds += computeInstanceBounds(*drawScene, instance).getTransformed(viewRotation);
            continue;
        }
        Mesh posedMesh = drawScene->meshes[instance.mesh].mesh;
        posedMesh.positions = deformPositions(posedMesh, instance);
        viewAlignedBounds += computeBounds(posedMesh, viewRotation * instance.matrix);
    }
    Camera fittedCamera = camera;
    fittedCamera.fitViewAlignedBounds(viewAlignedBounds, aspectRatio);
    return fittedCamera;
}

RenderRequest RenderRequest::copyForScene(std::shared_ptr<const DrawScene> otherScene) const {
    RenderRequest request = *this;
    request.inheritedVisibleSpace = getVisibleSpace();
    request.overlayState = {};
    request.faceMarks = originalFaceMarks;
    if (otherScene->originalScene != drawScene->originalScene) {
        request.hiddenNodes.clear();
        request.hiddenSubmeshes.clear();
        request.faceMarks = {};
        request.animationTime = findMatchingTime(*drawScene->scene, animationTime, *otherScene->scene);
    }
    request.drawScene = std::move(otherScene);
    return request;
}

HalfSpace RenderRequest::getVisibleSpace() const {
    const SectionPlane& section = viewSettings.section;
    if (inheritedVisibleSpace || !section.isEnabled || drawScene->bounds.empty())
        return inheritedVisibleSpace.value_or(HalfSpace());
    const double coordinate =
        glm::mix(drawScene->bounds.min, drawScene->bounds.max, section.position)[section.axis];
    return {dvec4(-dmat3(1)[section.axis], coordinate) * (section.isFlipped ? -1.0 : 1.0)};
}

vec4 RenderRequest::getViewSpaceSectionPlane() const {
    return getVisibleSpace().coefficients * glm::inverse(camera.getViewMatrix());
}

std::vector<DrawInstance> buildDrawInstances(const RenderRequest& request) {
    const std::vector<DrawMesh>& meshes = request.drawScene->meshes;
    const dmat4 viewMatrix = request.camera.getViewMatrix();
    std::vector<MeshInstance> instances = request.getVisibleInstances();
    if (request.isDraft) retainLargestInstances(instances, meshes);

    std::vector<DrawInstance> drawInstances;
    drawInstances.reserve(instances.size());
    for (const MeshInstance& instance : instances) {
        const DrawMesh& drawMesh = meshes[instance.mesh];
        drawInstances.push_back({instance,
                                 &drawMesh,
                                 viewMatrix * instance.matrix,
                                 nullptr,
                                 {},
                                 drawMesh.arrays.deviationAngles,
                                 usesFaceMarks(request.viewSettings)
                                     ? request.faceMarks.findMask(instance.mesh, drawMesh.sourceMesh)
                                     : FaceMask()});
    }
    forEachJob(drawInstances.size(), [&](std::size_t i) { applyPose(drawInstances[i], request); });
    return drawInstances;
}

}  // namespace normalscope
