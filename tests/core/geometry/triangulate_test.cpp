#include "core/geometry/face_normals.h"
#include "tests/support/matchers.h"

#include <numbers>

namespace normalscope::testing {
namespace {

/// A polygon in the plane z = 0 whose corners lie at random distances from the origin.
Mesh makeStarPolygon(Index cornerCount, unsigned seed) {
    Random random(seed);
    std::vector<vec3> positions;
    Polygon polygon;
    for (Index i = 0; i < cornerCount; ++i) {
        const double angle = 2 * std::numbers::pi * i / cornerCount;
        positions.emplace_back(random.sampleUniform(0.3, 1) * dvec3(std::cos(angle), std::sin(angle), 0));
        polygon.push_back(i);
    }
    return makeMesh(positions, {polygon});
}

void expectValidTriangulation(const Mesh& polygon) {
    const Mesh triangleMesh = toTriangleMesh(polygon);
    ASSERT_EQ(triangleMesh.getFaceCount(), polygon.getCornerCount() - 2);
    double totalArea = 0;
    for (const FaceNormal& face : computeFaceNormals(triangleMesh)) {
        EXPECT_GE(face.unitNormal.z, 0);
        totalArea += face.area;
    }
    EXPECT_NEAR(totalArea, computeFaceNormal(polygon, 0).area, 1e-4);
}

TEST(Triangulate, TriangulatesConcavePolygonsWithoutOverlap) {
    for (unsigned seed = 0; seed < 60; ++seed) expectValidTriangulation(makeStarPolygon(4 + seed, seed));
}

TEST(Triangulate, TriangulatesLargePolygon) {
    expectValidTriangulation(makeStarPolygon(20'000, 1));
}

}  // namespace
}  // namespace normalscope::testing
