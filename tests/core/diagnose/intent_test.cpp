// Deliberate inward geometry must survive a repair, and damage that resembles it must not.

#include "core/diagnose/check.h"
#include "core/geometry/measure.h"
#include "core/repair/repair.h"
#include "core/scene/reverse.h"
#include "tests/support/damage.h"
#include "tests/support/matchers.h"

#include <glm/gtc/quaternion.hpp>

#include <numbers>

namespace normalscope::testing {
namespace {

using enum FindingKind;

Mesh reverseMesh(const Mesh& mesh) {
    Mesh reversed = reverseWithNormals(mesh, makeFilledArray<std::uint8_t>(mesh.getFaceCount(), 1));
    reversed.reversedFaces = {};
    return reversed;
}

Scene assembleScene(std::initializer_list<Mesh> meshes) {
    Scene scene;
    for (const Mesh& mesh : meshes) scene.addMeshNode(mesh.normals.empty() ? bakeStoredNormals(mesh) : mesh);
    return scene;
}

Mesh placeMesh(const Mesh& mesh, const dvec3& center, double scale) {
    return transformPositions(mesh, [&](const dvec3& p) { return center + scale * p; });
}

/// The upper half of the unit sphere, facing outward.
Mesh makeDome() {
    return makeGrid(24, 8, {.wrapsU = true}, [](double u, double v) {
        const dvec2 angle = std::numbers::pi * dvec2(2 * u, 0.499 * v);
        return dvec3(std::cos(angle.x) * std::cos(angle.y), std::sin(angle.x) * std::cos(angle.y),
                     std::sin(angle.y));
    });
}

/// The faces of an inward box from 0 to 10, from `firstFace` up to `endFace`, scaled about its center.
Mesh makeWalls(Index firstFace, Index endFace, double scale = 1) {
    const Mesh room = reverseMesh(placeMesh(makeBox(vec3(-5), vec3(5)), dvec3(5), scale));
    const Polygons polygons = getPolygons(room);
    return makeMesh(toVector(room.positions), {polygons.begin() + firstFace, polygons.begin() + endFace});
}

Mesh makeFurniture() {
    return makeBox({2, 2, 0.01F}, {5, 5, 4});
}

std::vector<Finding> findKind(const Scene& scene, FindingKind kind) {
    Task task;
    std::vector<Finding> findings = checkScene(scene, task);
    std::erase_if(findings, [=](const Finding& finding) { return finding.kind != kind; });
    return findings;
}

Scene repairErrors(const Scene& scene) {
    Task task;
    const RepairResult result = repairScene(scene, task);
    EXPECT_THAT(result.remainingFindings, IsEmpty());
    return result.scene;
}

void expectUnchanged(const Scene& scene) {
    EXPECT_FALSE(isEdited(scene, repairErrors(scene)));
}

/// Expects that a repair reverses all faces of `meshIndex` and changes no other mesh.
void expectOnlyReversed(const Scene& scene, std::size_t meshIndex) {
    const Scene repaired = repairErrors(scene);
    for (std::size_t m = 0; m < scene.meshes.size(); ++m)
        EXPECT_EQ(isEdited(scene.meshes[m], repaired.meshes[m]), m == meshIndex) << m;
    EXPECT_EQ(std::ranges::count(repaired.meshes[meshIndex].reversedFaces, 1),
              scene.meshes[meshIndex].getFaceCount());
}

TEST(Intent, RoomsAndSkyDomesAreInwardShells) {
    const Mesh skyDome = reverseMesh(placeMesh(makeDome(), dvec3(0), 500));
    for (const Mesh& enclosure : {makeWalls(0, 6), makeWalls(0, 5), skyDome}) {
        const Scene scene = assembleScene({enclosure, makeFurniture()});
        expectUnchanged(scene);
        EXPECT_EQ(findKind(scene, InwardShell).size(), 1);
    }
}

TEST(Intent, RoomOfDisjointWallsIsUnchanged) {
    expectUnchanged(assembleScene({makeWalls(0, 1, 1.01), makeWalls(1, 2, 1.02), makeWalls(2, 3, 1.03),
                                   makeWalls(3, 4, 1.04), makeWalls(4, 5, 1.05), makeFurniture()}));
}

TEST(Intent, ReversedFurnitureInsideEnclosuresIsRepaired) {
    const Mesh reversed = reverseMesh(makeBox({6, 6, 1}, {8, 8, 3}));
    expectOnlyReversed(assembleScene({makeWalls(0, 6), makeFurniture(), reversed}), 2);
    expectOnlyReversed(assembleScene({makeWalls(0, 5), makeFurniture(), reversed}), 2);
    // Solid walls, with no view from outside.
    expectOnlyReversed(
        assembleScene({makeBox(vec3(-1), vec3(11)), makeWalls(0, 6), makeFurniture(), reversed}), 3);
}

TEST(Intent, OneReversedWallOfRoomIsRepaired) {
    expectOnlyReversed(assembleScene({makeWalls(0, 5), reverseMesh(makeWalls(5, 6)), makeFurniture()}), 1);
}

TEST(Intent, OutlineHullsAreUnchanged) {
    const Scene outlined = loadModel(getDataPath("gltf_inverted_hull_outline.glb"))->scene;
    const Mesh body = makeRandomSphere(200, 1);
    const Scene sameMaterial = assembleScene(
        {concatenateMeshes(body, reverseMesh(placeMesh(body, dvec3(0), 1.03))), makeBox(vec3(2), vec3(9))});
    for (const Scene& scene : {outlined, sameMaterial}) {
        expectUnchanged(scene);
        EXPECT_EQ(findKind(scene, InwardShell).size(), 1);
    }
}

TEST(Intent, LooseHullInLargeSceneIsUnchanged) {
    expectUnchanged(assembleScene({placeMesh(makeRandomSphere(40, 1), dvec3(0), 0.55),
                                   reverseMesh(makeRandomSphere(90, 2)), makeBox(vec3(2), vec3(30))}));
}

TEST(Intent, FoliageWithBentNormalsIsUnchanged) {
    Scene scene = loadModel(getDataPath("gltf_foliage_rounded_normals.glb"))->scene;
    expectUnchanged(scene);
    EXPECT_THAT(findKind(scene, InvertedNormal), IsEmpty());
    scene.materials[0] = {};
    expectUnchanged(scene);
}

TEST(Intent, ReversedDomeOnPropIsRepairedButLoneBowlIsAmbiguous) {
    expectOnlyReversed(assembleScene({reverseMesh(makeDome()), makeBox({-2, -2, -1}, {2, 2, 0})}), 0);
    const Scene bowl = assembleScene({reverseMesh(makeDome())});
    expectUnchanged(bowl);
    const std::vector<Finding> ambiguous = findKind(bowl, AmbiguousOrientation);
    ASSERT_EQ(ambiguous.size(), 1);
    Task task;
    EXPECT_THAT(findKind(repairFindings(bowl, ambiguous, task), AmbiguousOrientation), IsEmpty());
}

TEST(Intent, SingleSidedCardsWithoutNormalsAreUnchanged) {
    for (const Index stripCount : {50, 300, 3000}) {
        expectUnchanged(makeScene(makeStrips(stripCount, 1, {0.2, 0.2})));
        expectUnchanged(makeScene(makeStrips(stripCount, 6, {0.05, 1})));
    }
}

TEST(Intent, GroundThatFacesDownIsRepairedWhereUpIsDefined) {
    const Mesh ground = makeMesh({{-9, 0, -9}, {9, 0, -9}, {9, 0, 9}, {-9, 0, 9}}, {{0, 1, 2, 3}});
    Scene scene = assembleScene({ground, makeBox({0, 0.01F, 0}, vec3(2))});
    expectUnchanged(scene);
    scene.declaresUpAxis = true;
    expectOnlyReversed(scene, 0);
}

TEST(Intent, SkyDomeAndItsGroundAreUnchanged) {
    const Mesh sky = reverseMesh(placeMesh(makeDome(), dvec3(0), 19));
    const auto makeGround = [](double size) {
        return makeGrid(8, 8, {}, [=](double u, double v) { return size * dvec3(u - 0.5, v - 0.5, 0); });
    };
    expectUnchanged(assembleScene({sky, makeGround(40)}));
    expectUnchanged(assembleScene({sky, makeGround(120), makeFurniture()}));
}

TEST(Intent, EmptyRoomBesideFurnishedRoomIsUnchanged) {
    expectUnchanged(
        assembleScene({makeWalls(0, 6), makeFurniture(), placeMesh(makeWalls(0, 6), {15, 0, 0}, 1)}));
}

TEST(Intent, ReversedCushionIsRepaired) {
    const Mesh cushion =
        transformPositions(makeDome(), [](const dvec3& p) { return p * dvec3(0.9, 0.9, 0.2); });
    expectOnlyReversed(assembleScene({reverseMesh(cushion), makeBox({-1, -1, -0.3F}, {1, 1, 0})}), 0);
}

TEST(Intent, UnanimousNormalsOverruleRandomWinding) {
    const Scene scene = loadModel(getDataPath("obj_random_winding_right_normals.obj"))->scene;
    const Mesh repaired = repairErrors(scene).meshes[0];
    EXPECT_EQ(std::ranges::count(repaired.reversedFaces, 1), 44);
    EXPECT_TRUE(repaired.normals.values.sharesStorage(scene.meshes[0].normals.values));
    for (Index f = 0; f < repaired.getFaceCount(); ++f)
        EXPECT_GT(computeFaceNormal(repaired, f).unitNormal.y, 0);
}

TEST(Intent, ReversedComponentsOfRandomPropsAreRepairedInOnePass) {
    for (unsigned seed = 0; seed < 12; ++seed) {
        Random random(seed);
        Scene scene = assembleScene({makeBox({-9, -9, -1}, {9, 9, 0})});
        for (int i = 0; i < 16; ++i) {
            const Mesh part = i % 3 == 0   ? makeDome()
                              : i % 3 == 1 ? makeRandomSphere(60, seed + i)
                                           : makeBox(vec3(-0.7F), vec3(0.7F));
            const dvec3 center(glm::ivec3(i % 4 * 4 - 6, i / 4 * 4 - 6, 0));
            scene.addMeshNode(bakeStoredNormals(placeMesh(part, center, random.sampleUniform(0.8, 1.9))));
            if (i % 5 == 0) scene.nodes.edit(scene.nodes.size() - 1).scale.x = -1;
            if (i % 5 == 0) scene.nodes.edit(scene.nodes.size() - 1).translation.x = 2 * center.x;
        }
        const Scene repaired = repairErrors(reverseRandomComponents(scene, 0.3, random));
        for (std::size_t m = 0; m < scene.meshes.size(); ++m) {
            EXPECT_EQ(std::ranges::count(repaired.meshes[m].reversedFaces, 1), 0)
                << "seed " << seed << ", mesh " << m;
            EXPECT_LT(computeMaxAngleDegrees(scene.meshes[m].normals, repaired.meshes[m].normals), 0.02)
                << "seed " << seed << ", mesh " << m;
        }
        expectUnchanged(repaired);
    }
}

TEST(Visibility, FractionIsTheShareOfExposedArea) {
    // Far apart, the boxes hide almost nothing of each other. Their areas are 6 and 24.
    const Scene scene = assembleScene({reverseMesh(makeBox()), makeBox(vec3(50), vec3(52))});
    EXPECT_NEAR(findKind(scene, InsideOutShell).at(0).visibleFraction, 0.2, 0.005);
}

TEST(Visibility, SmallAndHiddenWindingDefectsAreWarnings) {
    const Mesh flippedOnce =
        reverseWithNormals(bakeStoredNormals(makeBox(vec3(4), vec3(5))), FaceMask{1, 0, 0, 0, 0, 0});
    const Scene hidden = assembleScene({makeBox(vec3(0), vec3(10)), flippedOnce});
    Scene small = assembleScene({makeBox(vec3(10), vec3(100)), flippedOnce});
    EXPECT_EQ(findKind(hidden, FlippedFace).at(0).visibleFraction, 0);
    for (const Scene& scene : {hidden, small}) {
        EXPECT_EQ(findKind(scene, FlippedFace).at(0).severity, Severity::Warning);
        expectUnchanged(scene);
    }
    small.describesSolids = true;
    EXPECT_EQ(findKind(small, FlippedFace).at(0).severity, Severity::Error);
}

TEST(Alignment, NormalsInOtherAxesAreRotatedBack) {
    const Scene scene = loadModel(getDataPath("gltf_normals_in_other_axes.glb"))->scene;
    const mat3 correction = findKind(scene, MisalignedNormals).at(0).normalCorrection;
    EXPECT_EQ(correction[0], vec3(1, 0, 0));
    EXPECT_EQ(correction[1][1], 0);
    EXPECT_EQ(glm::determinant(correction), 1);
    EXPECT_THAT(findKind(repairErrors(scene), MisalignedNormals), IsEmpty());

    const Mesh valid = bakeStoredNormals(makeTorus(30, 15));
    for (const mat3& matrix : {mat3(-1, 0, 0, 0, 1, 0, 0, 0, 1),
                               glm::mat3_cast(glm::angleAxis(0.6F, glm::normalize(vec3(1, 2, 3))))}) {
        Mesh damaged = valid;
        damaged.normals.values = generateArray(valid.normals.values.size(),
                                               [&](Index i) { return matrix * valid.normals.values[i]; });
        EXPECT_LT(computeMaxAngleDegrees(valid.normals, repairErrors(makeScene(damaged)).meshes[0].normals),
                  0.2);
    }
}

TEST(Alignment, SymmetricallyFlippedFacesAreNotReflectedNormals) {
    const Mesh box = bakeStoredNormals(makeBox(), {.crease = 0});
    const FaceMask mask = generateArray(
        6, [&](Index f) { return static_cast<std::uint8_t>(computeFaceNormal(box, f).unitNormal.x != 0); });
    const Scene scene = makeScene(reverseFaces(box, mask));
    EXPECT_THAT(findKind(scene, MisalignedNormals), IsEmpty());
    EXPECT_EQ(findKind(scene, FlippedFace).at(0).count, 2);
}

TEST(Check, AllZeroSplatNormalsAreMissing) {
    const Scene scene = loadModel(getDataPath("ply_gaussian_splats.ply"))->scene;
    EXPECT_EQ(findKind(scene, MissingNormals).at(0).count, 600);
    expectUnchanged(scene);
}

TEST(Repair, ConvergesOnRoughScanWithInvertedNormals) {
    for (unsigned seed = 0; seed < 4; ++seed) {
        Random random(seed);
        const Mesh smooth = bakeStoredNormals(makeTorus(60, 30), {.crease = kFullySmoothDegrees});
        Mesh scan = smooth;
        Array<vec3> positions = copyToArray(smooth.positions);
        for (vec3& position : positions) position += 0.15 * random.sampleDirection();
        Array<vec3> normals = copyToArray(smooth.normals.values);
        for (vec3& normal : normals) normal *= random.sampleUniform() < 0.1 ? -1 : 1;
        scan.positions = std::move(positions);
        scan.normals.values = std::move(normals);
        ASSERT_EQ(findKind(makeScene(scan), InvertedNormal).at(0).severity, Severity::Error);
        expectUnchanged(repairErrors(makeScene(scan)));
    }
}

}  // namespace
}  // namespace normalscope::testing
