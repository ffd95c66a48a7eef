#include "core/edit/direction_operations.h"
#include "core/edit/filter_operations.h"
#include "core/edit/mirror_map.h"
#include "core/edit/scene_delta.h"
#include "core/edit/shading_operations.h"
#include "core/normals/compute.h"
#include "core/normals/tangents.h"
#include "tests/core/edit/edit_fixture.h"

#include <numbers>

namespace normalscope::testing {
namespace {

using enum ElementType;
using OperationTest = EditFixture;

constexpr double kHalfSqrt2 = std::numbers::sqrt2 / 2;
constexpr double kInverseSqrt3 = std::numbers::inv_sqrt3;

bool isOnTop(const vec3& p) {
    return p.z == 1;
}

TEST_F(OperationTest, HardenedEdgesSplitFansAndSurviveRecompute) {
    setMesh(makeBox(), 180);
    const Scene edited =
        setEdgeState(scene, selectWhere(Edge, isOnTop), EdgeOverride::Hard, Weighting::Angle, context);
    for (const Scene& result : {edited, recomputeSceneNormals(edited, {.crease = 180})}) {
        EXPECT_THAT(findNormalsAt(result, {1, 1, 1}),
                    UnorderedElementsAre(Near(0, 0, 1), Near(kHalfSqrt2, kHalfSqrt2, 0)));
        EXPECT_THAT(findNormalsAt(result, {1, 1, 0}),
                    ElementsAre(Near(kInverseSqrt3, kInverseSqrt3, -kInverseSqrt3)));
    }
    const Scene unlocked = setLocked(edited, selectWhere(Edge, isOnTop), false, context);
    EXPECT_EQ(findNormalsAt(recomputeSceneNormals(unlocked, {.crease = 180}), {1, 1, 1}).size(), 1);
}

TEST_F(OperationTest, SoftenedEdgeJoinsFansAndSurvivesRecomputeAndFlip) {
    setMesh(makeBox(), 0);
    const Scene edited =
        setEdgeState(scene, selectWhere(Edge, [](const vec3& p) { return p.x == 1 && p.y == 1; }),
                     EdgeOverride::Soft, Weighting::Angle, context);
    EXPECT_THAT(findNormalsAt(edited, {1, 1, 1}),
                UnorderedElementsAre(Near(0, 0, 1), Near(kHalfSqrt2, kHalfSqrt2, 0)));
    const Scene flipped = flipSelectedFaces(edited, makeQueries().selectAll(Face), context);
    EXPECT_THAT(findNormalsAt(recomputeSceneNormals(flipped, {.crease = 0}), {1, 1, 1}),
                UnorderedElementsAre(Near(0, 0, -1), Near(-kHalfSqrt2, -kHalfSqrt2, 0)));
}

TEST_F(OperationTest, SetFromFacesFlattensPanelAndKeepsBevelSmooth) {
    setMesh(makeGrid(
                3, 1, {.usesQuads = true},
                [](double u, double v) { return dvec3(std::round(3 * u), v, u > 0.2 && u < 0.8 ? 1 : 0.5); }),
            180);
    const Scene edited =
        recomputeSceneNormals(setFromFaces(scene, selectWhere(Face, isOnTop), context), {.crease = 180});
    EXPECT_THAT(findNormalsAt(edited, {1, 0, 1}), ElementsAre(Near(0, 0, 1)));
    EXPECT_EQ(findNormalsAt(edited, {0, 0, 0.5}), findNormalsAt(scene, {0, 0, 0.5}));
}

TEST_F(OperationTest, RecomputeSelectionMatchesWholeRecomputeAndSkipsLocks) {
    for (const Weighting weighting : {Weighting::Area, Weighting::Adaptive}) {
        setMesh(makeTorus(16, 12, {.jitter = 0.3}), 0);
        const Scene locked =
            setLocked(scene, selectWhere(Vertex, [](const vec3& p) { return p.y > 1; }), true, context);
        const Mesh edited =
            recomputeSelection(locked, selectWhere(Vertex, [](const vec3& p) { return p.x > 0; }),
                               {weighting, 180}, context)
                .meshes[0];
        const Mesh whole = recomputeMeshNormals(scene.meshes[0], {weighting, 180});
        for (Index c = 0; c < edited.getCornerCount(); ++c) {
            const vec3& p = edited.getCornerPosition(c);
            ASSERT_LT(computeAngleDegrees(edited.normals.at(c),
                                          (p.x > 0 && p.y <= 1 ? whole : scene.meshes[0]).normals.at(c)),
                      1e-3);
        }
    }
}

TEST_F(OperationTest, AverageJoinsMeshes) {
    scene =
        makeScene(bakeStoredNormals(makeMesh({{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}}, {{0, 1, 2, 3}})));
    scene.addMeshNode(
        bakeStoredNormals(makeMesh({{1, 0, 0}, {1, 0, -1}, {1, 1, -1}, {1, 1, 0}}, {{0, 1, 2, 3}})));
    const Scene edited = averageNormals(scene, makeQueries().selectAll(Vertex), context);
    EXPECT_THAT(findNormalsAt(edited, {1, 0, 0}), ::testing::Each(Near(kHalfSqrt2, 0, kHalfSqrt2)));
    EXPECT_THAT(findNormalsAt(edited, {0, 0, 0}), ElementsAre(Near(0, 0, 1)));
}

TEST_F(OperationTest, SmoothMovesTowardNeighborsAndKeepsHardEdges) {
    setMesh(makePlane(4), 180);
    const ElementSelection center = selectWhere(Vertex, [](const vec3& p) { return p == vec3(2, 2, 0); });
    const Scene bent = setDirection(scene, center, {2, 0, 0}, context);
    EXPECT_THAT(findNormalsAt(smoothNormals(bent, center, 1, 0.5F, context), {2, 2, 0}),
                ElementsAre(Near(kHalfSqrt2, 0, kHalfSqrt2)));
    setMesh(makeBox(), 0);
    EXPECT_EQ(computeMaxAngleDegrees(
                  smoothNormals(scene, makeQueries().selectAll(Face), 9, 0.5F, context).meshes[0].normals,
                  scene.meshes[0].normals),
              0);
}

TEST_F(OperationTest, DirectionsAreInWorldSpace) {
    setMesh(makeBox(), 180);
    scene.nodes.edit(0).scale = {-2, 1, 3};
    const ElementSelection corner = selectWhere(Vertex, [](const vec3& p) { return p == vec3(1); });
    const Scene edited = setDirection(scene, corner, {1, 0, 1}, context);
    const dvec3 position(-2, 1, 3);
    EXPECT_THAT(findNormalsAt(edited, position), ElementsAre(Near(kHalfSqrt2, 0, kHalfSqrt2)));
    EXPECT_THAT(summarizeSelection(edited, corner, context).meanNormal, Near(kHalfSqrt2, 0, kHalfSqrt2));
    EXPECT_THAT(findNormalsAt(rotateNormals(edited, corner,
                                            glm::angleAxis(std::numbers::pi / 2, dvec3(0, 0, 1)), context),
                              position),
                ElementsAre(Near(0, kHalfSqrt2, kHalfSqrt2)));
    EXPECT_THAT(findNormalsAt(aimNormals(edited, corner, {-2, 4, 7}, true, context), position),
                ElementsAre(Near(0, -0.6, -0.8)));
    EXPECT_THAT(findNormalsAt(negateNormals(edited, corner, context), position),
                ElementsAre(Near(-kHalfSqrt2, 0, -kHalfSqrt2)));
    EXPECT_THROW((void)setDirection(scene, corner, dvec3(0), context), Error);
}

TEST_F(OperationTest, DirectionHoldsInThePose) {
    scene = recomputeSceneNormals(makeSkinnedStrip());
    context.animationTime = {0, 1};
    const Mesh posed = bakeScene(setDirection(scene, makeQueries().selectAll(Vertex), {0, 3, 4}, context),
                                 context.animationTime)
                           .meshes[0];
    for (Index c = 0; c < posed.getCornerCount(); ++c) EXPECT_THAT(posed.normals.at(c), Near(0, 0.6, 0.8));
}

TEST_F(OperationTest, MirrorReflectsTheDirection) {
    setMesh(transformPositions(makePlane(2), [](const dvec3& p) { return p - dvec3(1, 0, 0); }), 180);
    const ElementSelection left = selectWhere(Vertex, [](const vec3& p) { return p.x <= 0; });
    const Scene edited = setDirection(scene, MirrorMap(scene, context).addCounterparts(scene, left, context),
                                      {3, 0, 4}, context);
    EXPECT_THAT(findNormalsAt(edited, {-1, 0, 0}), ElementsAre(Near(0.6, 0, 0.8)));
    EXPECT_THAT(findNormalsAt(edited, {0, 0, 0}), ElementsAre(Near(0, 0, 1)));
    EXPECT_THAT(findNormalsAt(edited, {1, 0, 0}), ElementsAre(Near(-0.6, 0, 0.8)));
}

TEST_F(OperationTest, TangentsAndMorphNormalsFollowAndRestore) {
    Mesh mesh = makePlane(6);
    // The morph target turns the plane by 90° around x.
    mesh.morphTargets = {
        {"turn",
         generateArray(mesh.getVertexCount(),
                       [&](Index v) { return vec3(0, -mesh.positions[v].y, mesh.positions[v].y); }),
         {},
         {}}};
    mesh.uvSets = {mesh.makePerVertexAttribute<vec2>(
        generateArray(mesh.getVertexCount(), [&](Index v) { return vec2(mesh.positions[v]); }))};
    setMesh(mesh, 180);
    scene.meshes.edit(0).tangents = computeTangents(Surface(scene.meshes[0], task), mesh.uvSets[0]);
    const ElementSelection center = selectWhere(Vertex, [](const vec3& p) { return p == vec3(2, 2, 0); });
    const Scene edited = setDirection(scene, center, {3, 0, 4}, context);
    const Mesh& result = edited.meshes[0];
    for (Index c = 0; c < result.getCornerCount(); ++c) {
        const bool isCenter = result.getCornerPosition(c) == vec3(2, 2, 0);
        EXPECT_THAT(result.tangents.at(c), isCenter ? Near(0.8, 0.0, -0.6) : Near(1.0, 0.0, 0.0));
        EXPECT_THAT(result.normals.at(c) + result.morphTargets[0].normals[result.normals.indices[c]],
                    isCenter ? Near(0.6, -0.8, 0.0) : Near(0.0, -1.0, 0.0));
    }
    EXPECT_FALSE(isEdited(scene, restoreSelection(edited, center, scene, context)));
}

TEST_F(OperationTest, EditsExportToEveryFormatWithNormals) {
    for (const std::string name : {"fbx_smoothing_groups.fbx", "obj_cube_all_smooth.obj",
                                   "gltf_instanced_morph.glb", "ply_face_normals_corner_colors.ply"}) {
        const TempDirectory directory;
        const auto model = loadModel(getDataPath(name));
        scene = model->scene;
        const ElementSelection vertex{
            Vertex, {{scene.nodes.back().mesh, {static_cast<Index>(scene.nodes.size() - 1), {0}}}}};
        const Scene edited = setDirection(scene, vertex, {2, 3, 6}, context);
        const dvec3 position = summarizeSelection(edited, vertex, context).bounds.getCenter();
        std::ignore = directory.saveScene(model, edited, name);
        EXPECT_THAT(findNormalsAt(loadModel(directory / name)->scene, position),
                    Contains(Near(2 / 7.0, 3 / 7.0, 6 / 7.0)))
            << name;
    }
}

TEST_F(OperationTest, DeltaOfLocalEditIsSmallAndExact) {
    setMesh(makeTorus(200, 100), 180);
    const Scene first = negateNormals(scene, {Vertex, {{0, {0, {5}}}}}, context);
    const Scene second = setFromFaces(first, {Face, {{0, {0, {777}}}}}, context);
    for (const auto& [base, target] : {std::pair(&first, &second), {&second, &first}, {&scene, &first}}) {
        const SceneDelta delta(*base, *target, scene);
        EXPECT_LT(delta.getByteCount(), 4000);
        const Mesh restored = delta.restoreScene(*base).meshes[0];
        EXPECT_EQ(toVector(restored.normals.values), toVector(target->meshes[0].normals.values));
        EXPECT_EQ(toVector(restored.normals.indices), toVector(target->meshes[0].normals.indices));
        EXPECT_EQ(toVector(restored.lockedNormals), toVector(target->meshes[0].lockedNormals));
    }
}

TEST(SceneDeltaMemory, CountsReplacedImagesAndNotMeshesSharedWithTheBase) {
    constexpr std::size_t kMeshCount = 1000;
    constexpr std::size_t kImageByteCount = 1'000'000;
    Scene original;
    for (std::size_t m = 0; m < kMeshCount; ++m) original.addMeshNode(makeBox());
    const Scene base = recomputeSceneNormals(original);
    Scene target = base;
    target.meshes.edit(7).name = "renamed";
    const SceneDelta delta(base, target, original);
    EXPECT_LT(delta.getByteCount(), kMeshCount * sizeof(Mesh) / 10);
    const Scene restored = delta.restoreScene(base);
    EXPECT_EQ(restored.meshes[7].name, "renamed");
    EXPECT_EQ(&restored.meshes[8], &base.meshes[8]);

    target.images.emplace_back().bytes = Array<char>(kImageByteCount, 0);
    EXPECT_EQ(SceneDelta(base, target, original).getByteCount(), delta.getByteCount() + kImageByteCount);
}

}  // namespace
}  // namespace normalscope::testing
