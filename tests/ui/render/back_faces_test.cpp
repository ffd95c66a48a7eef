#include "core/diagnose/check.h"
#include "core/image/image.h"
#include "tests/ui/render/render_fixture.h"
#include "ui/render/colors.h"
#include "ui/render/finding_camera.h"
#include "ui/render/pick_drawn.h"

namespace normalscope::testing {
namespace {

Mesh reverseAllFaces(const Mesh& mesh) {
    return reverseFaces(mesh, makeFilledArray<std::uint8_t>(mesh.getFaceCount(), 1));
}

Finding makeFaceFinding(FindingKind kind, Index mesh, const Buffer<Index>& faces) {
    return {kind, mesh, faces.size(), ElementKind::Face, faces};
}

/// Renders a square from behind.
class BackFaceRendering : public Rendering {
protected:
    static constexpr vec3 kCulled = colors::kDarkBackground;
    static constexpr vec3 kShown{0.8F};
    static constexpr vec3 kTinted = 0.3F * kShown + 0.7F * colors::kVermilion;

    BackFaceRendering() { scene.addDefaultMaterial(); }

    /// Returns the center pixel, and expects the pick through it to agree.
    vec3 renderCenter(BackFaceMode mode) {
        request.viewSettings.backFaceMode = mode;
        const vec3 color = getPixelColor(renderScene(scene));
        EXPECT_EQ(pickCenter().has_value(), glm::distance(color, kCulled) > 0.02F);
        return color;
    }
    std::optional<PickResult> pickCenter() {
        return pickDrawnSurface(request, request.getVisibleInstances(),
                                request.camera.computeRay({0.01, 0.02}, 1, request.drawScene->bounds));
    }
    void markSquare(FindingKind kind) {
        request.faceMarks = {scene, std::array{makeFaceFinding(kind, 0, {0})}};
    }

    Scene scene = makeScene(reverseAllFaces(makeSquare()));
};

TEST_F(BackFaceRendering, FollowsModeFormatAndMarksInMirroredInstancesAndDrafts) {
    using enum BackFaceMode;
    for (const int variant : {0, 1, 2, 3}) {
        SCOPED_TRACE(variant);
        scene.nodes.edit(0).scale.x = variant % 2 == 0 ? 1 : -1;
        request.isDraft = variant >= 2;
        for (const bool cullsBackFaces : {false, true}) {
            scene.cullsBackFaces = cullsBackFaces;
            markSquare(FindingKind::AmbiguousOrientation);
            EXPECT_THAT(renderCenter(Auto), isColor(cullsBackFaces ? kCulled : kShown));
            EXPECT_THAT(renderCenter(Tint), isColor(kTinted));
            markSquare(FindingKind::FlippedFace);
            EXPECT_THAT(renderCenter(Auto), isColor(kTinted));
            EXPECT_THAT(renderCenter(Cull), isColor(kCulled));
            EXPECT_THAT(renderCenter(Show), isColor(kShown));
        }
    }
}

TEST_F(BackFaceRendering, NeverCullsOrTintsDoubleSidedMaterials) {
    scene.cullsBackFaces = scene.materials[0].isDoubleSided = true;
    markSquare(FindingKind::InsideOutShell);
    for (const BackFaceMode mode : {BackFaceMode::Auto, BackFaceMode::Cull, BackFaceMode::Tint})
        EXPECT_THAT(renderCenter(mode), isColor(kShown));
}

TEST_F(BackFaceRendering, OrientationShadingShowsBothSides) {
    request.viewSettings.shadingMode = ShadingMode::Orientation;
    EXPECT_THAT(renderCenter(BackFaceMode::Cull), isColor(colors::kVermilion));
}

TEST_F(BackFaceRendering, PicksFrontFaceCoincidentWithCulledFace) {
    scene = makeScene(concatenateMeshes(scene.meshes[0], makeSquare()));
    EXPECT_THAT(renderCenter(BackFaceMode::Cull), isColor(kShown));
    EXPECT_EQ(pickCenter().value_or(PickResult()).face, 1);
}

TEST_F(BackFaceRendering, CullsAndTintsDenseMeshesInBothRasterizersAndLodMeshes) {
    const Mesh sheet = reverseAllFaces(
        makeGrid(500, 400, {.usesQuads = true}, [](double u, double v) { return dvec3(u, v, 0); }));
    scene = makeScene(sheet);
    scene.cullsBackFaces = true;
    const Buffer<Index> leftFaces = findIndicesIf(sheet.getFaceCount(), [&](Index face) {
        return sheet.getCornerPosition(sheet.getFirstCorner(face)).x < 0.5F;
    });
    request.faceMarks = {scene, std::array{makeFaceFinding(FindingKind::FlippedFace, 0, leftFaces)}};
    prepareRequest(scene, scene);
    Task task;
    request.drawScene =
        buildDrawScene(request.drawScene->scene, request.drawScene->scene, {.needsLodMeshes = true}, task);
    ASSERT_TRUE(request.drawScene->meshes[0].lodMesh);
    for (const bool isDraft : {false, true}) {
        request.isDraft = isDraft;
        FrameStatistics statistics;
        const QImage image = renderer.render(request, &statistics);
        EXPECT_EQ(statistics.visibilityTileCount > 0, !isDraft);
        EXPECT_THAT(getPixelColor(image, 25), isColor(kTinted));
        EXPECT_THAT(getPixelColor(image, 75), isColor(kCulled));
    }
}

TEST_F(Rendering, OutlineHullIsBlackRimAroundBody) {
    const Scene scene = loadModel(getDataPath("gltf_inverted_hull_outline.glb"))->scene;
    Task task;
    request.faceMarks = {scene, checkScene(scene, task, {.scope = CheckScope::Winding})};
    request.size = {301, 301};
    const QImage image = renderScene(scene);
    EXPECT_GT(getPixelColor(image, 150, 150).g, 0.5F);
    int rimWidth = 0;
    for (int x = 0; x < 150; ++x) rimWidth += glm::length(getPixelColor(image, x, 150)) < 0.1F ? 1 : 0;
    EXPECT_THAT(rimWidth, AllOf(::testing::Ge(2), ::testing::Le(10)));
}

TEST_F(Rendering, WrapModesApplyPerAxis) {
    Mesh mesh = makeSquare();
    mesh.uvSets = {mesh.makePerVertexAttribute<vec2>({{0, -1}, {2, -1}, {2, 1}, {0, 1}})};
    mesh.submeshes = {{0, 0}};
    Scene scene = makeScene(mesh);
    // Red increases along u and green along v, as a step in the middle of the image.
    const auto getTexel = [](Index i) {
        return glm::u8vec4(i % 16 < 8 ? 0 : 255, i / 16 < 8 ? 0 : 255, 0, 255);
    };
    scene.images = {{"quadrants.png", encodePng({16, 16, generateArray(256, getTexel)})}};
    scene.materials = {{.name = "", .diffuse = vec3(1), .diffuseMap = {.image = 0}}};
    const auto sampleWrapped = [&](WrapMode uMode, WrapMode vMode, int pixel) {
        scene.materials[0].diffuseMap.wrapModes = {uMode, vMode};
        const TempDirectory directory;
        scene.materials[0].diffuseMap =
            loadModel(directory.saveScene(scene, "wrap.glb"))->scene.materials.at(0).diffuseMap;
        return getPixelColor(renderScene(scene), pixel, pixel);
    };
    // Pixel 62 is at image coordinates (1.25, 1.25), and pixel 84 at (1.75, 1.75).
    EXPECT_THAT(sampleWrapped(WrapMode::Repeat, WrapMode::ClampToEdge, 62), isColor({0, 1, 0}));
    EXPECT_THAT(sampleWrapped(WrapMode::MirroredRepeat, WrapMode::Repeat, 62), isColor({1, 0, 0}));
    EXPECT_THAT(sampleWrapped(WrapMode::ClampToEdge, WrapMode::MirroredRepeat, 84), isColor({1, 0, 0}));
}

TEST_F(Rendering, FindingCameraEntersRoom) {
    Scene scene = makeScene(reverseAllFaces(makeBox(vec3(-2), vec3(2))));
    scene.addMeshNode(reverseAllFaces(makeBox(vec3(-0.5F), vec3(0.5F))));
    prepareRequest(scene, scene);
    const Finding finding = makeFaceFinding(FindingKind::InsideOutShell, 1, {0, 1, 2, 3, 4, 5});
    request.camera = computeFindingCamera(request, finding, Task()).value_or(Camera());
    EXPECT_FALSE(request.camera.isOrthographic);
    request.faceMarks = {scene, std::array{finding}};
    EXPECT_THAT(getPixelColor(renderer.render(request)),
                ::testing::Truly([](const vec3& color) { return color.r > 2 * color.b; }));
    EXPECT_GT(request.camera.distance, 1);
}

TEST_F(Rendering, FindingCameraOrbitsAroundOccluderUnlessItIsCulled) {
    Scene scene = makeScene(reverseAllFaces(makeSquare()));
    const Finding finding = makeFaceFinding(FindingKind::FlippedFace, 0, {0});
    prepareRequest(scene, scene);
    const Camera unoccludedCamera = computeFindingCamera(request, finding, Task()).value_or(Camera());
    const vec3 occluderCenter = unoccludedCamera.getOrientation()[2] * 2.0;
    scene.addMeshNode(transformPositions(reverseAllFaces(makeSquare()),
                                         [&](const dvec3& p) { return 0.3 * p + dvec3(occluderCenter); }));
    for (const bool cullsBackFaces : {false, true}) {
        scene.cullsBackFaces = cullsBackFaces;
        prepareRequest(scene, scene);
        const Camera camera = computeFindingCamera(request, finding, Task()).value_or(Camera());
        const double angle =
            computeAngleDegrees(camera.getOrientation()[2], unoccludedCamera.getOrientation()[2]);
        EXPECT_EQ(angle < 0.1, cullsBackFaces) << angle;
        EXPECT_GT(camera.distance, 3);
    }
    request.hiddenNodes = {true, false};
    EXPECT_FALSE(computeFindingCamera(request, finding, Task()));
}

}  // namespace
}  // namespace normalscope::testing
