#include "core/normals/tangents.h"
#include "tests/support/matchers.h"

namespace normalscope::testing {
namespace {

Scene loadFullySmoothScene(const char* name, Weighting weighting = Weighting::Angle) {
    return recomputeSceneNormals(loadModel(getDataPath(name))->scene, {weighting, kFullySmoothDegrees});
}

TEST(NormalCases, NormalsAreContinuousAcrossUvSeams) {
    for (const Weighting weighting : {Weighting::Angle, Weighting::Max, Weighting::Adaptive}) {
        EXPECT_THAT(
            findNormalsAt(loadFullySmoothScene("gltf_uv_seam_split_vertices.glb", weighting), {1, 0, 0}),
            ElementsAre(Near(1, 0, 0)))
            << getEnumName(weighting);
    }
    for (const Weighting weighting : kClassicWeightings) {
        EXPECT_EQ(findNormalsAt(loadFullySmoothScene("gltf_uv_seam_split_vertices.glb", weighting), {1, 0, 0})
                      .size(),
                  1);
    }
}

TEST(NormalCases, DegenerateFacesHaveZeroWeight) {
    const Scene scene = loadFullySmoothScene("obj_degenerate_faces.obj");
    EXPECT_THAT(findNormalsAt(scene, {1, 0, 0}), ElementsAre(Near(1, 0, 0)));
    for (const vec3& normal : scene.meshes[0].normals.values) EXPECT_NEAR(glm::length(normal), 1, 1e-6);
}

TEST(NormalCases, PreservesPrecisionFarFromOrigin) {
    EXPECT_THAT(
        findNormalsAt(loadFullySmoothScene("obj_far_from_origin.obj"), {500000.11, 5400000.12, 300.13}),
        ElementsAre(Near(0.5774, 0.5774, 0.5774)));
}

TEST(NormalCases, DoubleSidedFaceNormalsDoNotCancel) {
    EXPECT_THAT(findNormalsAt(loadFullySmoothScene("obj_double_sided_faces.obj"), {0, 0, 1}),
                ElementsAre(Near(0, 0, 1), Near(0, 0, -1)));
}

TEST(NormalCases, SmoothingGroupsOverrideDefaultCrease) {
    const Scene scene = recomputeSceneNormals(loadModel(getDataPath("obj_smoothing_groups.obj"))->scene);
    EXPECT_THAT(findNormalsAt(scene, {0, 0, 0}),
                UnorderedElementsAre(Near(-0.3846, 0, 0.9231), Near(0, 0, 1)));
    EXPECT_THAT(findNormalsAt(scene, {12, 0, 0}), ElementsAre(Near(0.7071, 0, 0.7071)));
}

TEST(NormalCases, WeightingsMatchExpectedValuesOnTriangulatedBox) {
    const auto getCornerNormals = [](Weighting weighting) {
        return findNormalsAt(loadFullySmoothScene("obj_weighting_depends_on_triangulation.obj", weighting),
                             {4, 2, 1});
    };
    EXPECT_THAT(getCornerNormals(Weighting::Angle), ElementsAre(Near(0.5774, 0.5774, 0.5774)));
    EXPECT_THAT(getCornerNormals(Weighting::Uniform), ElementsAre(Near(0.6667, 0.3333, 0.6667)));
    EXPECT_THAT(getCornerNormals(Weighting::Area), ElementsAre(Near(0.2357, 0.2357, 0.9428)));
    // Each side contributes a right angle times half its area. The side areas are 2, 4 and 8.
    EXPECT_THAT(getCornerNormals(Weighting::AreaAngle), ElementsAre(Near(0.2182, 0.4364, 0.8729)));
}

TEST(NormalCases, DefaultCreasePreservesChamfer) {
    const Scene scene = recomputeSceneNormals(loadModel(getDataPath("stl_chamfer_crease_angle.stl"))->scene);
    EXPECT_THAT(findNormalsAt(scene, {4, 3, 2}),
                UnorderedElementsAre(Near(1, 0, 0), Near(0.7071, 0.7071, 0), Near(0, 0, 1)));
}

TEST(NormalCases, StoredNormalsRulePreservesHardEdges) {
    const Mesh flatShadedBox = bakeStoredNormals(makeBox(), {.crease = 0});
    EXPECT_EQ(
        findNormalsAt(recomputeSceneNormals(makeScene(flatShadedBox), {.crease = kFullySmoothDegrees,
                                                                       .hardEdgeRule = HardEdgeRule::Stored}),
                      {1, 1, 1})
            .size(),
        3);
    const Mesh smoothShadedBox = bakeStoredNormals(makeBox(), {.crease = kFullySmoothDegrees});
    EXPECT_THAT(findNormalsAt(
                    recomputeSceneNormals(makeScene(smoothShadedBox), {.hardEdgeRule = HardEdgeRule::Stored}),
                    {1, 1, 1}),
                ElementsAre(Near(0.5774, 0.5774, 0.5774)));
}

TEST(NormalCases, TangentsAlignWithUvs) {
    const Mesh mesh = loadFullySmoothScene("gltf_tangents_after_recompute.gltf").meshes[0];
    const auto corners = findIndicesIf(mesh.getCornerCount(),
                                       [&](Index c) { return mesh.getCornerPosition(c) == vec3(0, 0, 1); });
    ASSERT_THAT(corners, Not(IsEmpty()));
    for (const Index c : corners) {
        EXPECT_THAT(mesh.normals.at(c), Near(0, 0, 1));
        EXPECT_THAT(mesh.tangents.at(c), Near(1, 0, 0));
        EXPECT_EQ(mesh.tangents.at(c).w, 1);
    }
}

TEST(NormalCases, TangentsMatchReferenceMikkTSpace) {
    Mesh mesh = makeMesh({{0, 0, 0}, {1, 0, 0.3}, {1.2, 1, 0}, {-0.1, 0.9, 0.4}, {0.5, 0.4, 0.6}},
                         {{0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}});
    mesh.normals = mesh.makePerVertexAttribute<vec3>(
        {{-0.6, 0, 0.8}, {0, -0.6, 0.8}, {0.6, 0, 0.8}, {0, 0.6, 0.8}, {0, 0, 1}});
    Task task;
    const IndexedAttribute<vec4> tangents = computeTangents(
        Surface(mesh, task),
        mesh.makePerVertexAttribute<vec2>({{0, 0}, {1, 0.1}, {0.9, 1}, {0.2, 0.8}, {0.4, 0.5}}));
    // From Blender 3.4's calc_tangents.
    const std::array<vec3, 5> expected{{{0.78546, -0.18989, 0.58906},
                                        {0.98537, -0.13635, -0.10223},
                                        {0.79962, -0.03064, -0.59972},
                                        {0.97399, -0.18127, 0.13594},
                                        {0.9942, -0.10756, 0}}};
    for (Index c = 0; c < mesh.getCornerCount(); ++c)
        EXPECT_LT(computeAngleDegrees(tangents.at(c), expected.at(mesh.cornerVertices[c])), 0.01) << c;
}

}  // namespace
}  // namespace normalscope::testing
