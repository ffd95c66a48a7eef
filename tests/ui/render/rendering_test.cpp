#include "core/diagnose/check.h"
#include "core/geometry/measure.h"
#include "core/image/image.h"
#include "core/io/format_registry.h"
#include "tests/ui/render/render_fixture.h"
#include "ui/render/colors.h"

namespace normalscope::testing {
namespace {

TEST_F(Rendering, PhongShowsInteriorHighlightAndGouraudDoesNot) {
    request.viewSettings.lighting = {
        {.kind = LightKind::Point, .distance = 1, .diffuse = vec3(0), .specular = vec3(1)}};
    EXPECT_THAT(getPixelColor(renderScene(makeScene(makeSquare()))), isColor(Material().specular));
    request.viewSettings.shadingMode = ShadingMode::Gouraud;
    EXPECT_THAT(getPixelColor(renderScene(makeScene(makeSquare()))), isColor(vec3(0)));
}

TEST_F(Rendering, SmoothShadingIsLambertianAndFlatIgnoresVertexNormals) {
    const Scene scene = makeScene(assignConstantNormal(makeSquare(), {0.8F, 0, 0.6F}));
    EXPECT_THAT(getPixelColor(renderScene(scene)), isColor(vec3(0.8F * 0.6F)));
    request.viewSettings.shadingMode = ShadingMode::Flat;
    EXPECT_THAT(getPixelColor(renderScene(scene)), isColor(vec3(0.8F)));
}

TEST_F(Rendering, NormalsAndArrowsAreCorrectUnderNegativeNonuniformScale) {
    Scene scene = makeScene(assignConstantNormal(makeSquare(), {0.6F, 0, 0.8F}));
    scene.nodes.edit(0).scale = {-2, 2, 1};
    const vec3 expected = glm::normalize(vec3(0.6F / -2, 0, 0.8F));
    request.viewSettings.shadingMode = ShadingMode::Normals;
    request.viewSettings.arrowStyle.kind = ArrowKind::Vertex;
    EXPECT_THAT(getPixelColor(renderScene(scene)), isColor(0.5F + 0.5F * expected));
    ASSERT_EQ(buildOverlayGeometry().lines.size(), 4);
    for (const OverlayLine& arrow : buildOverlayGeometry().lines) {
        EXPECT_LT(computeAngleDegrees(arrow.end - arrow.start, expected), 0.01);
    }
    request.viewSettings.shadingMode = ShadingMode::Orientation;
    const vec3 frontColor = getPixelColor(renderScene(scene));
    EXPECT_GT(frontColor.b, frontColor.r);
    request.camera.azimuth = 180;
    const vec3 backColor = getPixelColor(renderScene(scene));
    EXPECT_GT(backColor.r, backColor.b);
}

TEST_F(Rendering, DrawsOneArrowPerFan) {
    const QImage imageWithoutArrows = renderScene(makeScene(makeBox()));
    request.viewSettings.arrowStyle.kind = ArrowKind::Vertex;
    EXPECT_GT(countDifferingPixels(imageWithoutArrows, renderScene(makeScene(makeBox()))), 30);
    EXPECT_EQ(buildOverlayGeometry().lines.size(), 24);
    request.viewSettings.arrowStyle.kind = ArrowKind::Face;
    prepareRequest(makeScene(makeBox()), makeScene(makeBox()));
    EXPECT_EQ(buildOverlayGeometry().lines.size(), 6);
}

TEST_F(Rendering, DecimatesDenseArrowsExceptForFindings) {
    Mesh sheet = assignConstantNormal(
        makeGrid(200, 200, {}, [](double u, double v) { return dvec3(u, v, 0); }), {0, 0, 1});
    sheet.normals.values =
        generateArray(sheet.getVertexCount(), [](Index v) { return vec3(0, 0, v % 1000 == 500 ? -1 : 1); });
    request.viewSettings.arrowStyle.kind = ArrowKind::Vertex;
    prepareRequest(makeScene(sheet), makeScene(sheet));
    Task task;
    request.overlayState.findings = checkScene(makeScene(sheet), task);
    EXPECT_TRUE(buildOverlayGeometry().isDecimated);
    EXPECT_THAT(buildOverlayGeometry().lines.size(), AllOf(::testing::Ge(16), ::testing::Le(64)));
    EXPECT_EQ(buildOverlayGeometry().xrayLines.size(), request.overlayState.findings.at(0).elements.size());
    request.camera.zoom(0.01, request.camera.target);
    EXPECT_FALSE(buildOverlayGeometry().isDecimated);
}

TEST_F(Rendering, WireframeOmitsQuadDiagonals) {
    request.viewSettings.showWireframe = true;
    EXPECT_THAT(getPixelColor(renderScene(makeScene(makeSquare()))), isColor(vec3(0.8F)));
    EXPECT_LT(getPixelColor(renderScene(makeScene(toTriangleMesh(makeSquare())))).r, 0.7F);
}

TEST_F(Rendering, TexturesAreUprightAndNormalMapsCanBeDisabled) {
    Mesh mesh = makeSquare();
    mesh.uvSets = {mesh.makePerVertexAttribute<vec2>({{0, 0}, {1, 0}, {1, 1}, {0, 1}})};
    mesh.submeshes[0].material = 0;
    Scene scene = makeScene(mesh);
    scene.images = {{"rows.png", encodePng({1, 2, {{255, 0, 0, 255}, {0, 0, 255, 255}}})},
                    {"up.png", encodePng({1, 1, {{128, 204, 230, 255}}})}};
    scene.materials = {{.name = "", .diffuse = vec3(1), .diffuseMap = {.image = 0, .isRepeating = false}}};
    EXPECT_THAT(getPixelColor(renderScene(scene), kImageCenter, 12), isColor({1, 0, 0}));
    EXPECT_THAT(getPixelColor(renderScene(scene), kImageCenter, 88), isColor({0, 0, 1}));

    scene.materials = {{.name = "", .diffuse = vec3(1), .normalMap = {.image = 1}}};
    request.viewSettings.lighting[0].elevation = glm::degrees(std::asin(0.6F));
    EXPECT_THAT(getPixelColor(renderScene(scene)), isColor(vec3(1)));
    request.viewSettings.showNormalMaps = false;
    EXPECT_THAT(getPixelColor(renderScene(scene)), isColor(vec3(0.8F)));
}

TEST_F(Rendering, LargeNonPowerOfTwoTextureIsCompleteAtEveryMipLevel) {
    Mesh mesh = makeSquare();
    mesh.uvSets = {mesh.makePerVertexAttribute<vec2>({{0, 0}, {1, 0}, {1, 1}, {0, 1}})};
    mesh.submeshes[0].material = 0;
    Scene scene = makeScene(mesh);
    // Fine red stripes on the left and green ones on the right, with blue in the bottom half.
    const DecodedImage stripes{1501, 999, generateArray(1501UZ * 999, [](Index i) {
                                   const Index x = i % 1501;
                                   return glm::u8vec4(x < 750 ? x % 2 * 255 : 0, x < 750 ? 0 : x % 2 * 255,
                                                      i / 1501 < 500 ? 0 : 255, 255);
                               })};
    scene.images = {{"stripes.png", encodePng(stripes)}};
    scene.materials = {{.name = "", .diffuse = vec3(1), .diffuseMap = {.image = 0, .isRepeating = false}}};
    const QImage fullView = renderScene(scene);
    EXPECT_THAT(getPixelColor(fullView, 40, 40), isColor({0.5F, 0, 0}));
    EXPECT_THAT(getPixelColor(fullView, 60, 60), isColor({0, 0.5F, 1}));
    request.camera.zoom(0.01, {0.9, -0.9, 0});
    EXPECT_NEAR(getPixelColor(renderer.render(request)).b, 1, 0.01);
}

TEST_F(Rendering, SplitViewShowsOriginalOnLeft) {
    request.viewSettings.showSplitView = true;
    const Scene originalScene = makeScene(assignConstantNormal(makeSquare(), {0.8F, 0, 0.6F}));
    const QImage image = renderScene(originalScene, recomputeSceneNormals(originalScene));
    EXPECT_THAT(getPixelColor(image, 30), isColor(vec3(0.8F * 0.6F)));
    EXPECT_THAT(getPixelColor(image, 70), isColor(vec3(0.8F)));
}

TEST_F(Rendering, DeviationShadingMatchesHeatMap) {
    request.viewSettings.shadingMode = ShadingMode::Deviation;
    request.viewSettings.deviationRange = 60;
    const Scene originalScene = makeScene(assignConstantNormal(makeSquare(), computeDirection(30, 0)));
    EXPECT_THAT(getPixelColor(renderScene(originalScene, recomputeSceneNormals(originalScene))),
                isColor(colors::kHeatMap[2]));
    // Before any edit, the reference is a default recompute.
    EXPECT_LT(glm::distance(getPixelColor(renderScene(originalScene)), colors::kHeatMap[2]), 0.05);
    EXPECT_THAT(getPixelColor(renderScene(recomputeSceneNormals(originalScene))),
                isColor(colors::kHeatMap[0]));
}

TEST_F(Rendering, GpuPoseMatchesCpuPose) {
    request.viewSettings.shadingMode = ShadingMode::Normals;
    request.camera.setStandardView(StandardView::Iso);
    for (const Scene& scene :
         {makeSkinnedStrip(), loadModel(getDataPath("gltf_skin_morph_extensions.glb"))->scene,
          loadModel(getAssimpModelPath("MD2/sydney.md2"))->scene}) {
        request.animationTime = {0, 0.7 * static_cast<double>(scene.clips.at(0).frameCount - 1)};
        const QImage gpuPosedImage = renderScene(scene);
        const Camera camera = request.camera;
        const Scene bakedScene = bakeScene(scene, std::exchange(request.animationTime, {}));
        prepareRequest(bakedScene, bakedScene);
        request.camera = camera;
        EXPECT_LT(countDifferingPixels(gpuPosedImage, renderer.render(request)), 8);
        prepareRequest(scene, scene);
        request.camera = camera;
        EXPECT_GT(countDifferingPixels(gpuPosedImage, renderer.render(request)), 50);
    }
}

TEST_F(Rendering, LiveNormalsMatchPose) {
    Scene scene = loadModel(getDataPath("gltf_morph_target_without_normals.gltf"))->scene;
    scene.nodes.edit(0).morphWeights = {1};
    request.viewSettings.shadingMode = ShadingMode::Normals;
    EXPECT_THAT(getPixelColor(renderScene(scene)), isColor({0.5F, 0.5F, 1}));
    request.viewSettings.useLiveNormals = true;
    EXPECT_THAT(getPixelColor(renderScene(scene)), isColor({0.2F, 0.5F, 0.9F}));
}

TEST_F(Rendering, LiveNormalArrowsIncludeSeamVertices) {
    request.viewSettings.useLiveNormals = true;
    request.viewSettings.arrowStyle.kind = ArrowKind::Vertex;
    const Scene scene = loadModel(getDataPath("gltf_skin_morph_extensions.glb"))->scene;
    prepareRequest(scene, scene);
    EXPECT_EQ(buildOverlayGeometry().lines.size(), scene.meshes[0].getVertexCount());
}

TEST_F(Rendering, RendersEveryLoadableTestModel) {
    // Corrupt or empty files, and those that Assimp 5.2.5 rejects.
    constexpr const char* kUnloadableModels =
        "manT.mdl|lights.dae|cameras.dae|"
        "nosurfaces|BlenderDefault_262|molecule_ascii|library_animation_clips|transparentTest|IRRMesh/|LWOB/|"
        "HL1.*0[1-9].mdl|cone.nff|number_formats|invalid.off|animation_example|empty_camera|light_issue1262|"
        "issue623|RealisticTerrain.ter|glTF/BoxTextured-glTF-Binary|Infinites|IncorrectVertexArrays/"
        "Cube.gltf|"
        "IndexOutOfRange|MissingBin|RecursiveNodes|SchemaFailures|TestNoRootNode|wrongTypes";
    int renderedCount = 0;
    request.viewSettings.shadingMode = ShadingMode::Orientation;
    request.camera.setStandardView(StandardView::Iso);
    const QImage emptyImage = renderScene({});
    for (const auto& entry : std::filesystem::recursive_directory_iterator(getAssimpModelPath(""))) {
        const Path& path = entry.path();
        if (!entry.is_regular_file() || path.parent_path().filename() == "invalid" ||
            !std::ranges::contains(getReadableExtensions(), getFileExtension(path)) ||
            entry.file_size() > 500'000) {
            continue;
        }
        std::shared_ptr<const Model> model;
        try {
            model = loadModel(path);
        } catch (const Error& error) {
            EXPECT_THAT(path.string(), ::testing::ContainsRegex(kUnloadableModels)) << error.what();
            continue;
        }
        const bool isDrawn = renderScene(model->scene) != emptyImage;
        EXPECT_TRUE(isDrawn || computeSceneStatistics(model->scene).area == 0) << path;
        renderedCount += isDrawn ? 1 : 0;
    }
    EXPECT_GE(renderedCount, 270);
}

}  // namespace
}  // namespace normalscope::testing
