#include "core/formats/common/output.h"
#include "core/formats/md2/md2_layout.h"
#include "core/geometry/measure.h"
#include "core/image/image.h"
#include "tests/support/matchers.h"

namespace normalscope::testing {
namespace {

std::vector<std::string> getClipSummaries(const Scene& scene) {
    std::vector<std::string> summaries;
    std::ranges::transform(scene.clips, std::back_inserter(summaries), [](const Clip& clip) {
        return clip.name + ":" + std::to_string(clip.frameCount);
    });
    return summaries;
}

TEST(Md2, ReadsFramesClipsAndSkin) {
    const Scene sydney = loadModel(getAssimpModelPath("MD2/sydney.md2"))->scene;
    EXPECT_EQ(sydney.meshes.at(0).getVertexCount(), 342);
    EXPECT_EQ(getTotalFrameCount(sydney), 198);
    EXPECT_EQ(sydney.upAxis, UpAxis::Z);
    EXPECT_GT(computeSceneStatistics(sydney).volume, 0);
    EXPECT_TRUE(sydney.materials.at(0).diffuseMap.hasImage());
    EXPECT_THAT(getClipSummaries(sydney), ::testing::IsSupersetOf({"stand:40", "pain:12", "death:20"}));
    EXPECT_THAT(getClipSummaries(loadModel(getAssimpModelPath("MD2/faerie.md2"))->scene),
                ::testing::IsSupersetOf({"stand:40", "pain1:4", "pain2:4", "death3:8"}));
}

TEST(Md2, UniformWeightingMatchesStoredNormalsAndPreservesOtherBytes) {
    const TempDirectory tempDirectory;
    const auto model = loadModel(getAssimpModelPath("MD2/sydney.md2"));
    const ExportReport report =
        tempDirectory.saveScene(model, recomputeSceneNormals(model->scene, {Weighting::Uniform}), "out.md2");
    EXPECT_THAT(report.changes, Contains(HasSubstr("quantized")));
    const std::string_view originalBytes = asStringView(model->bytes);
    std::string exportedBytes = readFileContents(tempDirectory / "out.md2");
    const auto header = loadUnaligned<Md2Header>(model->bytes.data());
    std::size_t matchCount = 0;
    for (std::size_t i = 0; i < 342UZ * 198; ++i) {
        const std::size_t normalOffset =
            header.framesOffset + i / 342 * header.frameSize + 40 + i % 342 * 4 + 3;
        matchCount += std::exchange(exportedBytes[normalOffset], originalBytes[normalOffset]) ==
                              originalBytes[normalOffset]
                          ? 1
                          : 0;
    }
    EXPECT_GE(matchCount, 0.87 * 342 * 198);
    EXPECT_TRUE(exportedBytes == originalBytes);
}

TEST(Md2, FindsPcxSkinByName) {
    const Scene scene = loadModel(getProjectPath("tests/fuzz/seeds/wedge.md2"))->scene;
    const glm::u8vec4 red(255, 0, 0, 255);
    EXPECT_THAT(decodeImage(scene.images.at(0).bytes).value_or(DecodedImage()).rgba,
                ElementsAre(red, red, glm::u8vec4(0, 0, 255, 255), glm::u8vec4(0, 255, 0, 255)));
}

TEST(Md2, RejectsCreaseAngle) {
    EXPECT_THAT(
        [] {
            return recomputeSceneNormals(loadModel(getAssimpModelPath("MD2/faerie.md2"))->scene,
                                         {.crease = 30});
        },
        ::testing::ThrowsMessage<Error>(HasSubstr("MD2")));
}

TEST(Md2, ExportsMorphAnimationToGlbAndSinglePoseToObj) {
    const TempDirectory tempDirectory;
    const auto model = loadModel(getAssimpModelPath("MD2/faerie.md2"));
    const AnimationTime animationTime = toAnimationTime(model->scene, 150);
    const double expectedArea = computeSceneStatistics(model->scene, animationTime).area;
    ASSERT_GT(std::abs(expectedArea - computeSceneStatistics(model->scene).area), 1);
    tempDirectory.saveScene(model, model->scene, "out.glb");
    const Scene exportedScene = loadModel(tempDirectory / "out.glb")->scene;
    EXPECT_EQ(getClipSummaries(exportedScene), getClipSummaries(model->scene));
    EXPECT_EQ(exportedScene.images.size(), 1);
    EXPECT_NEAR(computeSceneStatistics(exportedScene, animationTime).area, expectedArea, 0.01);
    tempDirectory.saveScene(model, model->scene, "out.obj", {.animationTime = animationTime});
    EXPECT_NEAR(computeSceneStatistics(loadModel(tempDirectory / "out.obj")->scene).area, expectedArea, 0.01);
}

}  // namespace
}  // namespace normalscope::testing
