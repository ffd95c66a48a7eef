#include "core/diagnose/reference_normals.h"

#include "core/scene/units.h"
#include "tests/support/matchers.h"

namespace normalscope::testing {
namespace {

TEST(ReferenceNormals, FacetedFileDoesNotDeviateFromItself) {
    const TempDirectory tempDirectory;
    const Scene scene = loadModel(tempDirectory.saveScene(makeScene(makeTorus(24, 12)), "a.stl"))->scene;
    Task task;
    const Mesh mesh = fillMissingNormals(scene.meshes[0], task);
    EXPECT_LT(
        computeMaxAngleDegrees(adoptReferenceNormals(scene, scene, task).meshes[0].normals, mesh.normals),
        1e-3);
}

TEST(ReferenceNormals, AreLocalUnderMirroringAndScale) {
    Scene scene = makeScene(bakeStoredNormals(makeBox()));
    scene.nodes.edit(0).scale = {-1, 2, 3};
    Scene otherVersion = scene;
    otherVersion.meshes.edit(0) = bakeStoredNormals(makeBox(), {.crease = 180});
    Task task;
    EXPECT_LT(
        computeMaxAngleDegrees(otherVersion.meshes[0].normals,
                               adoptReferenceNormals(scene, bakeScene(otherVersion), task).meshes[0].normals),
        1e-3);
}

TEST(ReferenceNormals, UnitConversionKeepsAnimation) {
    Scene centimeters = makeSkinnedStrip();
    centimeters.metersPerUnit = 0.01;
    Scene meters = centimeters;
    meters.metersPerUnit = 1;
    const Scene converted = convertUnits(meters, centimeters);
    const MeshInstance instance =
        evaluateInstances(converted, findMatchingTime(centimeters, {0, 1}, converted)).at(0);
    const Mesh& mesh = converted.meshes[0];
    const auto tip =
        static_cast<Index>(std::ranges::find(mesh.positions, vec3(2, 0, 0)) - mesh.positions.begin());
    EXPECT_THAT(computeWorldPosition(mesh, instance, tip), Near(100, 0, 100));
}

}  // namespace
}  // namespace normalscope::testing
