#include "core/diagnose/check.h"
#include "core/normals/recompute.h"
#include "core/repair/repair.h"
#include "core/scene/pose.h"
#include "tests/support/matchers.h"

#include <glm/gtc/quaternion.hpp>

namespace normalscope::testing {
namespace {

/// A strip of the unit cylinder about z, with four quads of 15° from `startDegrees`.
Mesh makeCylinderStrip(double startDegrees) {
    return makeGrid(4, 1, {.usesQuads = true}, [&](double u, double v) {
        const double angle = glm::radians(startDegrees + 60 * u);
        return dvec3(std::cos(angle), std::sin(angle), v);
    });
}

/// Two strips that meet at (1, 0, z). The second is placed by its node.
Scene makeMeetingStrips() {
    Scene scene = makeScene(makeCylinderStrip(-60));
    scene.addMeshNode(makeCylinderStrip(90));
    scene.nodes.edit(1).rotation = glm::angleAxis(glm::radians(-90.0), dvec3(0, 0, 1));
    return scene;
}

Scene recompute(const Scene& scene, const RecomputeOptions& options = {}) {
    Task task;
    return recomputeNormals(scene, options, task);
}

/// Returns the largest angle between the x axis and the normals at (1, 0, 0).
double measureSeamDegrees(const Scene& scene) {
    double degrees = 0;
    for (const Mesh& mesh : bakeScene(scene).meshes) {
        for (Index c = 0; c < mesh.getCornerCount(); ++c) {
            if (glm::distance(dvec3(mesh.getCornerPosition(c)) + mesh.origin, dvec3(1, 0, 0)) < 0.01)
                degrees = std::max(degrees, computeAngleDegrees(mesh.normals.at(c), {1, 0, 0}));
        }
    }
    return degrees;
}

std::size_t countKind(const Scene& scene, FindingKind kind) {
    Task task;
    std::size_t count = 0;
    for (const Finding& finding : checkScene(scene, task)) count += finding.kind == kind ? finding.count : 0;
    return count;
}

Scene repairKind(const Scene& scene, FindingKind kind) {
    Task task;
    return repairScene(scene, task,
                       [&](const Scene&, std::vector<Finding>& findings) {
                           std::erase_if(findings,
                                         [&](const Finding& finding) { return finding.kind != kind; });
                       })
        .scene;
}

TEST(Seams, MeshesThatMeetAreSmoothedByTheCreaseRule) {
    const Scene scene = makeMeetingStrips();
    for (const Weighting weighting : kClassicWeightings)
        EXPECT_LT(measureSeamDegrees(recompute(scene, {{weighting}})), 1e-3);
    EXPECT_NEAR(measureSeamDegrees(recompute(scene, {{.crease = 10}})), 7.5, 1e-3);
    EXPECT_NEAR(measureSeamDegrees(recompute(scene, {.seamScope = SeamScope::Mesh})), 7.5, 1e-3);
}

TEST(Seams, MirroredHalfIsJoined) {
    Scene scene = makeScene(makeCylinderStrip(0));
    scene.addMeshNode(makeCylinderStrip(0));
    scene.nodes.edit(1).scale.y = -1;
    EXPECT_LT(measureSeamDegrees(recompute(scene)), 1e-3);
}

TEST(Seams, GapIsJoinedOnlyWithinTheWeldDistance) {
    Scene scene = makeMeetingStrips();
    scene.nodes.edit(1).translation.y = 0.005;
    EXPECT_NEAR(measureSeamDegrees(recompute(scene, {.weldDistance = 0.004})), 7.5, 1e-3);
    EXPECT_LT(measureSeamDegrees(recompute(scene, {.weldDistance = 0.006})), 1e-3);
}

TEST(Seams, PartsThatMoveApartAreNotJoined) {
    Scene scene = makeMeetingStrips();
    scene.clips.push_back(
        Clip::fromChannels("open", {{.node = 1, .times = {0, 1}, .values = {0, 0, 0, 0, 0, 1}}}));
    EXPECT_NEAR(measureSeamDegrees(recompute(scene)), 7.5, 1e-3);
    scene.clips[0].channels.push_back(scene.clips[0].channels[0]);
    scene.clips[0].channels[1].node = 0;
    EXPECT_LT(measureSeamDegrees(recompute(scene)), 1e-3);
}

TEST(Seams, UneditedNeighborsAndInstancesKeepTheirContinuity) {
    const Scene smooth = recompute(makeMeetingStrips());
    const Scene edited = recompute(smooth, {.meshes = {true, false}});
    EXPECT_LT(measureSeamDegrees(edited), 1e-3);
    EXPECT_FALSE(isEdited(smooth.meshes[1], edited.meshes[1]));

    Scene instanced = smooth;
    instanced.nodes.append({.name = "copy", .mesh = 0, .translation = {9, 0, 0}});
    EXPECT_LT(measureSeamDegrees(recompute(instanced)), 1e-3);
}

TEST(Seams, CrackBetweenMeshesIsFoundAndClosedAlone) {
    const Scene original = loadModel(getDataPath("gltf_head_and_body.glb"))->scene;
    EXPECT_EQ(countKind(recompute(original), FindingKind::SeamCrack), 0);
    const Scene cracked = recompute(original, {.seamScope = SeamScope::Mesh});
    EXPECT_EQ(countKind(cracked, FindingKind::SeamCrack), 2 * 16);
    const Scene repaired = repairKind(cracked, FindingKind::SeamCrack);
    EXPECT_EQ(countKind(repaired, FindingKind::SeamCrack), 0);
    for (const auto [before, after, expected] : std::views::zip(
             cracked.meshes, repaired.meshes, recompute(original).meshes | std::ranges::to<std::vector>())) {
        EXPECT_LT(computeMaxAngleDegrees(after.normals, expected.normals), 1e-3);
        EXPECT_GT(computeMaxAngleDegrees(after.normals, before.normals), 10);
    }
}

TEST(Seams, RoundingGapsAndTJunctionsShadeRadially) {
    for (const auto& [name, sideCornerCount] :
         {std::pair("stl_seam_off_by_rounding.stl", 96), {"stl_t_junctions.stl", 144}}) {
        const Mesh mesh = recompute(loadModel(getDataPath(name))->scene).meshes[0];
        EXPECT_EQ(std::ranges::count_if(std::views::iota(0U, static_cast<Index>(mesh.getCornerCount())),
                                        [&](Index c) {
                                            return computeAngleDegrees(
                                                       mesh.normals.at(c),
                                                       mesh.getCornerPosition(c) * vec3(1, 1, 0)) < 0.01 &&
                                                   std::abs(mesh.normals.at(c).z) < 0.5;
                                        }),
                  sideCornerCount)
            << name;
    }
    EXPECT_EQ(countKind(loadModel(getDataPath("stl_seam_off_by_rounding.stl"))->scene, FindingKind::OpenEdge),
              0);
    EXPECT_EQ(countKind(loadModel(getDataPath("stl_t_junctions.stl"))->scene, FindingKind::TJunction), 16);
}

TEST(SmearedFlats, PanelsBecomeFlatAndBevelsStaySmooth) {
    const Scene cube = loadModel(getDataPath("obj_cube_all_smooth.obj"))->scene;
    EXPECT_EQ(countKind(cube, FindingKind::SmearedFlat), 6);
    EXPECT_LT(computeMaxAngleDegrees(repairKind(cube, FindingKind::SmearedFlat).meshes[0].normals,
                                     recomputeMeshNormals(cube.meshes[0], {.crease = 0}).normals),
              1e-3);

    const Scene plate = loadModel(getDataPath("gltf_smeared_plate.glb"))->scene;
    EXPECT_EQ(countKind(plate, FindingKind::SmearedFlat), 6);
    const Scene repaired = repairKind(plate, FindingKind::SmearedFlat);
    EXPECT_THAT(findNormalsAt(repaired, {1.92, 0.3, 0.92}), ElementsAre(Near(0, 1, 0)));
    EXPECT_THAT(findNormalsAt(repaired, {2, 0.22, 0.92}), ElementsAre(Near(1, 0, 0)));
}

TEST(SmearedFlats, WallBeyondABevelBecomesRadial) {
    const std::array<dvec2, 6> profile{{{0, -2}, {0.95, -2}, {1, -1.95}, {1, 1.95}, {0.95, 2}, {0, 2}}};
    const Mesh rod = makeGrid(16, 5, {.wrapsU = true, .usesQuads = true}, [&](double u, double v) {
        const dvec2 point = profile.at(std::lround(5 * v));
        return dvec3(point.x * std::cos(2 * std::numbers::pi * u),
                     point.x * std::sin(2 * std::numbers::pi * u), point.y);
    });
    const Scene repaired =
        repairKind(makeScene(bakeStoredNormals(rod, {.crease = 180})), FindingKind::SmearedFlat);
    EXPECT_THAT(findNormalsAt(repaired, {0.95, 0, 2}), ElementsAre(Near(0, 0, 1)));
    EXPECT_THAT(findNormalsAt(repaired, {1, 0, 1.95}), ElementsAre(Near(1, 0, 0)));
}

TEST(Seams, ManyMeshesShareOnePoint) {
    Scene cone;
    const auto getRimPoint = [](int i) {
        return vec3(std::cos(i * std::numbers::pi / 32), std::sin(i * std::numbers::pi / 32), 0);
    };
    for (int i = 0; i < 64; ++i)
        cone.addMeshNode(makeMesh({{0, 0, 0.2}, getRimPoint(i), getRimPoint(i + 1)}, {{0, 1, 2}}));
    for (const Mesh& mesh : recompute(cone).meshes) EXPECT_THAT(mesh.normals.at(0), Near(0, 0, 1));
}

TEST(SmearedFlats, CurvedSurfacesAndNormalMapsAreNotFaults) {
    for (const Index sideCount : {4, 6, 8}) {
        const Mesh tube = makeGrid(sideCount, 1, {.wrapsU = true, .usesQuads = true}, [](double u, double v) {
            return dvec3(std::cos(2 * std::numbers::pi * u), std::sin(2 * std::numbers::pi * u), 3 * v);
        });
        EXPECT_EQ(countKind(makeScene(bakeStoredNormals(tube, {.crease = 180})), FindingKind::SmearedFlat), 0)
            << sideCount;
    }
    EXPECT_EQ(countKind(makeScene(bakeStoredNormals(makeTorus(12, 6, {.usesQuads = true}), {.crease = 180})),
                        FindingKind::SmearedFlat),
              0);
    Scene baked = makeScene(bakeStoredNormals(makeBox(), {.crease = 180}));
    baked.images.emplace_back();
    baked.addDefaultMaterial().normalMap.image = 0;
    EXPECT_EQ(countKind(baked, FindingKind::SmearedFlat), 0);
}

}  // namespace
}  // namespace normalscope::testing
