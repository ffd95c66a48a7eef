#pragma once

// Functions shared by the readers to assemble a `Mesh` from parsed values.

#include "core/scene/mesh.h"

namespace normalscope {

/// Sets `mesh.positions`, relative to a nearby `mesh.origin` if absolute floats would lose precision.
void setPositions(Mesh& mesh, std::span<const dvec3> positions);

/// Sets `mesh.faceOffsets`, or clears it if all faces are triangles.
void setFaceOffsets(Mesh& mesh, Array<Index> offsets);

/// Makes one submesh for each value of `faceMaterials`, which may reorder the faces, and removes the faces
/// with fewer than three corners.
void groupFacesByMaterial(Mesh& mesh, std::span<const Index> faceMaterials);

/// If `mesh` has no faces, lines or points, adds a point primitive for each vertex.
void addPointsIfNoPrimitives(Mesh& mesh);

/// Rescales `colors` to [0, 1] if they are in [0, 255].
[[nodiscard]] Buffer<vec4> normalizeColorRange(Array<vec4> colors);

}  // namespace normalscope
