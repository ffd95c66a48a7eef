#pragma once

#include "core/scene/scene.h"

namespace normalscope {

/// A time in a clip, as a possibly fractional frame. If `clip` is `kInvalidIndex`, it is the rest pose.
struct AnimationTime {
    Index clip = kInvalidIndex;
    double frame = 0;

    bool operator==(const AnimationTime&) const = default;
};

/// Returns the total frame count of all clips, or 1 for a static scene.
[[nodiscard]] std::size_t getTotalFrameCount(const Scene& scene);

/// Converts `frame`, a zero-based index across all clips. Throws `Error` if it is out of range.
[[nodiscard]] AnimationTime toAnimationTime(const Scene& scene, std::size_t frame);

/// Returns the time in `other` that corresponds to `time` in `scene`: the same second of the clip with the
/// same name, or else the same frame index across all clips, or else the rest pose.
[[nodiscard]] AnimationTime findMatchingTime(const Scene& scene, const AnimationTime& time,
                                             const Scene& other);

/// An instance of a mesh, evaluated at one animation time.
struct MeshInstance {
    Index node = 0;
    Index mesh = 0;
    /// Transforms morphed and skinned positions to world space. Includes `Mesh::origin`.
    dmat4 matrix{1};
    std::vector<float> morphWeights;  ///< One per morph target, or empty
    std::vector<mat4> jointMatrices;  ///< Empty if the instance is not skinned

    [[nodiscard]] bool isDeformed() const;
};

[[nodiscard]] std::vector<MeshInstance> evaluateInstances(const Scene& scene,
                                                          const AnimationTime& animationTime = {});

/// Applies morph targets, then skinning, to positions, normals and tangents, as a game engine does.
[[nodiscard]] Mesh deformMesh(Mesh mesh, const MeshInstance& instance);

/// Like `deformMesh`, for positions only.
[[nodiscard]] Buffer<vec3> deformPositions(const Mesh& mesh, const MeshInstance& instance);

/// Returns the transform of `vertex`, after morphing, to world space.
[[nodiscard]] dmat4 computeVertexMatrix(const Mesh& mesh, const MeshInstance& instance, Index vertex);

[[nodiscard]] dvec3 computeWorldPosition(const Mesh& mesh, const MeshInstance& instance, Index vertex);

/// Returns a static scene with one root node per instance and all transforms applied. Normals and winding
/// remain correct under mirroring and non-uniform scale. `rootMatrix` is applied last.
[[nodiscard]] Scene bakeScene(const Scene& scene, const AnimationTime& animationTime = {},
                              const dmat4& rootMatrix = dmat4(1));

}  // namespace normalscope
