#include "core/normals/detect_settings.h"

#include "core/base/parallel.h"
#include "tests/support/matchers.h"

namespace normalscope::testing {
namespace {

DetectedSettings detectSceneSettings(const Scene& scene) {
    Task task;
    return detectNormalSettings(scene.meshes, task).value_or(DetectedSettings());
}

Mesh makeNoisyTorus() {
    Random random(5);
    return transformPositions(makeTorus(40, 20, {.jitter = 0.3}),
                              [&](const dvec3& p) { return p + 0.04 * random.sampleDirection(); });
}

TEST(DetectNormalSettings, RecoversKnownSettings) {
    for (const Weighting weighting : kClassicWeightings) {
        for (const double crease : {20.0, 35.0}) {
            const DetectedSettings detected =
                detectSceneSettings(makeScene(bakeStoredNormals(makeNoisyTorus(), {weighting, crease})));
            EXPECT_TRUE(detected.reproducesNormals);
            EXPECT_EQ(detected.settings.weighting, weighting);
            EXPECT_NEAR(detected.settings.crease, crease, 0.5);
            EXPECT_LT(detected.meanErrorDegrees, 0.02);
        }
    }
}

TEST(DetectNormalSettings, ReportsNoMatchForCustomNormals) {
    Mesh mesh = bakeStoredNormals(makeNoisyTorus(), {.crease = kFullySmoothDegrees});
    mesh.normals.values = generateArray(mesh.normals.values.size(), [&](Index i) {
        return glm::normalize(mesh.normals.values[i] + vec3(0, 0, 0.6F));
    });
    EXPECT_FALSE(detectSceneSettings(makeScene(mesh)).reproducesNormals);
}

TEST(DetectNormalSettings, DetectsUniformWeightingInSydneyMd2) {
    const DetectedSettings detected =
        detectSceneSettings(loadModel(getAssimpModelPath("MD2/sydney.md2"))->scene);
    EXPECT_TRUE(detected.reproducesNormals);
    EXPECT_EQ(detected.settings.weighting, Weighting::Uniform);
}

TEST(DetectNormalSettings, SampleOfManyMeshesWeightsEachCornerEqually) {
    // 3,000 corners have inverted normals, and 24,000 have exact ones.
    Mesh inverted = bakeStoredNormals(makeTorus(25, 20));
    inverted.normals.values =
        generateArray(inverted.normals.values.size(), [&](Index i) { return -inverted.normals.values[i]; });
    SharedVector<Mesh> meshes;
    for (int i = 0; i < 1000; ++i) meshes.append(bakeStoredNormals(makeBox()));
    meshes.append(inverted);
    Task task;
    const DetectedSettings detected = detectNormalSettings(meshes, task).value_or(DetectedSettings());
    EXPECT_TRUE(detected.reproducesNormals);
    EXPECT_NEAR(detected.meanErrorDegrees, 180.0 / 9, 0.5);
}

}  // namespace
}  // namespace normalscope::testing
