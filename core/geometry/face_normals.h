#pragma once

#include "core/scene/mesh.h"

namespace normalscope {

struct FaceNormal {
    vec3 unitNormal;  ///< Zero for a degenerate face
    float area;       ///< Zero for a degenerate face

    [[nodiscard]] bool isDegenerate() const { return area == 0; }
};

/// Computes the normal with Newell's method, which handles non-planar and concave polygons. A face is
/// degenerate if it has zero area or is a sliver no wider than the rounding error of its coordinates.
[[nodiscard]] FaceNormal computeFaceNormal(const Mesh& mesh, Index face);

[[nodiscard]] Buffer<FaceNormal> computeFaceNormals(const Mesh& mesh);

/// Face normals of a mesh, either precomputed or computed on each access, which is faster if few are read.
class FaceNormals {
public:
    explicit FaceNormals(const Mesh& mesh, bool isPrecomputed);

    [[nodiscard]] bool isPrecomputed() const { return cornerVertices_.empty(); }
    [[gnu::always_inline]] FaceNormal operator[](Index face) const {
        return isPrecomputed() ? table_[face] : computeNormal(face);
    }
    [[nodiscard]] const Buffer<FaceNormal>& getTable() const { return table_; }
    /// Prefetches the table entry of `face`. Requires `isPrecomputed()`.
    void prefetch(Index face) const { __builtin_prefetch(&table_[face]); }

private:
    [[nodiscard]] FaceNormal computeNormal(Index face) const;

    Buffer<FaceNormal> table_;
    // Empty if `table_` is used.
    Buffer<vec3> positions_;
    Buffer<Index> cornerVertices_;
    Buffer<Index> faceOffsets_;
};

[[nodiscard]] dvec3 computeFaceCenter(const Mesh& mesh, Index face);

/// Returns normals that assign each face's normal to all of its corners.
[[nodiscard]] IndexedAttribute<vec3> computeFlatNormals(const Mesh& mesh);

/// Returns the face index of each corner.
[[nodiscard]] Buffer<Index> computeCornerFaces(const Mesh& mesh);

/// The normal of a corner to which no non-degenerate face contributes.
inline constexpr vec3 kFallbackNormal{0, 0, 1};

}  // namespace normalscope
