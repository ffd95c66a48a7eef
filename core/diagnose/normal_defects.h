#pragma once

#include "core/geometry/edge_adjacency.h"
#include "core/scene/reverse.h"

namespace normalscope {

enum class NormalDefect : std::uint8_t {
    None,
    Invalid,   ///< Zero or not finite
    Inverted,  ///< Opposite to the faces that use it
    NonUnit,
    FlippedWithFace,  ///< Consistent with a flipped face, and must be negated when that face is reversed
};

/// Returns `Invalid`, `NonUnit` or `None`, based only on the length of `normal`.
[[nodiscard]] NormalDefect classifyNormalLength(const vec3& normal);

/// Returns the defect of each corner's stored normal, assuming that `flippedFaces` are reversed. Returns an
/// empty array if the mesh has no normals.
[[nodiscard]] Array<NormalDefect> findNormalDefects(const Surface& surface, const FaceMask& flippedFaces);

/// Whether the stored normals differ across the edge that leaves `corner`, which must be paired.
[[nodiscard]] bool isHardEdge(const Surface& surface, const EdgeAdjacency& edges, Index corner);

struct SmoothnessAnalysis {
    /// UV or material seam edges with split normals, although edges with larger dihedral angles are smooth.
    Array<Index> seamCracks;
    /// True if every edge with a small, nonzero dihedral angle is hard.
    bool isFaceted = false;
};

[[nodiscard]] SmoothnessAnalysis analyzeSmoothness(const Surface& surface, const EdgeAdjacency& edges,
                                                   const Array<NormalDefect>& defects);

/// Returns the corners whose tangent is not perpendicular to their normal.
[[nodiscard]] Array<Index> findStaleTangents(const Mesh& mesh);

}  // namespace normalscope
