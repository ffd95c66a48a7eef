#pragma once

#include "core/scene/mesh.h"

namespace normalscope {

/// Triangulates a convex or concave face of n corners into n - 2 triangles, preserving its winding, and
/// writes three corner indices per triangle to `out`.
void triangulateFace(const Mesh& mesh, Index face, Index* out);

/// Returns three corner indices per triangle. The triangles of a face start at `mesh.getFirstTriangle(face)`.
[[nodiscard]] Array<Index> triangulateMesh(const Mesh& mesh);

/// Returns `cornerIndices[c]` for each corner c of the triangulated mesh.
[[nodiscard]] Buffer<Index> computeTriangleIndices(const Mesh& mesh, const Buffer<Index>& cornerIndices);

/// Returns `mesh` with its polygons split into triangles. Data that belongs to faces is dropped.
[[nodiscard]] Mesh convertToTriangles(const Mesh& mesh);

}  // namespace normalscope
