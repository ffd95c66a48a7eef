#include "ui/render/thumbnail.h"

namespace normalscope {

QImage renderThumbnail(HeadlessRenderer& renderer, const Scene& scene, std::span<const Finding> findings,
                       const glm::ivec2& size, Task& task) {
    const auto sharedScene = std::make_shared<const Scene>(scene);
    RenderRequest request{.viewSettings = {.shadingMode = getDefaultShadingMode(scene),
                                           .arrowStyle = {.kind = ArrowKind::None},
                                           .showNormalMaps = false,
                                           .showGrid = false},
                          .faceMarks = {scene, findings},
                          .size = size};
    request.drawScene = buildDrawScene(sharedScene, sharedScene,
                                       DrawRequirements::fromViewSettings(request.viewSettings), task);
    request.camera.upAxis = scene.upAxis;
    request.camera = request.computeFittedCamera(request.getAspectRatio());
    return renderer.render(request);
}

}  // namespace normalscope
