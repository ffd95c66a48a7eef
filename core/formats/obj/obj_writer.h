#pragma once

#include "core/formats/common/export_plan.h"

namespace normalscope {

/// Writes a baked scene, with its materials in an MTL sidecar file.
SceneInventory writeObj(const Scene& source, ExportPlan& plan, Task& task);

/// Returns the normals of `mesh`, deduplicated if they far outnumber its vertices, as with flat shading.
/// `index` maps the original normals to the returned ones, and is empty if the mapping is the identity.
[[nodiscard]] IndexedAttribute<vec3> deduplicateNormals(const Mesh& mesh);

}  // namespace normalscope
