#include "core/edit/transfer.h"

#include "core/scene/reverse.h"
#include "tests/core/edit/edit_fixture.h"

namespace normalscope::testing {
namespace {

class TransferTest : public EditFixture {
protected:
    TransferResult transferField(const NormalField& field, const TransferOptions& options = {}) {
        return transferNormals(scene, selectWholeMeshes(scene, {}), field, options, context);
    }

    Mesh transferFrom(const Mesh& source) {
        return transferField(*makeSurfaceField(makeScene(source), {}, dmat4(1), task)).scene.meshes[0];
    }

    static double computeMaxError(const Mesh& mesh, const std::function<dvec3(Index corner)>& getExpected) {
        return std::ranges::max(generateArray(mesh.getCornerCount(), [&](Index c) {
            return computeAngleDegrees(mesh.normals.at(c), getExpected(c));
        }));
    }
};

TEST_F(TransferTest, InterpolatesSmoothSourceWithoutSplittingVertices) {
    Mesh source = makeTorus(200, 100);
    const auto computeExactNormal = [](const vec3& p) {
        return glm::normalize(p - 2.0F * glm::normalize(vec3(p.x, p.y, 0)));
    };
    source.normals = source.makePerVertexAttribute<vec3>(generateArray(
        source.getVertexCount(), [&](Index v) { return computeExactNormal(source.positions[v]); }));
    setMesh(makeTorus(13, 7, {.jitter = 0.3}), 180);
    const Mesh result = transferFrom(source);
    EXPECT_LT(
        computeMaxError(result, [&](Index c) { return computeExactNormal(result.getCornerPosition(c)); }),
        0.05);
    EXPECT_EQ(result.normals.values.size(), result.getVertexCount());
}

TEST_F(TransferTest, KeepsHardEdgesOfSourceAtAnyOffset) {
    for (const float size : {0.9F, 1.0F, 1.05F, 3.0F}) {
        setMesh(toTriangleMesh(makeBox(vec3(-size), vec3(size))), 180);
        const Mesh result = transferFrom(bakeStoredNormals(makeBox(vec3(-1), vec3(1))));
        EXPECT_LT(
            computeMaxError(result, [&](Index c) { return computeFaceNormal(result, c / 3).unitNormal; }),
            1e-3)
            << size;
    }
}

TEST_F(TransferTest, ThinWallTakesItsOwnSide) {
    const auto makeWall = [](double z) {
        const auto makeSheet = [](double height) {
            return transformPositions(makePlane(4), [=](const dvec3& p) { return p + dvec3(0, 0, height); });
        };
        return concatenateMeshes(makeSheet(z + 0.01),
                                 reverseFaces(makeSheet(z), makeFilledArray<std::uint8_t>(16, 1)));
    };
    setMesh(makeWall(0.03), 180);
    const Mesh result = transferFrom(makeWall(0));
    EXPECT_LT(computeMaxError(result, [&](Index c) { return computeFaceNormal(result, c / 4).unitNormal; }),
              1e-3);
}

TEST_F(TransferTest, LeavesTakeTheNearSideOfARoundSource) {
    setMesh(transformPositions(makeStrips(60, 1, {0.05, 0.05}),
                               [](const dvec3& p) { return p + 0.5 * glm::normalize(p); }),
            180);
    Mesh sphere = makeRandomSphere(1500, 1);
    sphere.normals = sphere.makePerVertexAttribute(sphere.positions);
    const Mesh result = transferFrom(transformPositions(sphere, [](const dvec3& p) { return 2.0 * p; }));
    EXPECT_LT(computeMaxError(result, [&](Index c) { return result.getCornerPosition(c); }), 25);
}

TEST_F(TransferTest, ShapesGiveTheirExactNormals) {
    setMesh(makeBox({-1, -2, -4}, {1, 2, 4}), 0);
    const std::vector<dvec3> positions = getSelectedPositions(scene, selectWholeMeshes(scene, {}), context);
    for (const auto& [shape, expected] : {std::pair(FieldShape::Sphere, dvec3(1, 2, 4)),
                                          {FieldShape::Ellipsoid, dvec3(4, 2, 1)},
                                          {FieldShape::Hull, dvec3(1)}}) {
        const std::vector<vec3> normals = findNormalsAt(
            transferField(*makeShapeField(shape, positions, std::nullopt, task)).scene, {1, 2, 4});
        ASSERT_EQ(normals.size(), 1);
        EXPECT_LT(computeAngleDegrees(normals[0], expected), 1e-3) << getEnumName(shape);
    }
}

TEST_F(TransferTest, BlendsByAngleAndSkipsDistantVertices) {
    setMesh(makePlane(4), 180);
    EXPECT_THAT(
        findNormalsAt(transferField(*makeDirectionField({1, 0, 0}), {.blend = 1 / 3.0}).scene, dvec3(0)),
        ElementsAre(Near(0.5, 0, std::sqrt(0.75))));
    const Mesh wall = makeMesh({{0, 0, -1}, {0, 4, -1}, {0, 4, 1}, {0, 0, 1}}, {{0, 1, 2, 3}});
    const TransferResult result =
        transferField(*makeSurfaceField(makeScene(wall), {}, dmat4(1), task), {.maxDistance = 1.5});
    EXPECT_EQ(result.skippedVertexCount, 15);
    EXPECT_THAT(findNormalsAt(result.scene, {1, 2, 0}), ElementsAre(Near(1, 0, 0)));
    EXPECT_THAT(findNormalsAt(result.scene, {2, 2, 0}), ElementsAre(Near(0, 0, 1)));
}

}  // namespace
}  // namespace normalscope::testing
