#include "core/diagnose/normal_maps.h"

#include "core/diagnose/check.h"
#include "core/edit/rebake.h"
#include "core/normals/mesh_tangents.h"
#include "core/normals/recompute.h"
#include "core/repair/repair.h"
#include "tests/support/matchers.h"

#include <numbers>

namespace normalscope::testing {
namespace {

class NormalMapTest : public ::testing::Test {
protected:
    static constexpr int kSize = 64;

    /// `getColor` takes UVs and returns components from 0 to 1.
    static Image makeImage(const std::function<dvec3(const dvec2&)>& getColor) {
        return {"map.png",
                encodePng({kSize, kSize, generateArray(std::size_t{kSize} * kSize, [&](Index i) {
                               return glm::u8vec4(
                                   255.0 * getColor((dvec2(i % kSize, kSize - 1 - i / kSize) + 0.5) /
                                                    double{kSize}) +
                                       0.5,
                                   255);
                           })})};
    }

    /// The encoded normal of the height field sin(20u) sin(20v) / 40.
    static dvec3 getBumpColor(const dvec2& uv) {
        return 0.5 + 0.5 * glm::normalize(dvec3(-0.5 * std::cos(20 * uv.x) * std::sin(20 * uv.y),
                                                -0.5 * std::sin(20 * uv.x) * std::cos(20 * uv.y), 1));
    }

    static dvec3 getDirectXColor(const dvec2& uv) {
        return dvec3(0, 1, 0) + dvec3(1, -1, 1) * getBumpColor(uv);
    }

    /// A grid over the unit square of UV space, which is flat unless it is a half cylinder around y.
    static Scene makeMappedScene(const Image& image, bool isCylinder = false) {
        const auto evaluatePlane = [](double u, double v) { return dvec3(u, v, 0); };
        const Mesh plane = makeGrid(12, 4, {}, evaluatePlane);
        Mesh mesh = !isCylinder ? plane : transformPositions(plane, [](const dvec3& p) {
            return dvec3(std::sin(std::numbers::pi * p.x), p.y, std::cos(std::numbers::pi * p.x));
        });
        mesh.uvSets = {mesh.makePerVertexAttribute<vec2>(
            generateArray(plane.getVertexCount(), [&](Index v) { return vec2(plane.positions[v]); }))};
        Scene scene = makeScene(bakeStoredNormals(mesh));
        scene.images = {image};
        scene.addDefaultMaterial().normalMap.image = 0;
        return scene;
    }

    Scene addTangents(const Scene& scene) { return recomputeNormals(scene, {.addsTangents = true}, task); }

    std::vector<std::string> listWarnings(const Scene& scene) {
        std::vector<std::string> names;
        for (const Finding& finding : checkScene(scene, task)) {
            if (finding.severity != Severity::Note) names.emplace_back(getEnumName(finding.kind));
        }
        return names;
    }

    Scene repairAll(const Scene& scene) {
        return repairScene(scene, task, [](const Scene&, std::vector<Finding>&) {}).scene;
    }

    static vec3 sampleNormal(const Scene& scene, int x, int y) {
        return decodeNormal(
            decodeImage(scene.images.at(scene.materials.at(0).normalMap.image).bytes)->rgba[y * kSize + x]);
    }

    static void negateHandedness(Mesh& mesh) {
        mesh.tangents.values = generateArray(mesh.tangents.values.size(), [&](Index i) {
            return mesh.tangents.values[i] * vec4(1, 1, 1, -1);
        });
    }

    Task task;
};

TEST_F(NormalMapTest, JudgesTheMapTogetherWithItsFrames) {
    Scene openGl = addTangents(makeMappedScene(makeImage(getBumpColor)));
    Scene directX = addTangents(makeMappedScene(makeImage(getDirectXColor)));
    EXPECT_THAT(listWarnings(openGl), IsEmpty());
    EXPECT_THAT(listWarnings(directX), ElementsAre("inverted-green-channel"));
    EXPECT_LT(computeAngleDegrees(sampleNormal(repairAll(directX), 9, 20), sampleNormal(openGl, 9, 20)), 1);

    Scene mirrored = openGl;
    mirrored.materials[0].normalMap.scale.y = -1;
    EXPECT_THAT(listWarnings(mirrored), ElementsAre("inverted-green-channel"));
    mirrored.meshes.edit(0).tangents = {};
    EXPECT_THAT(listWarnings(mirrored), IsEmpty());

    negateHandedness(openGl.meshes.edit(0));
    negateHandedness(directX.meshes.edit(0));
    EXPECT_THAT(listWarnings(directX), IsEmpty());
    EXPECT_THAT(listWarnings(openGl), ElementsAre("tangent-handedness"));
    EXPECT_EQ(repairAll(openGl).meshes[0].tangents.at(0).w, 1);
}

TEST_F(NormalMapTest, IgnoresUnusedTexelsAndStaysSilentOnRibs) {
    Scene scene = makeMappedScene(
        makeImage([](const dvec2& uv) { return uv.x < 0.3 ? getBumpColor(uv) : getDirectXColor(uv); }));
    scene.materials[0].normalMap.scale.x = 0.28F;
    EXPECT_THAT(listWarnings(scene), IsEmpty());
    EXPECT_THAT(listWarnings(makeMappedScene(makeImage(
                    [](const dvec2& uv) { return getDirectXColor({uv.x, std::numbers::pi / 40}); }))),
                IsEmpty());
}

TEST_F(NormalMapTest, RepairsGammaHeightAndObjectSpaceMaps) {
    const Scene gamma =
        makeMappedScene(makeImage([](const dvec2& uv) { return dvec3(toSrgb(getBumpColor(uv))); }));
    // The height rises by 1.8% of the width.
    const Scene height = makeMappedScene(makeImage([](const dvec2& uv) { return dvec3(0.1 + 0.9 * uv.x); }));
    const Scene objectSpace = makeMappedScene(
        makeImage([](const dvec2& uv) {
            return 0.5 + 0.5 * dvec3(std::sin(std::numbers::pi * uv.x), 0, std::cos(std::numbers::pi * uv.x));
        }),
        true);
    const vec3 bump = sampleNormal(makeMappedScene(makeImage(getBumpColor)), 30, 20);
    for (const auto& [scene, expected] :
         {std::pair(gamma, bump), {height, vec3(-0.018, 0, 1)}, {objectSpace, vec3(0, 0, 1)}}) {
        EXPECT_THAT(listWarnings(scene), ElementsAre("invalid-normal-map"));
        EXPECT_LT(computeAngleDegrees(sampleNormal(repairAll(scene), 30, 20), expected), 0.8);
    }
}

TEST_F(NormalMapTest, RebakeKeepsWorldSpaceNormals) {
    const Scene original = makeMappedScene(makeImage(getBumpColor));
    Scene edited = original;
    Mesh& mesh = edited.meshes.edit(0);
    mesh.normals =
        mesh.makePerVertexAttribute<vec3>(makeFilledArray(mesh.getVertexCount(), vec3(0.6, 0, 0.8)));
    mesh.normalSource = NormalSource::Edited;
    EXPECT_TRUE(hasStaleNormalMaps(original, edited));
    std::vector<std::string> warnings;
    const Scene rebaked = rebakeNormalMaps(original, edited, warnings, task);
    const mat3 frame(0.8, 0, -0.6, 0, 1, 0, 0.6, 0, 0.8);
    for (const int x : {0, 17, 63})
        EXPECT_LT(computeAngleDegrees(frame * sampleNormal(rebaked, x, 40), sampleNormal(original, x, 40)),
                  0.5);
    EXPECT_THAT(warnings, IsEmpty());

    Scene tiled = makeMappedScene(makeImage(getBumpColor), true);
    tiled.materials[0].normalMap.scale = vec2(4.3F);
    EXPECT_FALSE(isImageReplaced(
        tiled, rebakeNormalMaps(tiled, recomputeSceneNormals(tiled, {.crease = 0}), warnings, task), 0));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("tiles")));
}

TEST_F(NormalMapTest, RepairedMapsAndAddedTangentsAreExported) {
    const TempDirectory directory;
    for (const std::string name : {"a.glb", "b.gltf", "c.obj"}) {
        const auto model = loadModel(directory.saveScene(makeMappedScene(makeImage(getDirectXColor)), name));
        std::ignore = directory.saveScene(model, addTangents(repairAll(model->scene)), "out-" + name);
        const Scene result = loadModel(directory / ("out-" + name))->scene;
        EXPECT_THAT(listWarnings(result), IsEmpty()) << name;
        EXPECT_EQ(result.images.size(), 1);
        EXPECT_EQ(result.meshes[0].tangents.at(0), name == "c.obj" ? vec4(0) : vec4(1, 0, 0, 1));
    }
}

TEST_F(NormalMapTest, ReportsOnlyTheDirectXFile) {
    EXPECT_THAT(listWarnings(loadModel(getDataPath("gltf_directx_normal_map.glb"))->scene),
                ElementsAre("inverted-green-channel"));
    for (const char* name :
         {"gltf_mirrored_uv_sound.glb", "obj_bump_is_height_map.obj", "obj_bump_is_normal_map.obj"})
        EXPECT_THAT(listWarnings(loadModel(getDataPath(name))->scene), IsEmpty()) << name;
}

TEST_F(NormalMapTest, BumpMapBecomesNormalMapInGltf) {
    const TempDirectory directory;
    for (const bool isHeightMap : {true, false}) {
        const auto model =
            loadModel(getDataPath(isHeightMap ? "obj_bump_is_height_map.obj" : "obj_bump_is_normal_map.obj"));
        EXPECT_THAT(directory.saveScene(model, model->scene, "out.glb").lostFeatures,
                    Not(Contains(HasSubstr("texture"))));
        const Bytes bytes = loadModel(directory / "out.glb")->scene.images.at(0).bytes;
        EXPECT_EQ(asStringView(bytes) != asStringView(model->scene.images[0].bytes), isHeightMap);
        EXPECT_LT(computeAngleDegrees(decodeNormal(decodeImage(bytes)->rgba[0]), {0, 0, 1}), 0.5);
    }
}

}  // namespace
}  // namespace normalscope::testing
