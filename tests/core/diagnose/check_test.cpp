#include "core/diagnose/check.h"

#include "core/base/parallel.h"
#include "core/diagnose/compare.h"
#include "core/diagnose/probe.h"
#include "core/edit/flip.h"
#include "core/geometry/measure.h"
#include "core/repair/repair.h"
#include "tests/support/matchers.h"

#include <map>
#include <numbers>

namespace normalscope::testing {
namespace {

using FindingCounts = std::map<std::string, std::size_t>;

FindingCounts countFindings(const Scene& scene, Severity minSeverity = Severity::Note) {
    Task task;
    FindingCounts counts;
    for (const Finding& finding : checkScene(scene, task)) {
        if (finding.severity <= minSeverity) counts[getEnumName(finding.kind)] += finding.count;
    }
    return counts;
}

FindingCounts countFindings(const char* name, Severity minSeverity = Severity::Note) {
    return countFindings(loadModel(getDataPath(name))->scene, minSeverity);
}

Scene runRepair(const Scene& scene) {
    Task task;
    return repairScene(scene, task).scene;
}

Scene runRepair(const Scene& scene, FindingKind kind) {
    Task task;
    return repairScene(scene, task,
                       [=](const Scene&, std::vector<Finding>& findings) {
                           std::erase_if(findings,
                                         [=](const Finding& finding) { return finding.kind != kind; });
                       })
        .scene;
}

TEST(Check, AcceptsDoubleSidedQuadsWithDifferentDiagonals) {
    for (const Index cellsPerAxis : {1, 6}) {
        for (const double warp : {-0.2, 0.0, 0.2}) {
            const Mesh frontSide = makeGrid(cellsPerAxis, cellsPerAxis, {.usesQuads = true},
                                            [=](double u, double v) { return dvec3(u, v, warp * u * v); });
            Polygons doubleSidedFaces;
            for (const Polygon& quad : getPolygons(frontSide)) {
                doubleSidedFaces.insert(doubleSidedFaces.end(), {{quad[0], quad[1], quad[2]},
                                                                 {quad[0], quad[2], quad[3]},
                                                                 {quad[3], quad[2], quad[1]},
                                                                 {quad[3], quad[1], quad[0]}});
            }
            const Mesh sheet =
                makeMesh({frontSide.positions.begin(), frontSide.positions.end()}, doubleSidedFaces);
            EXPECT_THAT(countFindings(makeScene(sheet), Severity::Warning), IsEmpty())
                << cellsPerAxis << " " << warp;
        }
    }
    const Mesh tetrahedron =
        makeMesh({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {{0, 1, 2}, {0, 2, 3}, {0, 3, 1}, {1, 3, 2}});
    EXPECT_EQ(countFindings(makeScene(tetrahedron), Severity::Error),
              (FindingCounts{{"inside-out-shell", 1}}));
}

TEST(Check, ReportsNoErrorsForValidModels) {
    for (const char* name :
         {"obj_quads_groups_materials.obj", "obj_double_sided_faces.obj", "stl_hollow_solid.stl",
          "gltf_mirrored_node.gltf", "stl_chamfer_crease_angle.stl", "obj_smoothing_groups.obj"}) {
        EXPECT_THAT(countFindings(name, Severity::Warning), IsEmpty()) << name;
    }
    for (const char* name : {"MD2/sydney.md2", "MD2/faerie.md2", "OBJ/WusonOBJ.obj", "Collada/duck.dae"}) {
        EXPECT_THAT(countFindings(loadModel(getAssimpModelPath(name))->scene, Severity::Error), IsEmpty())
            << name;
    }
}

TEST(Check, AcceptsBentNormals) {
    Mesh mesh = bakeStoredNormals(makeTorus(30, 15), {.crease = kFullySmoothDegrees});
    mesh.normals.values = generateArray(mesh.normals.values.size(), [&](Index i) {
        return glm::normalize(mesh.normals.values[i] + vec3(0, 0, 0.95F));
    });
    EXPECT_THAT(countFindings(makeScene(mesh)), IsEmpty());
}

TEST(Check, ReportsWarningsAndNotes) {
    EXPECT_EQ(countFindings("obj_degenerate_faces.obj")["degenerate-face"], 2);
    EXPECT_EQ(countFindings("gltf_mirrored_node.gltf")["mirrored-node"], 1);
    EXPECT_EQ(countFindings(makeScene(
                  makeMesh(toVector(makeBox().positions), {{0, 2, 3, 1}, {2, 3, 1, 0}})))["duplicate-face"],
              1);
    EXPECT_EQ(countFindings(makeScene(makeMesh(toVector(makeBox().positions), {{0, 2, 3, 1}}))),
              (FindingCounts{{"missing-normals", 1}, {"open-edge", 4}}));
    EXPECT_EQ(countFindings(makeScene(bakeStoredNormals(makeTorus(30, 15), {.crease = 0}))),
              (FindingCounts{{"faceted", 900}}));
}

TEST(Check, ReportsMoebiusStripAsNonOrientable) {
    const Mesh openStrip = makeGrid(20, 1, {.usesQuads = true}, [](double u, double v) {
        const double angle = 2 * std::numbers::pi * u;
        return dvec3(dvec2(std::cos(angle), std::sin(angle)) * (3 + (v - 0.5) * std::cos(angle / 2)),
                     (v - 0.5) * std::sin(angle / 2));
    });
    Polygons polygons = getPolygons(openStrip);
    for (Index& vertex : polygons.back()) vertex = vertex == 20 ? 21 : vertex == 41 ? 0 : vertex;
    EXPECT_EQ(countFindings(makeScene(makeMesh(toVector(openStrip.positions), polygons)), Severity::Warning),
              (FindingCounts{{"non-orientable-shell", 1}}));
}

TEST(Repair, ReversesFlippedFaceAtNonManifoldEdge) {
    const Scene scene = loadModel(getDataPath("stl_nonmanifold_edge_flipped_face.stl"))->scene;
    EXPECT_EQ(countFindings(scene, Severity::Warning),
              (FindingCounts{{"flipped-face", 1}, {"non-manifold-edge", 1}}));
    const Scene repaired = runRepair(scene);
    EXPECT_TRUE(repaired.meshes[0].isFaceReversed(14));
    EXPECT_THAT(computeFaceNormal(repaired.meshes[0], 14).unitNormal, Near(0, 0, 1));
    EXPECT_NEAR(computeSceneStatistics(repaired).volume, 2, 1e-6);
}

TEST(Repair, RestoresDamagedTorusAndPreservesValidNormals) {
    const Scene damaged = loadModel(getDataPath("obj_flipped_faces_and_inverted_normals.obj"))->scene;
    EXPECT_EQ(countFindings(damaged), (FindingCounts{{"flipped-face", 20}, {"inverted-normal", 10}}));
    const Scene repaired = runRepair(damaged);
    const Buffer<vec3>& damagedNormals = damaged.meshes[0].normals.values;
    EXPECT_EQ(
        countIndicesIf(damagedNormals.size(),
                       [&](Index i) { return damagedNormals[i] != repaired.meshes[0].normals.values[i]; }),
        10);
    Task task;
    EXPECT_LT(compareScenes(loadModel(getDataPath("obj_quads_groups_materials.obj"))->scene, repaired, task)
                  .normals.getMaxDegrees(),
              0.02);
    EXPECT_THAT(countFindings(repaired), IsEmpty());
    EXPECT_TRUE(runRepair(repaired).meshes[0].normals.sharesStorage(repaired.meshes[0].normals));
}

TEST(Repair, RepairsRandomDefectsWithDetectedSettings) {
    for (unsigned seed = 0; const Weighting weighting : kClassicWeightings) {
        Random random(++seed);
        const Mesh validMesh = bakeStoredNormals(
            toTriangleMesh(concatenateMeshes(makeTorus(30, 16, {.jitter = 0.25, .seed = seed}),
                                             makeBox(vec3(5), vec3(6)))),
            {weighting, 60});
        Array<vec3> values = copyToArray(validMesh.normals.values);
        for (const float factor : {-1.0F, 0.0F, 3.0F, std::nanf("")}) {
            for (int i = 0; i < 6; ++i) values[random.sampleIndex(values.size())] *= factor;
        }
        values.back() = vec3(0);
        Mesh damaged = validMesh;
        damaged.normals.values = std::move(values);
        EXPECT_EQ(countFindings(makeScene(damaged), Severity::Error).size(), 3);
        const Scene repaired = runRepair(makeScene(damaged));
        EXPECT_LT(computeMaxAngleDegrees(validMesh.normals, repaired.meshes[0].normals), 0.02)
            << getEnumName(weighting);
        EXPECT_THAT(countFindings(repaired, Severity::Error), IsEmpty());
    }
}

TEST(Repair, AddsNoHardEdgesWhenRepairingInvertedNormals) {
    const Mesh validMesh = bakeStoredNormals(concatenateMeshes(makeTorus(30, 16), makeBox(vec3(5), vec3(6))),
                                             {.crease = kFullySmoothDegrees});
    Mesh damaged = validMesh;
    const std::size_t normalCount = validMesh.normals.values.size();
    damaged.normals.values = generateArray(normalCount, [&](Index i) {
        return validMesh.normals.values[i] * (i + 6 >= normalCount ? -1.0F : 1.0F);
    });
    EXPECT_LT(computeMaxAngleDegrees(validMesh.normals, runRepair(makeScene(damaged)).meshes[0].normals),
              0.02);
}

TEST(Check, DoesNotReportCreaseOnSeamAsCrack) {
    Mesh mesh = makeTorus(24, 12, {.jitter = 0.3});
    mesh.uvSets = {{Array<vec2>{{0, 0}, {1, 1}},
                    generateArray(mesh.getCornerCount(), [](Index c) { return c / 600 % 2; })}};
    EXPECT_EQ(countFindings(makeScene(bakeStoredNormals(mesh, {.crease = 25}))).count("seam-crack"), 0);
}

TEST(Repair, RepairsSeamCracksOnlyIfEnabled) {
    const Scene scene = loadModel(getDataPath("gltf_uv_seam_split_vertices.glb"))->scene;
    EXPECT_EQ(countFindings(runRepair(scene)).count("seam-crack"), 1);
    EXPECT_THAT(findNormalsAt(runRepair(scene, FindingKind::SeamCrack), {1, 0, 0}),
                ElementsAre(Near(1, 0, 0)));
}

TEST(Repair, RecomputesStaleTangentsIfEnabled) {
    Scene scene = loadModel(getDataPath("gltf_tangents_after_recompute.gltf"))->scene;
    scene.meshes.edit(0).normals = recomputeSceneNormals(scene).meshes[0].normals;
    EXPECT_EQ(countFindings(scene).count("stale-tangent"), 1);
    EXPECT_EQ(countFindings(runRepair(scene, FindingKind::StaleTangent)).count("stale-tangent"), 0);
}

TEST(Repair, FlipsSelectedShell) {
    const Scene scene = makeScene(bakeStoredNormals(concatenateMeshes(makeBox(), makeBox(vec3(2), vec3(4)))));
    Task task;
    const Scene flipped = makeScene(flipFaces(scene, scene.meshes[0], FlipScope::Shell, 7, task));
    EXPECT_NEAR(computeSceneStatistics(flipped).volume, 1 - 8, 1e-6);
    EXPECT_THAT(findNormalsAt(flipped, {4, 4, 4}), Contains(Near(0, 0, -1)));
}

TEST(Compare, MatchesCornersAcrossSplitVertices) {
    const TempDirectory tempDirectory;
    const Mesh flatShadedBox = bakeStoredNormals(makeBox());
    Task task;
    EXPECT_EQ(
        compareScenes(makeScene(flatShadedBox),
                      loadModel(tempDirectory.saveScene(makeScene(flatShadedBox), "split.ply"))->scene, task)
            .normals.changedCount,
        0);
    const SceneComparison comparison =
        compareScenes(makeScene(recomputeMeshNormals(makeBox(), {.crease = kFullySmoothDegrees})),
                      loadModel(tempDirectory / "split.ply")->scene, task);
    EXPECT_EQ(comparison.normals.changedCount, 24);
    EXPECT_NEAR(comparison.meanDegrees, glm::degrees(std::acos(1 / std::sqrt(3))), 1e-3);
    EXPECT_THAT(comparison.otherDifferences, IsEmpty());
}

TEST(Probe, ReportsNormalizedFaceWeights) {
    Task task;
    std::vector<double> weights;
    for (const FaceContribution& c : computeFaceContributions(Surface(makeBox(vec3(0), {4, 2, 1}), task), 0,
                                                              {Weighting::Area, kFullySmoothDegrees})) {
        weights.push_back(std::round(14 * c.weight));
    }
    EXPECT_THAT(weights, UnorderedElementsAre(2, 4, 8));
}

}  // namespace
}  // namespace normalscope::testing
