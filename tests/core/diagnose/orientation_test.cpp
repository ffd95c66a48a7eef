#include "core/base/parallel.h"
#include "core/geometry/measure.h"
#include "core/repair/repair.h"
#include "core/scene/reverse.h"
#include "tests/support/matchers.h"

#include <numbers>

namespace normalscope::testing {
namespace {

Mesh flipRandomFaces(const Mesh& mesh, double probability, unsigned seed) {
    Random random(seed);
    Array<std::uint8_t> faceMask(mesh.getFaceCount());
    std::ranges::generate(faceMask, [&] { return random.sampleUniform() < probability; });
    Mesh result = reverseFaces(mesh, std::move(faceMask));
    result.reversedFaces = {};
    return result;
}

/// Repairs `damaged` and returns the number of faces whose winding differs from `validMesh`.
std::size_t countFlippedAfterRepair(const Mesh& validMesh, const Mesh& damaged) {
    Task task;
    const Mesh repaired = repairScene(makeScene(damaged), task).scene.meshes[0];
    return countIndicesIf(validMesh.getFaceCount(), [&](Index f) {
        return glm::dot(computeFaceNormal(validMesh, f).unitNormal,
                        computeFaceNormal(repaired, f).unitNormal) < 0;
    });
}

void expectWindingRestored(const Mesh& validMesh,
                           std::initializer_list<double> flipProbabilities = {0, 0.1, 0.5, 1},
                           std::size_t maxFlippedCount = 0) {
    for (unsigned seed = 0; const double probability : flipProbabilities) {
        EXPECT_LE(countFlippedAfterRepair(validMesh, flipRandomFaces(validMesh, probability, ++seed)),
                  maxFlippedCount)
            << probability << " flipped";
    }
}

Mesh removeRandomFaces(const Mesh& mesh, double probability) {
    Random random(9);
    Polygons polygons = getPolygons(mesh);
    std::erase_if(polygons, [&](const Polygon&) { return random.sampleUniform() < probability; });
    return makeMesh(toVector(mesh.positions), polygons);
}

Scene makeMultiMeshScene(const std::vector<Mesh>& meshes) {
    Scene scene;
    for (const Mesh& mesh : meshes) scene.addMeshNode(mesh);
    return scene;
}

double computeRepairedVolume(const Scene& scene) {
    Task task;
    return computeSceneStatistics(repairScene(scene, task).scene).volume;
}

/// A square pipe of volume 12 as four meshes: outer wall, inner wall and two end caps.
std::vector<Mesh> makePipeMeshes() {
    const auto revolveSegment = [](dvec2 from, dvec2 to) {
        return makeGrid(4, 1, {.wrapsU = true, .usesQuads = true}, [=](double u, double v) {
            const dvec2 profilePoint = glm::mix(from, to, v);
            return dvec3(
                glm::round(dvec2(std::cos(2 * std::numbers::pi * u), std::sin(2 * std::numbers::pi * u))) *
                    profilePoint.x,
                profilePoint.y);
        });
    };
    return {revolveSegment({2, 0}, {2, 2}), revolveSegment({1, 2}, {1, 0}), revolveSegment({1, 0}, {2, 0}),
            revolveSegment({2, 2}, {1, 2})};
}

TEST(Orientation, RestoresClosedMeshes) {
    expectWindingRestored(makeTorus(40, 20, {.jitter = 0.3}));
    expectWindingRestored(makeTorus(20, 10, {.usesQuads = true}));
    expectWindingRestored(makeRandomSphere(300, 2));
}

TEST(Orientation, RestoresMeshesWithHoles) {
    expectWindingRestored(removeRandomFaces(makeTorus(100, 50), 0.02), {0, 0.5, 1}, 9);
}

TEST(Orientation, RestoresOpenShellsAtAnyOffset) {
    for (const dvec3& offset : {dvec3(0), dvec3(0, 0, -50), dvec3(30, 0, 50)}) {
        expectWindingRestored(makeGrid(24, 8, {.wrapsU = true},
                                       [&](double u, double v) {
                                           const dvec2 angle = std::numbers::pi * dvec2(2 * u, 0.45 * v);
                                           return offset + dvec3(std::cos(angle.x) * std::cos(angle.y),
                                                                 std::sin(angle.x) * std::cos(angle.y),
                                                                 std::sin(angle.y));
                                       }),
                              {0, 0.1, 0.5, 0.65});
    }
}

TEST(Orientation, CavityFacesInward) {
    const Mesh hollow =
        concatenateMeshes(makeBox(vec3(0), vec3(4)), flipRandomFaces(makeBox(vec3(1), vec3(3)), 1, 0));
    expectWindingRestored(hollow, {0, 0.1, 0.5});
    // Reversed as a whole, it is a furnished room unless the format describes solids.
    Scene reversed = makeScene(flipRandomFaces(hollow, 1, 0));
    EXPECT_NEAR(computeRepairedVolume(reversed), 8 - 64, 1e-6);
    reversed.describesSolids = true;
    EXPECT_NEAR(computeRepairedVolume(reversed), 64 - 8, 1e-6);
}

TEST(Orientation, IntersectingShellsAreNotCavities) {
    expectWindingRestored(concatenateMeshes(makeBox(vec3(0), vec3(4)), makeBox({1, 1, 1}, {3, 3, 4.2F})));
}

TEST(Orientation, PreservesValidNestedShell) {
    const Mesh nested =
        bakeStoredNormals(concatenateMeshes(makeBox(vec3(0), vec3(4)), makeBox(vec3(1), vec3(3))));
    EXPECT_EQ(countFlippedAfterRepair(nested, nested), 0);
}

TEST(Orientation, RestoresMeshWithNonManifoldEdge) {
    expectWindingRestored(toTriangleMesh(concatenateMeshes(makeBox(), makeBox({1, 1, 0}, {2, 2, 1}))));
}

TEST(Orientation, RestoresSolidSplitAcrossMeshes) {
    EXPECT_NEAR(computeRepairedVolume(makeMultiMeshScene(makePipeMeshes())), 12, 1e-6);
    for (std::size_t flippedIndex = 0; flippedIndex < makePipeMeshes().size(); ++flippedIndex) {
        std::vector<Mesh> meshes = makePipeMeshes();
        meshes[flippedIndex] = flipRandomFaces(meshes[flippedIndex], 1, 0);
        EXPECT_NEAR(computeRepairedVolume(makeMultiMeshScene(meshes)), 12, 1e-6) << flippedIndex;
    }
}

TEST(Orientation, PreservesWindingOfNestedMesh) {
    const Mesh outer = makeBox(vec3(0), vec3(4));
    const Mesh inner = makeBox(vec3(1), vec3(3));
    EXPECT_NEAR(computeRepairedVolume(makeMultiMeshScene({outer, flipRandomFaces(inner, 1, 0)})), 64 - 8,
                1e-6);
    EXPECT_NEAR(computeRepairedVolume(makeMultiMeshScene({outer, inner})), 64 + 8, 1e-6);
}

TEST(Orientation, RestoresSolidsInFaceContact) {
    const Mesh upper = flipRandomFaces(makeBox({1, 1, 2}, {2, 2, 3}), 1, 0);
    Scene scene = makeScene(concatenateMeshes(makeBox(vec3(1), vec3(2)), upper));
    Task task;
    EXPECT_GE(std::ranges::count(repairScene(scene, task).scene.meshes[0].reversedFaces, 1), 5);
    // The hidden wall matters only to solids.
    scene.describesSolids = true;
    EXPECT_NEAR(computeRepairedVolume(scene), 2, 1e-6);
}

TEST(Orientation, FlatNormalsFlipWithFacesOfTouchingSolids) {
    const Mesh validMesh = toTriangleMesh(concatenateMeshes(makeBox(), makeBox({1, 1, 0}, {2, 2, 1})));
    Task task;
    for (unsigned seed = 0; seed < 8; ++seed) {
        const Mesh damaged = bakeStoredNormals(flipRandomFaces(validMesh, 0.4, seed), {.crease = 0});
        const Mesh repaired = repairScene(makeScene(damaged), task).scene.meshes[0];
        for (Index c = 0; c < validMesh.getCornerCount(); ++c) {
            ASSERT_LT(
                computeAngleDegrees(repaired.normals.at(c), computeFaceNormal(validMesh, c / 3).unitNormal),
                0.02)
                << seed;
        }
    }
}

TEST(Orientation, ShallowConcaveSurfaceUsesMajorityWinding) {
    expectWindingRestored(makeGrid(15, 15, {},
                                   [](double u, double v) {
                                       return dvec3(u, v, 0.8 * computeSquaredLength(dvec2(u, v) - 0.5));
                                   }),
                          {0, 0.35});
}

TEST(Orientation, OrientsTriangleSoupByVisibility) {
    const Mesh sphere = makeRandomSphere(300, 4);
    std::vector<vec3> positions;
    Polygons polygons;
    for (Index c = 0; c < sphere.getCornerCount(); ++c) {
        positions.emplace_back(
            glm::mix(dvec3(sphere.getCornerPosition(c)), computeFaceCenter(sphere, c / 3), 0.01));
        if (c % 3 == 0) polygons.push_back({c, c + 1, c + 2});
    }
    expectWindingRestored(makeMesh(positions, polygons));
}

TEST(Orientation, PlanarSurfaceUsesMajorityWinding) {
    const Mesh sheet = makeGrid(10, 10, {}, [](double u, double v) { return dvec3(u, v, 3); });
    expectWindingRestored(sheet, {0, 0.3});
    expectWindingRestored(flipRandomFaces(sheet, 1, 0), {0, 0.3});
}

}  // namespace
}  // namespace normalscope::testing
