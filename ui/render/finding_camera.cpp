#include "ui/render/finding_camera.h"

#include "core/diagnose/viewpoint.h"
#include "ui/render/pick_drawn.h"

namespace normalscope {
namespace {

/// Each ray tests every triangle, so larger scenes get fewer rays.
std::size_t computeRayBudget(const DrawScene& drawScene) {
    constexpr std::size_t kMaxTriangleTestCount = 100'000'000;
    constexpr std::size_t kTriangleTestsPerInstance = 200;
    const std::size_t testsPerRay =
        1 + drawScene.triangleCount + kTriangleTestsPerInstance * drawScene.instances.size();
    return std::clamp(kMaxTriangleTestCount / testsPerRay, 24UZ, 600UZ);
}

bool isSurfaceBehindEye(const RenderRequest& request, std::span<const MeshInstance> instances,
                        const Viewpoint& viewpoint) {
    return pickScene(*request.drawScene->scene, instances, {viewpoint.getEyePosition(), viewpoint.direction})
        .has_value();
}

}  // namespace

std::optional<Camera> computeFindingCamera(const RenderRequest& request, const Finding& finding,
                                           const Task& task) {
    const std::vector<MeshInstance> instances = request.getVisibleInstances();
    const auto instance = std::ranges::find(instances, finding.mesh, &MeshInstance::mesh);
    if (instance == instances.end()) return std::nullopt;
    const FindingLocation location = locateFinding(*request.drawScene->scene, *instance, finding);
    if (location.bounds.empty()) return std::nullopt;

    Camera camera = request.camera;
    camera.alignToNormal(location.outwardDirection);
    const auto computeFitDistance = [&](const dvec3& direction) {
        Camera fittedCamera = camera;
        fittedCamera.setEyeDirection(direction);
        fittedCamera.fitBounds(location.bounds, request.getAspectRatio());
        return fittedCamera.distance;
    };
    const auto castRay = [&](const Ray& ray) { return pickDrawnSurface(request, instances, ray); };
    const Viewpoint viewpoint = findUnoccludedViewpoint(
        finding, location,
        {camera.getOrientation()[2], computeFitDistance, castRay, computeRayBudget(*request.drawScene)},
        task);
    camera.setEyeDirection(viewpoint.direction);
    camera.target = viewpoint.target;
    camera.distance = viewpoint.distance;
    // An orthographic view also draws the occluders behind the eye.
    camera.isOrthographic = camera.isOrthographic && !isSurfaceBehindEye(request, instances, viewpoint);
    return camera;
}

}  // namespace normalscope
