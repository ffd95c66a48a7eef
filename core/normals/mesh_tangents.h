#pragma once

#include "core/geometry/surface.h"
#include "core/scene/scene.h"

namespace normalscope {

/// Returns the mesh with its stored tangents, and those of its morph targets, recomputed from its normals.
/// Under a normal map, which may make up for it, the stored handedness remains if `keepsHandedness` is true.
[[nodiscard]] Mesh recomputeTangents(const Scene& scene, const Surface& surface, bool keepsHandedness = true);

/// Returns the mesh with the tangents that an engine generates, at each corner that has a normal and UVs but
/// no tangent: MikkTSpace on the UVs of the normal map, after its texture transform.
[[nodiscard]] Mesh addMissingTangents(const Scene& scene, const Surface& surface);

/// Whether any face of `mesh` has a normal map and its UV set.
[[nodiscard]] bool usesNormalMap(const Scene& scene, const Mesh& mesh);

}  // namespace normalscope
