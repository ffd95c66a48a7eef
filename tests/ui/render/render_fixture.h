#pragma once

#include "core/base/parallel.h"
#include "tests/support/matchers.h"
#include "ui/render/headless.h"
#include "ui/render/overlay.h"

namespace normalscope::testing {

/// Test fixture that renders scenes headlessly and inspects the images.
class Rendering : public ::testing::Test {
protected:
    static constexpr int kImageSize = 101;
    static constexpr int kImageCenter = kImageSize / 2;

    Rendering() {
        request.size = {kImageSize, kImageSize};
        request.viewSettings.showGrid = false;
        request.viewSettings.arrowStyle.kind = ArrowKind::None;
        request.viewSettings.lighting = {{.diffuse = vec3(1), .specular = vec3(0)}};
        request.camera.setStandardView(StandardView::Front);
        request.camera.isOrthographic = true;
    }

    /// A quad spanning [-1, 1] in x and y, facing +z.
    static Mesh makeSquare() {
        return makeMesh({{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}}, {{0, 1, 2, 3}});
    }
    static Mesh assignConstantNormal(Mesh mesh, const vec3& normal) {
        mesh.normals = mesh.makePerVertexAttribute<vec3>(makeFilledArray(mesh.getVertexCount(), normal));
        return mesh;
    }

    void prepareRequest(const Scene& originalScene, const Scene& currentScene) {
        Task task;
        request.drawScene = buildDrawScene(std::make_shared<const Scene>(originalScene),
                                           std::make_shared<const Scene>(currentScene),
                                           DrawRequirements::fromViewSettings(request.viewSettings), task);
        request.camera.fitBounds(request.computeVisibleBounds(), 1);
    }
    QImage renderScene(const Scene& originalScene, const Scene& currentScene) {
        prepareRequest(originalScene, currentScene);
        return renderer.render(request);
    }
    QImage renderScene(const Scene& scene) { return renderScene(scene, scene); }
    OverlayGeometry buildOverlayGeometry() {
        return buildOverlay(request, buildDrawInstances(request), request.overlayState);
    }

    static vec3 getPixelColor(const QImage& image, int x = kImageCenter, int y = kImageCenter) {
        return vec3(qRed(image.pixel(x, y)), qGreen(image.pixel(x, y)), qBlue(image.pixel(x, y))) / 255.0F;
    }
    static auto isColor(const vec3& expected) {
        return ::testing::Truly([=](const vec3& actual) { return glm::distance(actual, expected) < 0.012F; });
    }
    static int countDifferingPixels(const QImage& a, const QImage& b) {
        int count = 0;
        for (int y = 0; y < a.height(); ++y) {
            for (int x = 0; x < a.width(); ++x) {
                count += glm::distance(getPixelColor(a, x, y), getPixelColor(b, x, y)) > 0.05F ? 1 : 0;
            }
        }
        return count;
    }

    HeadlessRenderer renderer{true};
    RenderRequest request;
};

}  // namespace normalscope::testing
