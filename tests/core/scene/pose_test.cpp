#include "core/normals/live_normals.h"
#include "tests/support/matchers.h"

#include <numbers>

namespace normalscope::testing {
namespace {

TEST(AnimationChannel, SamplesStepLinearAndCubicInterpolation) {
    AnimationChannel channel{
        0, AnimationChannel::Property::MorphWeights, AnimationChannel::Interpolation::Step, {1, 3}, {10, 20}};
    EXPECT_THAT(sampleChannel(channel, 2.9), ElementsAre(10));
    channel.interpolation = AnimationChannel::Interpolation::Linear;
    EXPECT_THAT(sampleChannel(channel, 1.5), ElementsAre(12.5));
    EXPECT_THAT(sampleChannel(channel, 9), ElementsAre(20));
    // The Hermite basis at t = 0.5 is (1/2, 1/8, 1/2, -1/8). Tangents are scaled by the 2 s key interval.
    channel.interpolation = AnimationChannel::Interpolation::Cubic;
    channel.values = {0, 10, 8, 4, 20, 0};
    EXPECT_THAT(sampleChannel(channel, 2), ElementsAre(15 + 2 - 1));
}

TEST(AnimationChannel, InterpolatesRotationAtConstantAngularVelocity) {
    const float sqrtHalf = std::sqrt(0.5F);
    const std::vector<float> quaternion = sampleChannel({0,
                                                         AnimationChannel::Property::Rotation,
                                                         AnimationChannel::Interpolation::Linear,
                                                         {0, 1},
                                                         {0, 0, 0, 1, 0, 0, sqrtHalf, sqrtHalf}},
                                                        1.0 / 3);
    EXPECT_NEAR(quaternion[2], std::sin(std::numbers::pi / 12), 1e-6);
}

TEST(Pose, SkinsPositionsAndNormals) {
    const Scene scene = makeSkinnedStrip();
    const Mesh posedMesh = bakeScene(scene, {0, 1}).meshes[0];
    const auto getWorldPosition = [&](Index vertex) {
        return posedMesh.origin + dvec3(posedMesh.positions[vertex]);
    };
    EXPECT_THAT(getWorldPosition(0), Near(0, 0, 0));
    EXPECT_THAT(getWorldPosition(2), Near(1, 0, 1));
    EXPECT_THAT(findNormalsAt(bakeScene(scene, {0, 1}), {1, 0, 1}), ElementsAre(Near(-1, 0, 0)));
    EXPECT_THAT(findNormalsAt(bakeScene(scene, {0, 1}), {1, 0, 0}), ElementsAre(Near(-0.7071, 0, 0.7071)));
}

TEST(Pose, MorphTargetNormalsAreRecomputed) {
    const Scene scene =
        recomputeSceneNormals(loadModel(getDataPath("gltf_morph_target_without_normals.gltf"))->scene);
    MeshInstance instance = evaluateInstances(scene)[0];
    EXPECT_THAT(deformMesh(scene.meshes[0], instance).normals.at(0), Near(0, 0, 1));
    instance.morphWeights = {1};
    EXPECT_THAT(deformMesh(scene.meshes[0], instance).normals.at(0), Near(-0.6, 0, 0.8));
}

TEST(LiveNormals, FindsFrameWithMaxNormalError) {
    Scene scene = loadModel(getDataPath("gltf_morph_target_without_normals.gltf"))->scene;
    scene.clips = {Clip::fromChannels("tilt", {{0,
                                                AnimationChannel::Property::MorphWeights,
                                                AnimationChannel::Interpolation::Linear,
                                                {0, 1, 2},
                                                {0, 1, 0.5F}}})};
    Task task;
    const WorstFrame worstFrame = findWorstFrame(scene, Weighting::Angle, task);
    EXPECT_DOUBLE_EQ(scene.clips[0].getFrameTime(worstFrame.animationTime.frame), 1);
    EXPECT_NEAR(worstFrame.meanErrorDegrees, glm::degrees(std::acos(0.8)), 1e-3);
}

}  // namespace
}  // namespace normalscope::testing
