#pragma once

#include "core/base/parallel.h"
#include "core/geometry/face_normals.h"
#include "core/io/export.h"
#include "core/io/model.h"
#include "core/normals/recompute.h"
#include "tests/support/shapes.h"

#include <QTemporaryDir>

#include <nlohmann/json.hpp>

namespace normalscope::testing {

/// Resolves `relativePath` against the project root.
[[nodiscard]] Path getProjectPath(const std::string& relativePath);
/// Returns the path of `name` in tests/data.
[[nodiscard]] Path getDataPath(const std::string& name);
/// Returns the path of `name` in the assimp-testmodels package.
[[nodiscard]] Path getAssimpModelPath(const std::string& name);

[[nodiscard]] std::string readFileContents(const Path& path);
[[nodiscard]] std::shared_ptr<const Model> loadModel(const Path& path);
/// Parses `text` as the contents of the file at `path`.
[[nodiscard]] Model parseModel(const Path& path, std::string_view text);
/// Returns the error message from parsing `text`, or an empty string on success.
[[nodiscard]] std::string getParseError(const Path& path, std::string_view text);
[[nodiscard]] Scene recomputeSceneNormals(const Scene& scene, const NormalSettingsRequest& settings = {});
/// Exports a scene that has no source file.
void saveScene(const Scene& scene, const Path& path, const ExportOptions& options = {});
/// Returns the distinct normals of the corners at the world-space `position`.
[[nodiscard]] std::vector<vec3> findNormalsAt(const Scene& scene, const dvec3& position);

/// Returns the JSON of a .gltf or a GLB.
[[nodiscard]] nlohmann::json readGltfJson(const Path& path);

/// A temporary directory that is removed on destruction.
class TempDirectory {
public:
    [[nodiscard]] Path operator/(const std::string& name) const {
        return Path(directory_.path().toStdString()) / name;
    }
    Path createFile(const std::string& name, std::string_view bytes) const;
    /// Exports `editedScene` to the file `name` in the directory.
    ExportReport saveScene(const std::shared_ptr<const Model>& model, const Scene& editedScene,
                           const std::string& name, const ExportOptions& options = {}) const;
    /// Exports a scene that has no source file, and returns the output path.
    Path saveScene(const Scene& scene, const std::string& name, const ExportOptions& options = {}) const;

private:
    QTemporaryDir directory_;
};

}  // namespace normalscope::testing
