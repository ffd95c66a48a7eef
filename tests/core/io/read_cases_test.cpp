#include "core/geometry/measure.h"
#include "core/image/image.h"
#include "tests/support/matchers.h"

#include <sstream>

namespace normalscope::testing {
namespace {

struct ExpectedCase {
    std::string fileName;
    std::size_t triangleCount = 0;
    Bounds bounds;
    std::string description;
};

std::vector<ExpectedCase> readExpectedCases() {
    std::istringstream table(readFileContents(getDataPath("expected.tsv")));
    std::vector<ExpectedCase> cases;
    ExpectedCase c;
    std::getline(table, c.description);
    while (table >> c.fileName >> c.triangleCount >> c.bounds.min.x >> c.bounds.min.y >> c.bounds.min.z >>
           c.bounds.max.x >> c.bounds.max.y >> c.bounds.max.z) {
        std::getline(table, c.description);
        cases.push_back(c);
    }
    return cases;
}

Scene loadCaseScene(const char* name) {
    return loadModel(getDataPath(name))->scene;
}

TEST(ReadCases, HaveExpectedTriangleCountsAndBounds) {
    ASSERT_EQ(readExpectedCases().size(), 31);
    for (const ExpectedCase& c : readExpectedCases()) {
        SCOPED_TRACE(c.fileName);
        const auto model = loadModel(getDataPath(c.fileName));
        const SceneStatistics statistics = computeSceneStatistics(model->scene);
        EXPECT_THAT(model->warnings, IsEmpty());
        EXPECT_EQ(statistics.triangleCount, c.triangleCount);
        EXPECT_LT(glm::distance(statistics.bounds.min, c.bounds.min) +
                      glm::distance(statistics.bounds.max, c.bounds.max),
                  1e-3);
        if (c.description.contains("closed pyramid of volume 4")) {
            EXPECT_NEAR(statistics.volume, 4, 2e-3);
        }
    }
}

TEST(ReadCases, HaveExpectedAreasAndVolumes) {
    EXPECT_NEAR(computeSceneStatistics(loadCaseScene("obj_concave_ngon.obj")).area, 30, 1e-5);
    EXPECT_NEAR(computeSceneStatistics(loadCaseScene("obj_negative_indices.obj")).volume, 5, 1e-5);
    EXPECT_NEAR(computeSceneStatistics(loadCaseScene("stl_hollow_solid.stl")).volume, 56, 1e-5);
    EXPECT_NEAR(computeSceneStatistics(loadCaseScene("obj_far_from_origin.obj")).volume, 0.001, 1e-8);
}

TEST(ReadCases, HaveExpectedStoredNormals) {
    EXPECT_THAT(findNormalsAt(loadCaseScene("gltf_interleaved_buffer.glb"), {1.5, 1.5, 3.25}),
                ElementsAre(Near(0, 0, 1)));
    EXPECT_THAT(findNormalsAt(loadCaseScene("stl_zero_facet_normals.stl"), {2.5, 0.5, 0.25}),
                AllOf(Contains(Near(0, 0, -1)), Contains(Near(0.9487, 0, 0.3162))));
    EXPECT_THAT(findNormalsAt(loadCaseScene("gltf_mirrored_node.gltf"), {-3, 0, 0}),
                Contains(Near(-0.3333, 0.6667, 0.6667)));
}

TEST(ReadCases, HaveExpectedMaterialsAndTextures) {
    const Scene bomScene = loadCaseScene("obj_utf8_bom.obj");
    EXPECT_EQ(bomScene.getMaterial(bomScene.meshes[0].submeshes[0].material).name, "orange");
    EXPECT_THAT(bomScene.materials[0].diffuse, Near(1, 0.5, 0.25));
    const Scene spacedPathScene = loadCaseScene("obj_mtllib_spaces_backslash_texture.obj");
    EXPECT_THAT(spacedPathScene.materials.at(0).diffuse, Near(1, 0.5, 0.25));
    EXPECT_THAT(decodeImage(spacedPathScene.images.at(spacedPathScene.materials[0].diffuseMap.image).bytes)
                    .value_or(DecodedImage())
                    .rgba,
                ElementsAre(glm::u8vec4(0, 255, 0, 255)));
}

TEST(ReadCases, VertexColorsApplyOnlyToTheirObject) {
    const Scene scene = loadCaseScene("obj_vertex_colours_on_one_object.obj");
    EXPECT_THAT(scene.meshes[0].colors.at(0, vec4(1)), Near(1, 1, 1));
    const Mesh& pyramid = scene.meshes.at(1);
    for (Index c = 0; c < pyramid.getCornerCount(); ++c) {
        EXPECT_EQ(pyramid.colors.at(c),
                  pyramid.getCornerPosition(c).z > 3 ? vec4(1, 0, 0, 1) : vec4(0, 0, 1, 1));
    }
}

TEST(ReadCases, PointCloudHasNoFaces) {
    const Mesh cloud = loadCaseScene("ply_point_cloud.ply").meshes.at(0);
    EXPECT_TRUE(cloud.isPointCloud());
    EXPECT_EQ(cloud.points.size(), 5);
}

}  // namespace
}  // namespace normalscope::testing
