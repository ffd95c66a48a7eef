#pragma once

#include "core/diagnose/finding.h"

namespace normalscope {

/// Selects the meshes whose name, or the name of a node that instances them, matches one of the glob
/// `patterns`.
[[nodiscard]] MeshSelection matchMeshes(const Scene& scene, const std::vector<std::string>& patterns);

/// Like `matchMeshes` for `--mesh`: selects all meshes if `patterns` is empty, and throws `Error` if none
/// matches.
[[nodiscard]] MeshSelection selectMeshes(const Scene& scene, const std::vector<std::string>& patterns);

/// One `--ignore KIND[:MESH_GLOB]`.
struct IgnoreRule {
    FindingKind kind;
    std::string meshPattern = "*";
};

void removeIgnoredFindings(const Scene& scene, const std::vector<IgnoreRule>& rules,
                           std::vector<Finding>& findings);

}  // namespace normalscope
