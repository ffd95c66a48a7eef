#include "core/diagnose/compare.h"
#include "core/formats/common/output.h"
#include "core/io/format_registry.h"
#include "core/repair/repair.h"
#include "tests/support/matchers.h"

#include <QRegularExpression>

#include <nlohmann/json.hpp>

namespace normalscope::testing {
namespace {

class Patch : public ::testing::Test {
protected:
    /// Recomputes normals, exports to the source format, verifies the round trip and returns the exported
    /// bytes.
    std::string recomputeAndSave(const Path& sourcePath, const NormalSettingsRequest& settings = {}) {
        const auto model = loadModel(sourcePath);
        return saveAndVerify(model, recomputeSceneNormals(model->scene, settings));
    }

    std::string saveAndVerify(const std::shared_ptr<const Model>& model, const Scene& editedScene) {
        outputPath = tempDirectory / ("out/" + model->path.filename().string());
        report = tempDirectory.saveScene(model, editedScene, outputPath);
        Task task;
        // An FBX shape has normals only for the vertices that it moves.
        Scene output = loadModel(outputPath)->scene;
        Scene expected = editedScene;
        for (Scene* scene : {&output, &expected}) {
            scene->meshes.editEach([&](Mesh& mesh) {
                if (model->extension == "fbx") mesh.morphTargets.clear();
            });
        }
        const SceneComparison comparison = compareScenes(expected, output, task);
        EXPECT_EQ(comparison.normals.changedCount, 0) << model->path;
        EXPECT_THAT(comparison.otherDifferences, IsEmpty()) << model->path;
        return readFileContents(outputPath);
    }

    static std::string stripObjNormals(const std::string& text) {
        return QString::fromStdString(text)
            .remove(QRegularExpression("vn [^\n]*\n"))
            .replace(QRegularExpression(R"((\d+/\d+)/\d+|(\d+)//\d+)"), R"(\1\2)")
            .toStdString();
    }

    TempDirectory tempDirectory;
    Path outputPath;
    ExportReport report;
};

TEST_F(Patch, EveryCaseIsByteIdenticalUneditedAndRoundTripsEdited) {
    for (const auto& entry : std::filesystem::directory_iterator(getDataPath(""))) {
        if (!findExportFormat(entry.path()) || entry.path().extension() == ".dae") continue;
        const auto model = loadModel(entry.path());
        EXPECT_TRUE(saveAndVerify(model, model->scene) == readFileContents(entry.path())) << entry.path();
        if (findFormat(entry.path())->capabilities.vertexAttributes)
            recomputeAndSave(entry.path(), {.crease = 10});
    }
}

TEST_F(Patch, ObjPreservesAllExceptNormals) {
    const Path sourcePath = getDataPath("obj_quads_groups_materials.obj");
    EXPECT_TRUE(stripObjNormals(recomputeAndSave(sourcePath)) ==
                stripObjNormals(readFileContents(sourcePath)));
    EXPECT_EQ(readFileContents(tempDirectory / "out/torus.mtl"), readFileContents(getDataPath("torus.mtl")));
    const std::string originalText = "# c\r\nv 0.000 0 0\r\nv +1 0 0\r\nv 0 1e0 0\r\nf  1 2\t3 # c\r\n";
    const std::string patched = recomputeAndSave(tempDirectory.createFile("a.obj", originalText));
    EXPECT_THAT(patched, HasSubstr("vn 0 0 1\r\n"));
    EXPECT_EQ(stripObjNormals(patched), originalText);
}

TEST_F(Patch, WindingReversalReordersUvs) {
    const auto model = loadModel(getDataPath("obj_flipped_faces_and_inverted_normals.obj"));
    Task task;
    saveAndVerify(model, repairScene(model->scene, task).scene);
    EXPECT_THAT(compareScenes(loadModel(getDataPath("obj_quads_groups_materials.obj"))->scene,
                              loadModel(outputPath)->scene, task)
                    .otherDifferences,
                Not(Contains(AnyOf(HasSubstr("winding"), HasSubstr("UVs")))));
}

TEST_F(Patch, PlyPreservesOtherPropertiesAndAppendsSplitVertices) {
    const std::string headerPrefix = "ply\nformat ascii 1.0\ncomment keep\nelement vertex ";
    const std::string patched = recomputeAndSave(tempDirectory.createFile(
        "a.ply",
        headerPrefix +
            "4\nproperty float x\nproperty float y\nproperty float z\nproperty int id\nelement face 2\n"
            "property list uchar int vertex_indices\nelement note 1\nproperty int n\nend_header\n0 0 0 "
            "70\n1.00 0 0 71\n0 1 0 72\n0 0 1 73\n3 0 1 2\n3 1 0 3\n99\n"));
    EXPECT_THAT(patched, ::testing::StartsWith(headerPrefix + "6\n"));
    EXPECT_THAT(patched,
                ::testing::EndsWith("0 0 0 0 0 1 70\n1.00 0 0 0 0 1 71\n0 1 0 0 0 1 72\n0 0 1 0 1 0 73\n0 0 "
                                    "0 0 1 0 70\n1.00 0 0 0 1 0 71\n3 0 1 2\n3 5 4 3\n99\n"));
}

TEST_F(Patch, ObjSurfaceKeepsItsNormals) {
    const std::string patched =
        recomputeAndSave(tempDirectory.createFile("a.obj",
                                                  "v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 1 0 0\nvn 0 1 0\nvn 0.6 0 "
                                                  "0.8\nf 1//1 2//1 3//2\nsurf 0 1 0 1 1//2 2//-1\n"));
    EXPECT_THAT(patched, HasSubstr("v 0 1 0\nvn 0 1 0\nvn 0.6 0 0.8\nvn 0 0 1\n"));
    EXPECT_THAT(patched, HasSubstr("surf 0 1 0 1 1//1 2//2\n"));
}

TEST_F(Patch, ObjDropsIndicesOfMissingNormals) {
    const auto model = loadModel(tempDirectory.createFile(
        "a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\no a\nf 1//1 2//1 3//1\no b\nf 3//1 2//1 1//1\n"));
    Task task;
    EXPECT_THAT(saveAndVerify(model, recomputeNormals(model->scene, {.meshes = {true, false}}, task)),
                HasSubstr("o b\nf 3 2 1\n"));
}

TEST_F(Patch, PlyFaceDataFollowsReversedFace) {
    const auto model = loadModel(getDataPath("ply_face_normals_corner_colors.ply"));
    Task task;
    std::string expected = readFileContents(model->path);
    const std::string_view reversedFace = "4 2 3 1 0 1 0 0 12 0 1 0 0 1 1 0 0 1 0 0 0\n";
    expected.replace(expected.find(reversedFace), reversedFace.size(),
                     "4 0 1 3 2 -1 0 0 12 0 0 0 0 0 1 0 1 1 0 1 0\n");
    EXPECT_EQ(saveAndVerify(model, repairScene(model->scene, task).scene), expected);
}

TEST_F(Patch, PlyKeepsPointsWithoutPosition) {
    recomputeAndSave(getDataPath("ply_depth_grid_with_nan.ply"));
    const auto output = loadModel(outputPath);
    EXPECT_THAT(output->warnings, Contains(HasSubstr("45 points")));
    EXPECT_EQ(output->scene.meshes[0].points.size(), 855);
    EXPECT_EQ(std::ranges::count_if(output->scene.meshes[0].normals.values,
                                    [](const vec3& normal) { return isValidDirection(normal); }),
              855);
}

TEST_F(Patch, OffAddsNormals) {
    EXPECT_EQ(recomputeAndSave(tempDirectory.createFile(
                  "a.off", "OFF\n# keep\n3 1 0\n0 0 0\n1.0 0 0\n0 1 0\n3 0 1 2 255 0 0\n")),
              "NOFF\n# keep\n3 1 0\n0 0 0 0 0 1\n1.0 0 0 0 0 1\n0 1 0 0 0 1\n3 0 1 2 255 0 0\n");
}

TEST_F(Patch, GlbPreservesOtherDataAndDoesNotGrow) {
    const Path sourcePath = getDataPath("gltf_skin_morph_extensions.glb");
    const std::string firstExport = recomputeAndSave(sourcePath, {.crease = 20});
    const nlohmann::json originalJson = readGltfJson(sourcePath);
    const nlohmann::json patchedJson = readGltfJson(outputPath);
    for (const char* key :
         {"asset", "nodes", "skins", "animations", "materials", "textures", "extensionsUsed"}) {
        EXPECT_EQ(originalJson[key], patchedJson[key]) << key;
    }
    EXPECT_EQ(originalJson["meshes"][0]["extras"], patchedJson["meshes"][0]["extras"]);
    const nlohmann::json& attributes = patchedJson["meshes"][0]["primitives"][0]["attributes"];
    EXPECT_EQ(attributes.size(), 8);
    const Mesh originalMesh = loadModel(sourcePath)->scene.meshes[0];
    const Mesh patchedMesh = loadModel(outputPath)->scene.meshes[0];
    EXPECT_GT(patchedMesh.getVertexCount(), originalMesh.getVertexCount());
    for (const auto& accessor : attributes) {
        EXPECT_EQ(patchedJson["accessors"][accessor.get<std::size_t>()]["count"],
                  patchedMesh.getVertexCount());
    }
    EXPECT_EQ(toVector(patchedMesh.positions.getSlice(0, originalMesh.getVertexCount())),
              toVector(originalMesh.positions));
    EXPECT_THAT(report.warnings, Contains(HasSubstr("normal map")));
    for (int iteration = 0; iteration < 10; ++iteration) {
        EXPECT_LE(recomputeAndSave(outputPath, {.crease = 20}).size(), firstExport.size());
    }
}

TEST_F(Patch, GlbWidensIndexTypeAfterVertexSplit) {
    recomputeAndSave(
        tempDirectory.saveScene(makeScene(bakeStoredNormals(makeTorus(200, 100, {.jitter = 0.3}))), "a.glb"),
        {.crease = 0});
    EXPECT_GT(loadModel(outputPath)->scene.meshes[0].getVertexCount(), 65536);
}

TEST_F(Patch, GltfWritesMorphTargetNormals) {
    recomputeAndSave(getDataPath("gltf_morph_target_without_normals.gltf"));
    EXPECT_THAT(loadModel(outputPath)->scene.meshes[0].morphTargets.at(0).normals[0], Near(-0.6, 0, -0.2));
}

TEST_F(Patch, MaterialEditPreservesOtherProperties) {
    for (const char* name : {"obj_quads_groups_materials.obj", "gltf_skin_morph_extensions.glb"}) {
        const auto model = loadModel(getDataPath(name));
        Scene editedScene = model->scene;
        editedScene.materials[0].diffuse = {0.25F, 0.5F, 1};
        tempDirectory.saveScene(model, editedScene, name);
        const Material material = loadModel(tempDirectory / name)->scene.materials.at(0);
        EXPECT_THAT(material.diffuse, Near(0.25, 0.5, 1)) << name;
        EXPECT_EQ(material.diffuseMap, editedScene.materials[0].diffuseMap) << name;
    }
    EXPECT_THAT(readFileContents(tempDirectory / "gltf_skin_morph_extensions.glb"),
                HasSubstr("clearcoatFactor"));
}

}  // namespace
}  // namespace normalscope::testing
