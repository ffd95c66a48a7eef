#pragma once

#include "core/geometry/face_normals.h"
#include "core/geometry/topology.h"

#include <map>
#include <mutex>

namespace normalscope {

/// A mesh with its topology and face normals: the input of every normal algorithm.
struct Surface {
    Mesh mesh;
    std::shared_ptr<const Topology> topology;
    FaceNormals faceNormals;

    /// Precomputes the face normals.
    Surface(const Mesh& sourceMesh, Task& task);
    Surface(Mesh sourceMesh, std::shared_ptr<const Topology> existingTopology, bool isPrecomputed = true);
    /// Computes face normals on access, because normal recomputation rarely needs the table.
    [[nodiscard]] static Surface createLazy(const Mesh& sourceMesh, Task& task);

    /// Returns a lazy surface with the same connectivity and the given `positions`.
    [[nodiscard]] Surface copyWithPositions(Buffer<vec3> positions) const;
    [[nodiscard]] Surface copyWithPrecomputedFaceNormals() const {
        return faceNormals.isPrecomputed() ? *this : Surface(mesh, topology);
    }
    [[nodiscard, gnu::always_inline]] FaceNormal getCornerFaceNormal(Index corner) const {
        return faceNormals[topology->getCornerFace(corner)];
    }
};

/// Returns `surface` with the positions of `morphTarget` at full weight.
[[nodiscard]] Surface applyMorphTarget(const Surface& surface, const MorphTarget& morphTarget);

/// Caches the surface of each mesh until its geometry changes. Thread-safe.
class SurfaceCache {
public:
    /// Returns a lazy surface; see `Surface::createLazy`.
    [[nodiscard]] Surface getSurface(std::size_t meshIndex, const Mesh& mesh, Task& task);

private:
    std::mutex mutex_;
    std::map<std::size_t, Surface> surfaces_;
};

}  // namespace normalscope
