#pragma once

#include "core/scene/pose.h"

namespace normalscope {

/// Returns the bounding box of the vertices referenced by faces, lines and points, transformed by `matrix`.
[[nodiscard]] Bounds computeBounds(const Mesh& mesh, const dmat4& matrix = dmat4(1));

[[nodiscard]] Bounds computeBounds(std::span<const vec3> positions);

/// Returns the bounds of all instances in the rest pose.
[[nodiscard]] Bounds computeSceneBounds(const Scene& scene);

/// Returns whether adding `mesh.origin` to the positions in single precision would lose visible detail.
[[nodiscard]] bool needsDoublePrecision(const Mesh& mesh);

/// Scene totals. `vertexCount` and `faceCount` count each mesh once; the other fields cover all instances,
/// in world space.
struct SceneStatistics {
    std::size_t vertexCount = 0;
    std::size_t faceCount = 0;
    std::size_t triangleCount = 0;
    Bounds bounds;
    double area = 0;
    double volume = 0;  ///< Signed: negative if a closed surface faces inward
};

[[nodiscard]] SceneStatistics computeSceneStatistics(const Scene& scene,
                                                     const AnimationTime& animationTime = {});

}  // namespace normalscope
