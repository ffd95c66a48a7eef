#pragma once

#include "core/scene/scene.h"

namespace normalscope {

/// Whether the corners from `firstCorner` up to `endCorner` have the same vertices in both meshes, and the
/// same normals within file rounding, also in each morph target.
[[nodiscard]] bool hasSameNormals(const Mesh& before, const Mesh& after, Index firstCorner, Index endCorner);

/// Whether any of those corners has a tangent only in `after`.
[[nodiscard]] bool hasAddedTangents(const Mesh& before, const Mesh& after, Index firstCorner,
                                    Index endCorner);

/// Restores from `original` each mesh whose recomputed normals equal the stored ones, so that it keeps its
/// bytes.
[[nodiscard]] Scene restoreUnchangedMeshes(const Scene& original, Scene edited);

}  // namespace normalscope
