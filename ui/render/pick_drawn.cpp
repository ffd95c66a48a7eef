#include "ui/render/pick_drawn.h"

#include "core/base/parallel.h"
#include "core/geometry/face_normals.h"

namespace normalscope {
namespace {

/// Determines which faces of a posed instance are culled for a viewer who looks along a ray.
class FaceCuller {
public:
    FaceCuller(const RenderRequest& request, const MeshInstance& instance, const Ray& ray)
        : hiddenSubmeshes_(request.hiddenSubmeshes),
          meshIndex_(instance.mesh),
          viewSettings_(request.viewSettings),
          scene_(*request.drawScene->scene),
          mesh_(scene_.meshes[instance.mesh]),
          markedFaces_(request.faceMarks.findMask(instance.mesh, mesh_)),
          localDirection_(glm::transpose(computeNormalMatrix(instance.matrix)) * ray.direction) {
        mesh_.positions = deformPositions(mesh_, instance);
    }

    [[nodiscard]] bool isCulled(Index face) const {
        if (hiddenSubmeshes_.contains({meshIndex_, mesh_.findSubmeshIndex(face)})) return true;
        const Material& material = scene_.getMaterial(mesh_.findSubmesh(face).material);
        const bool isMarked = !markedFaces_.empty() && markedFaces_[face] != 0;
        return getBackFaceStyle(viewSettings_, scene_, material, isMarked) == BackFaceStyle::Culled &&
               glm::dot(dvec3(computeFaceNormal(mesh_, face).unitNormal), localDirection_) > 0;
    }

    /// Returns the posed mesh with each culled face collapsed to a point, which preserves all indices.
    [[nodiscard]] Mesh collapseCulledFaces() const {
        Array<Index> cornerVertices = copyToArray(mesh_.cornerVertices);
        forEachIndex(mesh_.getFaceCount(), [&](Index face) {
            if (isCulled(face))
                std::fill_n(&cornerVertices[mesh_.getFirstCorner(face)], mesh_.getFaceSize(face), 0);
        });
        Mesh result = mesh_;
        result.cornerVertices = std::move(cornerVertices);
        return result;
    }

private:
    const SubmeshSet& hiddenSubmeshes_;
    Index meshIndex_;
    const ViewSettings& viewSettings_;
    const Scene& scene_;
    Mesh mesh_;
    FaceMask markedFaces_;
    dvec3 localDirection_;
};

std::optional<PickResult> pickUnculledFace(const RenderRequest& request,
                                           std::span<const MeshInstance> instances, const Ray& ray,
                                           double pointRadius) {
    std::optional<PickResult> closestHit = pickScene(*request.drawScene->scene, instances, ray, pointRadius);
    if (!closestHit || closestHit->face == kInvalidIndex) return closestHit;
    const auto isHitInstanceCulled = [&](const MeshInstance& instance) {
        return instance.node == closestHit->node &&
               FaceCuller(request, instance, ray).isCulled(closestHit->face);
    };
    if (std::ranges::none_of(instances, isHitInstanceCulled)) return closestHit;

    // Restarting the ray behind the culled face would miss a coincident front face.
    closestHit.reset();
    for (const MeshInstance& instance : instances) {
        Scene culledScene;
        culledScene.meshes.append(FaceCuller(request, instance, ray).collapseCulledFaces());
        const std::array posedInstances{MeshInstance{instance.node, 0, instance.matrix, {}, {}}};
        const std::optional<PickResult> hit = pickScene(culledScene, posedInstances, ray, pointRadius);
        if (hit && (!closestHit || glm::dot(hit->position - closestHit->position, ray.direction) < 0)) {
            closestHit = hit;
            closestHit->mesh = instance.mesh;
        }
    }
    return closestHit;
}

}  // namespace

std::optional<PickResult> pickDrawnSurface(const RenderRequest& request,
                                           std::span<const MeshInstance> instances, const Ray& ray,
                                           double pointRadius) {
    const HalfSpace visibleSpace = request.getVisibleSpace();
    const std::optional<PickResult> hit = pickUnculledFace(
        request, instances, {ray.origin + visibleSpace.clipRay(ray).first * ray.direction, ray.direction},
        pointRadius);
    return hit && visibleSpace.contains(hit->position) ? hit : std::nullopt;
}

ScreenView makeScreenView(const RenderRequest& request, const dvec2& size) {
    const auto cullsBackFace = [settings = request.viewSettings, scene = request.drawScene->scene,
                                faceMarks = request.faceMarks](Index meshIndex, Index face) {
        const Mesh& mesh = scene->meshes[meshIndex];
        const FaceMask markedFaces = faceMarks.findMask(meshIndex, mesh);
        return getBackFaceStyle(settings, *scene, scene->getMaterial(mesh.findSubmesh(face).material),
                                !markedFaces.empty() && markedFaces[face] != 0) == BackFaceStyle::Culled;
    };
    const auto isHidden = [hiddenSubmeshes = request.hiddenSubmeshes, scene = request.drawScene->scene](
                              Index mesh, Index face) {
        return hiddenSubmeshes.contains({mesh, scene->meshes[mesh].findSubmeshIndex(face)});
    };
    return {request.camera.getProjectionMatrix(size.x / size.y, request.drawScene->bounds) *
                request.camera.getViewMatrix(),
            size, cullsBackFace, isHidden, request.getVisibleSpace()};
}

}  // namespace normalscope
