#include "core/normals/average.h"
#include "tests/support/matchers.h"

#include <glm/ext/matrix_transform.hpp>
#include <tbb/global_control.h>

#include <numbers>
#include <ranges>

namespace normalscope::testing {
namespace {

class EveryWeighting : public ::testing::TestWithParam<Weighting> {
protected:
    /// The noise amplitude is large enough for a 30° crease angle to split many vertices.
    static Mesh makePerturbedTorus(Index columnCount = 30) {
        Random random(7);
        return transformPositions(
            makeTorus(columnCount, columnCount / 2, {.jitter = 0.3}),
            [&](const dvec3& p) { return p + random.sampleDirection() / static_cast<double>(columnCount); });
    }
    static IndexedAttribute<vec3> computeCornerNormals(const Mesh& mesh, double creaseDegrees = 30) {
        return recomputeMeshNormals(mesh, {GetParam(), creaseDegrees}).normals;
    }
};

TEST_P(EveryWeighting, ProducesUnitNormalsForRandomPolygons) {
    Random random(3);
    std::vector<vec3> positions(30);
    std::ranges::generate(
        positions, [&] { return vec3{random.sampleIndex(3), random.sampleIndex(3), random.sampleIndex(3)}; });
    Polygons polygons(300);
    for (Polygon& polygon : polygons) {
        std::generate_n(std::back_inserter(polygon), 3 + random.sampleIndex(3),
                        [&] { return random.sampleIndex(positions.size()); });
    }
    const IndexedAttribute<vec3> normals = computeCornerNormals(makeMesh(positions, polygons), 100);
    for (Index c = 0; c < normals.indices.size(); ++c) ASSERT_NEAR(glm::length(normals.at(c)), 1, 1e-6);
}

TEST_P(EveryWeighting, IsScaleInvariant) {
    for (const int exponent : {-30, 24}) {
        EXPECT_LT(computeMaxAngleDegrees(computeCornerNormals(makePerturbedTorus()),
                                         computeCornerNormals(transformPositions(
                                             makePerturbedTorus(),
                                             [&](const dvec3& p) { return p * std::ldexp(1.0, exponent); }))),
                  0.001);
    }
}

TEST_P(EveryWeighting, IsFaceOrderInvariant) {
    const Mesh mesh = makePerturbedTorus();
    Polygons polygons = getPolygons(mesh);
    std::ranges::reverse(polygons);
    const IndexedAttribute<vec3> originalNormals = computeCornerNormals(mesh, kFullySmoothDegrees);
    const IndexedAttribute<vec3> reorderedNormals =
        computeCornerNormals(makeMesh(toVector(mesh.positions), polygons), kFullySmoothDegrees);
    for (Index c = 0; c < mesh.getCornerCount(); ++c) {
        ASSERT_LT(computeAngleDegrees(originalNormals.at(c),
                                      reorderedNormals.at(3 * (polygons.size() - 1 - c / 3) + c % 3)),
                  0.02);
    }
}

TEST_P(EveryWeighting, IsRotationEquivariant) {
    const dmat3 rotation(glm::rotate(dmat4(1), 1.1, glm::normalize(dvec3(1, 2, 3))));
    const IndexedAttribute<vec3> originalNormals =
        computeCornerNormals(makePerturbedTorus(), kFullySmoothDegrees);
    const IndexedAttribute<vec3> rotatedNormals = computeCornerNormals(
        transformPositions(makePerturbedTorus(), [&](const dvec3& p) { return rotation * p; }),
        kFullySmoothDegrees);
    for (Index c = 0; c < originalNormals.indices.size(); ++c) {
        ASSERT_LT(computeAngleDegrees(rotation * dvec3(originalNormals.at(c)), rotatedNormals.at(c)), 0.02);
    }
}

TEST_P(EveryWeighting, IsBitwiseIdenticalOnOneThread) {
    const Mesh mesh = makePerturbedTorus(320);
    const IndexedAttribute<vec3> parallelNormals = computeCornerNormals(mesh);
    const tbb::global_control threadLimit(tbb::global_control::max_allowed_parallelism, 1);
    const IndexedAttribute<vec3> serialNormals = computeCornerNormals(mesh);
    EXPECT_TRUE(asStringView(asBytes(parallelNormals.values)) == asStringView(asBytes(serialNormals.values)));
    EXPECT_TRUE(asStringView(asBytes(parallelNormals.indices)) ==
                asStringView(asBytes(serialNormals.indices)));
}

TEST_P(EveryWeighting, HighValenceConeApexNormalIsAxial) {
    constexpr Index kSideCount = 100'000;
    std::vector<vec3> positions{{0, 0, 1}};
    Polygons polygons;
    for (Index i = 0; i < kSideCount; ++i) {
        positions.emplace_back(std::cos(2 * std::numbers::pi * i / kSideCount),
                               std::sin(2 * std::numbers::pi * i / kSideCount), 0);
        polygons.push_back({0, 1 + i, 1 + (i + 1) % kSideCount});
    }
    EXPECT_LT(computeAngleDegrees(computeCornerNormals(makeMesh(positions, polygons)).at(0), {0, 0, 1}),
              0.02);
}

INSTANTIATE_TEST_SUITE_P(Normals, EveryWeighting,
                         ::testing::Values(Weighting::Uniform, Weighting::Area, Weighting::Angle,
                                           Weighting::AreaAngle, Weighting::Max, Weighting::Adaptive),
                         [](const auto& paramInfo) {
                             return QString(getEnumName(paramInfo.param)).replace('-', '_').toStdString();
                         });

TEST(Normals, FastPathMatchesGeneralPath) {
    Task task;
    const Mesh triangleMesh = makeTorus(40, 20, {.jitter = 0.45});
    // A jitter of 0.45 makes some quads concave.
    const Mesh quadMesh = makeTorus(40, 20, {.usesQuads = true, .jitter = 0.45});
    const Mesh mixedMesh =
        concatenateMeshes(quadMesh, transformPositions(triangleMesh, [](const dvec3& p) { return p + 9.0; }));
    for (const auto& [mesh, weighting] :
         std::views::cartesian_product(std::array{triangleMesh, quadMesh, mixedMesh}, kClassicWeightings)) {
        const Surface surface(mesh, task);
        const RingAverages rings = averageRings(surface, weighting, 4, task);
        EXPECT_GT(std::ranges::count(rings.states, RingState::Smooth), 600);
        for (Index p = 0; p < rings.states.size(); ++p) {
            if (rings.states[p] == RingState::Irregular) continue;
            ASSERT_LT(
                computeAngleDegrees(rings.normals[p],
                                    averageCorners(surface, surface.topology->getPointCorners(p), weighting)),
                0.002);
        }
    }
}

TEST(Normals, MaxWeightingIsExactOnSphere) {
    const Mesh sphere = recomputeMeshNormals(makeRandomSphere(500, 1), {Weighting::Max, kFullySmoothDegrees});
    EXPECT_LT(computeMaxAngleDegrees(sphere.normals, sphere.makePerVertexAttribute(sphere.positions)), 0.02);
}

TEST(Normals, GapsWiderThanRoundingAreNotJoined) {
    const Mesh sheets =
        makeMesh({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1e-4F}, {1, 0, 1e-4F}, {0, -1, 0.5F}},
                 {{0, 1, 2}, {4, 3, 5}});
    EXPECT_THAT(recomputeMeshNormals(sheets, {.crease = kFullySmoothDegrees}).normals.at(0), Near(0, 0, 1));
}

TEST(Normals, ThrowsWhenCancelled) {
    Task task;
    task.cancel();
    EXPECT_THROW(std::ignore = recomputeNormals(makeScene(makeBox()), {}, task), CancelledError);
}

}  // namespace
}  // namespace normalscope::testing
