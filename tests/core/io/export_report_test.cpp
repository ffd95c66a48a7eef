#include "core/io/format_registry.h"
#include "core/repair/repair.h"
#include "tests/support/export_check.h"
#include "tests/support/matchers.h"

namespace normalscope::testing {
namespace {

ExportReport convertCase(const std::string& name, const std::string& outputName) {
    const auto model = loadModel(getDataPath(name));
    return TempDirectory().saveScene(model, model->scene, outputName);
}

TEST(ExportReport, AgreesWithEveryOutputOfEveryCase) {
    for (const auto& entry : std::filesystem::directory_iterator(getDataPath(""))) {
        if (findFormat(entry.path()) == nullptr) continue;
        const auto model = loadModel(entry.path());
        const bool hasFaces = computeInventory(model->scene).counts[SceneInventory::Faces] > 0;
        const Scene recomputed = recomputeSceneNormals(model->scene, {.crease = 20});
        for (const FormatDescriptor* format : getExportFormats(*model)) {
            if (!hasFaces && (format->name == "STL" || format->name == "Collada")) continue;
            const TempDirectory directory;
            const Path path = directory / ("a." + format->getDefaultExtension());
            EXPECT_THAT(findExportMismatches(model, model->scene, path), IsEmpty())
                << entry.path() << format->name;
            if (!format->capabilities.vertexAttributes) continue;
            EXPECT_THAT(findExportMismatches(model, recomputed, path), IsEmpty())
                << entry.path() << format->name;
        }
    }
}

TEST(ExportReport, CountsWhatIsWrittenAndNamesTheRest) {
    const ExportReport textures = convertCase("gltf_three_textures.glb", "a.obj");
    EXPECT_THAT(textures.preservedFeatures, Contains("1 texture"));
    EXPECT_THAT(textures.lostFeatures, Contains(HasSubstr("2 textures (")));
    const ExportReport meshes = convertCase("gltf_unused_mesh.glb", "a.obj");
    EXPECT_THAT(meshes.preservedFeatures, ::testing::IsSupersetOf({"12 faces", "1 mesh"}));
    EXPECT_THAT(meshes.lostFeatures, Contains("1 unused mesh (\"library\")"));
    EXPECT_THAT(convertCase("gltf_vertex_alpha.glb", "a.obj").lostFeatures, Contains("vertex alpha"));
    EXPECT_THAT(convertCase("gltf_vertex_alpha.glb", "a.dae").preservedFeatures, Contains("vertex alpha"));
    EXPECT_THAT(convertCase("ply_face_colors.ply", "a.obj").lostFeatures,
                ::testing::IsSupersetOf({"face property \"red\"", "edge property \"red\""}));
    EXPECT_THAT(convertCase("gltf_extra_chunk.glb", "a.gltf").lostFeatures, Contains(HasSubstr("chunks")));
}

TEST(ExportReport, ListsOnlyEditsThatReachTheOutput) {
    const TempDirectory directory;
    const auto model = loadModel(getDataPath("gltf_three_textures.glb"));
    Scene edited = model->scene;
    edited.materials[0].ambient = vec3(0.123F);
    EXPECT_FALSE(directory.saveScene(model, edited, "a.obj").losesEdits);
    for (const char* name : {"a.glb", "a.ply"})
        EXPECT_TRUE(directory.saveScene(model, edited, name).losesEdits) << name;

    edited = model->scene;
    edited.meshes.edit(0).tangents.values = copyToArray(edited.meshes[0].tangents.values);
    const ExportReport report = directory.saveScene(model, edited, "b.obj");
    EXPECT_THAT(report.changes, Not(Contains(HasSubstr("tangents"))));
    EXPECT_TRUE(report.losesEdits);
}

TEST(ExportReport, CarriedDataIsComparedByValue) {
    const auto digest = [](const char* path, const std::string& text) {
        const Model model = parseModel(path, text);
        return model.patcher->digestExtraFeatures(model);
    };
    const std::string ply =
        "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\nproperty float "
        "quality\nend_header\n0 0 ";
    EXPECT_EQ(digest("a.ply", ply + "2\n"), digest("a.ply", ply + "2.0\n"));
    EXPECT_NE(digest("a.ply", ply + "2\n"), digest("a.ply", ply + "3\n"));
    nlohmann::json json = readGltfJson(getDataPath("gltf_ies_light.gltf"));
    json["nodes"][0]["extras"] = 1;
    const FeatureDigests before = digest("a.gltf", json.dump());
    json["nodes"][0]["extras"] = 2;
    EXPECT_NE(before.at("extras"), digest("a.gltf", json.dump()).at("extras"));
}

}  // namespace
}  // namespace normalscope::testing
