#include "core/geometry/measure.h"
#include "tests/support/matchers.h"

namespace normalscope::testing {
namespace {

TEST(Assimp, ReadsEveryTestModelFormat) {
    // The expected triangle counts come from `assimp info`.
    for (const auto& [name, expectedTriangleCount] :
         std::initializer_list<std::pair<const char*, std::size_t>>{
             {"3DS/fels.3ds", 768},
             {"3MF/box.3mf", 12},
             {"AC/Wuson.ac", 3732},
             {"B3D/WusonBlitz.b3d", 3732},
             {"Collada/duck.dae", 4212},
             {"Collada/cube_UTF16LE.dae", 12},
             {"DXF/wuson.dxf", 3732},
             {"FBX/spider.fbx", 1368},
             {"MS3D/Wuson.ms3d", 3732},
             {"X/Testwuson.X", 3732},
             {"glTF/BoxTextured-glTF/BoxTextured.gltf", 12}}) {
        EXPECT_EQ(computeSceneStatistics(loadModel(getAssimpModelPath(name))->scene).triangleCount,
                  expectedTriangleCount)
            << name;
    }
}

TEST(Assimp, PreservesEmbeddedTextures) {
    const Scene scene = loadModel(getAssimpModelPath("FBX/embedded_ascii/box.FBX"))->scene;
    EXPECT_TRUE(std::ranges::any_of(scene.materials,
                                    [](const Material& material) { return material.diffuseMap.hasImage(); }));
}

TEST(Assimp, UneditedColladaIsCopiedWithTextures) {
    const TempDirectory tempDirectory;
    const auto sourceModel = loadModel(getAssimpModelPath("Collada/duck.dae"));
    EXPECT_THAT(tempDirectory.saveScene(sourceModel, sourceModel->scene, "duck.dae").lostFeatures,
                ::testing::IsEmpty());
    EXPECT_TRUE(readFileContents(tempDirectory / "duck.dae") == readFileContents(sourceModel->path));
    EXPECT_TRUE(readFileContents(tempDirectory / "duckCM.tga") ==
                readFileContents(getAssimpModelPath("Collada/duckCM.tga")));
}

TEST(Assimp, ColladaCopyDoesNotOverwriteExistingTexture) {
    const TempDirectory tempDirectory;
    tempDirectory.createFile("duckCM.tga", "another");
    const auto sourceModel = loadModel(getAssimpModelPath("Collada/duck.dae"));
    tempDirectory.saveScene(sourceModel, sourceModel->scene, "duck.dae");
    EXPECT_EQ(readFileContents(tempDirectory / "duckCM.tga"), "another");
    const Scene exportedScene = loadModel(tempDirectory / "duck.dae")->scene;
    ASSERT_EQ(exportedScene.images.size(), 1);
    EXPECT_TRUE(asStringView(exportedScene.images[0].bytes) ==
                asStringView(sourceModel->scene.images[0].bytes));
}

TEST(Assimp, GlbConversionPreservesSkinsAndAnimation) {
    const TempDirectory tempDirectory;
    const auto sourceModel = loadModel(getAssimpModelPath("FBX/animation_with_skeleton.fbx"));
    tempDirectory.saveScene(sourceModel, sourceModel->scene, "out.glb");
    const Scene exportedScene = loadModel(tempDirectory / "out.glb")->scene;
    ASSERT_EQ(exportedScene.clips.size(), 1);
    const auto computeLastFrameBounds = [](const Scene& scene) {
        return computeSceneStatistics(scene, toAnimationTime(scene, getTotalFrameCount(scene) - 1)).bounds;
    };
    EXPECT_LT(
        glm::distance(computeLastFrameBounds(exportedScene).max,
                      computeLastFrameBounds(sourceModel->scene).max * *sourceModel->scene.metersPerUnit),
        1e-4 * computeLastFrameBounds(exportedScene).getDiagonalLength());
    EXPECT_GT(glm::distance(computeLastFrameBounds(exportedScene).max,
                            computeSceneStatistics(exportedScene, {0, 0}).bounds.max),
              1e-2 * computeLastFrameBounds(exportedScene).getDiagonalLength());
}

}  // namespace
}  // namespace normalscope::testing
