#include "core/image/image.h"
#include "core/scene/reverse.h"
#include "tests/ui/render/render_fixture.h"

namespace normalscope::testing {
namespace {

/// Renders a mesh with subpixel triangles, so that the software renderer uses `SampleRasterizer`.
class DenseMeshRendering : public Rendering {
protected:
    /// A sample on the boundary between two materials may resolve to either one.
    static constexpr int kMaxDifferingPixels = 20;

    DenseMeshRendering() {
        request.size = {301, 301};
        request.camera.setStandardView(StandardView::Iso);
        request.camera.isOrthographic = false;
        Mesh mesh = makeTorus(400, 200, {.jitter = 0.3});
        mesh.submeshes = {{0, 0}, {70'001, 1}};
        scene = makeScene(mesh);
        scene.materials = {{.name = "", .diffuse = {0.9F, 0.7F, 0.2F}}, Material()};
    }

    /// Counts the pixels, excluding the silhouette, that differ from the OpenGL rasterizer's image by more
    /// than `tolerance`.
    int countDifferencesFromOpenGl(double zoom = 1, float tolerance = 0.05F) {
        FrameStatistics statistics;
        const auto renderZoomed = [&](const Scene& sceneToRender) {
            prepareRequest(sceneToRender, sceneToRender);
            request.camera.zoom(zoom, {2, 0, 0.7});
            return renderer.render(request, &statistics);
        };
        // Alpha-tested materials are not occluders, so they bypass `SampleRasterizer`.
        Scene referenceScene = scene;
        for (Material& material : referenceScene.materials) material.alphaCutoff = 0.5F;
        const QImage expected = renderZoomed(referenceScene);
        EXPECT_EQ(statistics.visibilityTileCount, 0);
        const QImage actual = renderZoomed(scene);
        // At the closest zoom levels, every triangle in view may be too large for `SampleRasterizer`.
        if (zoom >= 0.15) {
            EXPECT_GT(statistics.visibilityTileCount, 0) << "zoom " << zoom;
        }
        const QRgb background = renderScene({}).pixel(0, 0);
        EXPECT_GT(countDifferingPixels(expected, renderScene({})), 10'000);

        int count = 0;
        for (int y = 0; y < actual.height(); ++y) {
            for (int x = 0; x < actual.width(); ++x) {
                // OpenGL shades at the pixel center, which at the silhouette may lie far outside the
                // triangle.
                int backgroundCount = 0;
                for (int i = 0; i < 25; ++i) {
                    const QPoint neighbor(x + i % 5 - 2, y + i / 5 - 2);
                    backgroundCount +=
                        expected.valid(neighbor) && expected.pixel(neighbor) == background ? 1 : 0;
                }
                const bool isDifferent =
                    glm::distance(getPixelColor(actual, x, y), getPixelColor(expected, x, y)) > tolerance;
                count += isDifferent && (backgroundCount == 0 || backgroundCount == 25) ? 1 : 0;
            }
        }
        return count;
    }

    Scene scene;
};

TEST_F(DenseMeshRendering, MatchesOpenGlInEveryShadingMode) {
    for (const ShadingMode shading :
         {ShadingMode::Flat, ShadingMode::Gouraud, ShadingMode::Phong, ShadingMode::Normals,
          ShadingMode::Orientation, ShadingMode::Deviation, ShadingMode::Zebra, ShadingMode::Matcap}) {
        request.viewSettings.shadingMode = shading;
        // Shading four samples instead of one slightly blurs sharp stripes and highlights.
        const bool isHighFrequency = shading == ShadingMode::Zebra || shading == ShadingMode::Matcap;
        EXPECT_LE(countDifferencesFromOpenGl(0.4, isHighFrequency ? 0.5F : 0.05F), kMaxDifferingPixels)
            << getEnumName(shading);
    }
}

TEST_F(DenseMeshRendering, HasNoCracksAtLargeTrianglesOrNearPlane) {
    request.viewSettings.shadingMode = ShadingMode::Orientation;
    for (const double zoom : {0.2, 0.15, 0.1, 0.05, 0.001}) {
        EXPECT_LE(countDifferencesFromOpenGl(zoom), 0) << zoom;
    }
}

TEST_F(DenseMeshRendering, MatchesOpenGlWithNegativeScaleTinyScaleAndWireframe) {
    scene.nodes.edit(0).scale = {-1, 1, 1};
    EXPECT_LE(countDifferencesFromOpenGl(), kMaxDifferingPixels);
    request.viewSettings.showWireframe = true;
    EXPECT_LE(countDifferencesFromOpenGl(0.15), kMaxDifferingPixels);
    request.viewSettings.showWireframe = false;
    scene.nodes.edit(0).scale = dvec3(1e-7);
    EXPECT_LE(countDifferencesFromOpenGl(), kMaxDifferingPixels);
}

TEST_F(DenseMeshRendering, MatchesOpenGlWithVertexColorsAndTextures) {
    Mesh& mesh = scene.meshes.edit(0);
    mesh.colors = mesh.makePerVertexAttribute<vec4>(generateArray(
        mesh.getVertexCount(), [&](Index v) { return vec4(0.7F + 0.1F * mesh.positions[v], 1); }));
    mesh.uvSets = {mesh.makePerVertexAttribute<vec2>(
        generateArray(mesh.getVertexCount(), [&](Index v) { return vec2(mesh.positions[v]) / 6.0F; }))};
    // One-texel stripes, which average out only at the correct mip level.
    DecodedImage stripes{8192, 1, {}};
    for (int x = 0; x < stripes.width; ++x)
        stripes.rgba.emplace_back(x % 2 * 255, 200, std::abs(x - 4096) / 20, 255);
    scene.images = {{"stripes.png", encodePng(stripes)},
                    {"up.png", encodePng({1, 1, {{128, 204, 230, 255}}})}};
    scene.materials[0].diffuseMap.image = 0;
    scene.materials[1].normalMap.image = 1;
    EXPECT_LE(countDifferencesFromOpenGl(), kMaxDifferingPixels);
}

TEST_F(DenseMeshRendering, MatchesOpenGlWithManyOverlappingMeshes) {
    request.viewSettings.shadingMode = ShadingMode::Normals;
    scene = {};
    scene.materials = {Material()};
    Random random(1);
    for (int i = 0; i < 200; ++i) {
        Mesh torusMesh = makeTorus(32, 16);
        torusMesh.submeshes[0].material = 0;
        scene.addMeshNode(torusMesh);
        scene.nodes.edit(scene.nodes.size() - 1).translation = 6.0 * random.sampleDirection();
    }
    // Silhouettes against other meshes are included, and one or two samples per pixel may differ there.
    EXPECT_LE(countDifferencesFromOpenGl(0.7, 0.5F), kMaxDifferingPixels);
}

TEST_F(DenseMeshRendering, HasNoCracksFarFromOrigin) {
    request.viewSettings.shadingMode = ShadingMode::Orientation;
    scene.meshes.set(0, transformPositions(scene.meshes[0], [](const dvec3& p) { return p + 1000.0; }));
    scene.nodes.edit(0).translation = dvec3(-1000);
    for (const double zoom : {0.2, 0.15, 0.1}) EXPECT_EQ(countDifferencesFromOpenGl(zoom), 0) << zoom;
}

TEST_F(DenseMeshRendering, SupportsUnalignedTangentBuffers) {
    Mesh& mesh = scene.meshes.edit(0);
    mesh = assignConstantNormal(mesh, {0, 0, 1});
    const Buffer<float> fileData =
        generateArray(4 * mesh.getVertexCount() + 1, [](Index i) { return i % 4 < 2 ? 1.0F : 0.0F; });
    mesh.tangents = mesh.makePerVertexAttribute(Buffer<vec4>(fileData, sizeof(float), mesh.getVertexCount()));
    mesh.uvSets = {mesh.makePerVertexAttribute<vec2>(makeFilledArray(mesh.getVertexCount(), vec2(0)))};
    scene.images = {{"up.png", encodePng({1, 1, {{128, 204, 230, 255}}})}};
    scene.materials[0].normalMap.image = 0;
    EXPECT_LE(countDifferencesFromOpenGl(), kMaxDifferingPixels);
}

TEST_F(DenseMeshRendering, LaterCoincidentFacePassesDepthTest) {
    request.viewSettings.shadingMode = ShadingMode::Normals;
    const Mesh singleMesh = makeTorus(400, 200, {.jitter = 0.3});
    Mesh duplicatedMesh = concatenateMeshes(singleMesh, singleMesh);
    const auto getVertexNormal = [&](Index v) {
        return 2 * v < duplicatedMesh.getVertexCount() ? vec3(1, 0, 0) : vec3(0, 1, 0);
    };
    duplicatedMesh.normals = duplicatedMesh.makePerVertexAttribute<vec3>(
        generateArray(duplicatedMesh.getVertexCount(), getVertexNormal));
    EXPECT_EQ(countDifferingPixels(renderScene(makeScene(duplicatedMesh)),
                                   renderScene(makeScene(assignConstantNormal(singleMesh, {0, 1, 0})))),
              0);
}

TEST_F(DenseMeshRendering, ShowsFrontOfDoubleSidedFaces) {
    request.viewSettings.shadingMode = ShadingMode::Orientation;
    const Mesh frontFaces = scene.meshes[0];
    const Mesh backFaces =
        reverseFaces(frontFaces, makeFilledArray<std::uint8_t>(frontFaces.getFaceCount(), 1));
    const QImage singleSidedImage = renderScene(scene);
    EXPECT_EQ(countDifferingPixels(renderScene(makeScene(concatenateMeshes(frontFaces, backFaces))),
                                   singleSidedImage),
              0);
    EXPECT_EQ(countDifferingPixels(renderScene(makeScene(concatenateMeshes(backFaces, frontFaces))),
                                   singleSidedImage),
              0);
}

}  // namespace
}  // namespace normalscope::testing
