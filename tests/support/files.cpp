#include "tests/support/files.h"

#include "core/base/atomic_file.h"
#include "core/base/files.h"

namespace normalscope::testing {

Path getProjectPath(const std::string& relativePath) {
    return Path(NORMALSCOPE_SOURCE_DIR) / relativePath;
}

Path getDataPath(const std::string& name) {
    return getProjectPath("tests/data") / name;
}

Path getAssimpModelPath(const std::string& name) {
    return Path("/usr/share/assimp/models") / name;
}

std::string readFileContents(const Path& path) {
    return std::string(asStringView(readFile(path)));
}

std::shared_ptr<const Model> loadModel(const Path& path) {
    Task task;
    return std::make_shared<const Model>(readModel(path, task));
}

Model parseModel(const Path& path, std::string_view text) {
    Task task;
    return readModel(path, toBytes(text), task);
}

std::string getParseError(const Path& path, std::string_view text) {
    try {
        std::ignore = parseModel(path, text);
        return {};
    } catch (const Error& error) {
        return error.what();
    }
}

Scene recomputeSceneNormals(const Scene& scene, const NormalSettingsRequest& settings) {
    Task task;
    return recomputeNormals(scene, {settings}, task);
}

void saveScene(const Scene& scene, const Path& path, const ExportOptions& options) {
    Model model;
    model.path = path.parent_path() / "made";
    model.scene = scene;
    Task task;
    planExport(std::make_shared<const Model>(model), scene, path, task, options).writeFiles(task);
}

std::vector<vec3> findNormalsAt(const Scene& scene, const dvec3& position) {
    std::vector<vec3> normals;
    for (const Mesh& mesh : bakeScene(scene).meshes) {
        for (Index c = 0; c < mesh.getCornerCount(); ++c) {
            const vec3 normal = mesh.normals.at(c);
            const bool isNew = std::ranges::none_of(
                normals, [&](const vec3& other) { return glm::distance(normal, other) < 1e-5F; });
            if (isNew && glm::distance(mesh.origin + dvec3(mesh.getCornerPosition(c)), position) < 1e-4) {
                normals.push_back(normal);
            }
        }
    }
    return normals;
}

Path TempDirectory::createFile(const std::string& name, std::string_view bytes) const {
    writeFile(*this / name, bytes);
    return *this / name;
}

ExportReport TempDirectory::saveScene(const std::shared_ptr<const Model>& model, const Scene& editedScene,
                                      const std::string& name, const ExportOptions& options) const {
    Task task;
    const ExportPlan plan = planExport(model, editedScene, *this / name, task, options);
    plan.writeFiles(task);
    return plan.report;
}

Path TempDirectory::saveScene(const Scene& scene, const std::string& name,
                              const ExportOptions& options) const {
    testing::saveScene(scene, *this / name, options);
    return *this / name;
}

nlohmann::json readGltfJson(const Path& path) {
    const std::string bytes = readFileContents(path);
    return nlohmann::json::parse(
        bytes.starts_with("glTF") ? bytes.substr(20, loadUnaligned<std::uint32_t>(&bytes[12])) : bytes);
}

}  // namespace normalscope::testing
