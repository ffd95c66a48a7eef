#include "core/normals/point_cloud.h"

#include "tests/support/matchers.h"

namespace normalscope::testing {
namespace {

Buffer<vec3> makeTerrainPoints(double amplitude) {
    return makeGrid(
               60, 60, {.jitter = 0.4},
               [=](double u, double v) { return dvec3(u, v, amplitude * std::sin(9 * u) * std::cos(7 * v)); })
        .positions;
}

TEST(PointCloud, TorusNormalsPointOutward) {
    const Buffer<vec3> points = makeTorus(120, 50, {.jitter = 0.5}).positions;
    Task task;
    const Buffer<vec3> normals = estimatePointNormals(points, {}, task);
    for (std::size_t i = 0; i < points.size(); ++i) {
        const dvec3 tubeCenter = 2.0 * glm::normalize(dvec3(points[i].x, points[i].y, 0));
        ASSERT_LT(computeAngleDegrees(normals[i], dvec3(points[i]) - tubeCenter), 1);
    }
}

TEST(PointCloud, SmallCloudHasUnitNormals) {
    const Scene scene = recomputeSceneNormals(loadModel(getDataPath("ply_point_cloud.ply"))->scene);
    ASSERT_EQ(scene.meshes[0].normals.values.size(), 5);
    for (const vec3& normal : scene.meshes[0].normals.values) EXPECT_NEAR(glm::length(normal), 1, 1e-6);
}

TEST(PointCloud, TerrainNormalsPointUp) {
    Task task;
    for (const double amplitude : {-0.05, 0.0, 0.05}) {
        for (const vec3& normal : estimatePointNormals(makeTerrainPoints(amplitude), {}, task))
            ASSERT_GT(normal.z, 0.8);
    }
}

TEST(PointCloud, OpenSurfacePreservesStoredOrientation) {
    const Buffer<vec3> points = makeTerrainPoints(0.05);
    Task task;
    for (const vec3& normal : estimatePointNormals(points, Array<vec3>(points.size(), {0, 0, -1}), task)) {
        ASSERT_LT(normal.z, -0.8);
    }
}

TEST(PointCloud, TinyPlaneFarFromOriginHasUpwardNormals) {
    Array<vec3> points;
    for (const vec3& p : makeTerrainPoints(0)) points.emplace_back(1e-30F * vec2(p), -3e20F);
    Task task;
    for (const vec3& normal : estimatePointNormals(std::move(points), {}, task))
        ASSERT_NEAR(normal.z, 1, 1e-6);
}

TEST(PointCloud, ClosedSurfaceKeepsStoredOrientation) {
    const Buffer<vec3> points = makeTorus(120, 50).positions;
    Task task;
    const Buffer<vec3> outwardNormals = estimatePointNormals(points, {}, task);
    Array<vec3> inwardNormals;
    for (const vec3& normal : outwardNormals) inwardNormals.push_back(-normal);
    EXPECT_TRUE(
        std::ranges::equal(estimatePointNormals(points, Array<vec3>(inwardNormals), task), inwardNormals));
}

TEST(PointCloud, NormalsFaceTheViewpointAtAnyNeighborCount) {
    const Buffer<vec3> points = makeRandomSphere(2000, 1).positions;
    Task task;
    for (const std::size_t neighborCount : {12, 200}) {
        const Buffer<vec3> normals =
            estimatePointNormals(points, {}, task, {neighborCount, dvec3(0.1, 0, 0)});
        for (std::size_t i = 0; i < points.size(); ++i)
            ASSERT_LT(computeAngleDegrees(normals[i], -points[i]), 3);
    }
}

}  // namespace
}  // namespace normalscope::testing
