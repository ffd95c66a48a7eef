#pragma once

#include "core/geometry/ray_caster.h"
#include "core/scene/pose.h"

#include <map>
#include <span>

namespace normalscope {

/// A point on a triangle, and a cosine-distributed direction on its front side.
struct SurfaceSample {
    Index triangle;
    vec3 position;
    vec3 normal;
    vec3 direction;
    float rayOffset;  ///< Clears the rounding error of `position`
};

/// The triangles of all instances in one list, scaled so that the scene's bounding box has a unit diagonal.
/// Mirrored instances keep their front side. Repeated instances are omitted past `kMaxRepeatedTriangleCount`.
class WorldSurface {
public:
    static constexpr std::size_t kMaxRepeatedTriangleCount = 2'000'000;

    /// `faceOffsets` gives the scene-wide index of each mesh's first face.
    WorldSurface(const Scene& scene, std::span<const MeshInstance> instances,
                 std::span<const Index> faceOffsets);

    /// The scene-wide face index of each triangle.
    [[nodiscard]] const Array<Index>& getTriangleFaces() const { return triangleFaces_; }
    /// The first triangle of each instance of `mesh`.
    [[nodiscard]] std::span<const Index> getInstanceOffsets(Index mesh) const {
        return instanceOffsets_[mesh];
    }
    /// Returns the index, among the constructor's `instances`, of the one that contains `triangle`.
    [[nodiscard]] Index findTriangleInstance(Index triangle) const {
        return std::prev(instancesByFirstTriangle_.upper_bound(triangle))->second;
    }
    /// Converts a world-space position to the coordinates of the ray caster.
    [[nodiscard]] dvec3 toLocalPosition(const dvec3& position) const { return (position - center_) * scale_; }
    [[nodiscard]] dvec3 toWorldPosition(const dvec3& position) const { return position / scale_ + center_; }
    [[nodiscard]] std::array<vec3, 3> getTriangle(std::size_t triangle) const {
        return {positions_[indices_[3 * triangle]], positions_[indices_[3 * triangle + 1]],
                positions_[indices_[3 * triangle + 2]]};
    }
    [[nodiscard]] float getArea(Index triangle) const { return areas_[triangle]; }
    [[nodiscard]] double sumAreas(std::span<const Index> triangles) const;

    /// Returns `count` samples stratified by area over `triangles`, or none if they have no area.
    /// Deterministic in `seed`.
    [[nodiscard]] std::vector<SurfaceSample> sampleTriangles(std::span<const Index> triangles,
                                                             std::size_t count, Index seed) const;

    /// Casts the ray of `sample` from its front side, or the opposite ray from its back side.
    [[nodiscard]] std::optional<RayHit> castRay(const SurfaceSample& sample, bool isFront,
                                                const RayCaster::Filter& filter = {}) const;
    [[nodiscard]] const RayCaster& getRayCaster() const { return *rayCaster_; }

private:
    dvec3 center_{0};
    double scale_ = 1;
    std::map<Index, Index> instancesByFirstTriangle_;
    Buffer<vec3> positions_;
    Buffer<Index> indices_;
    Array<Index> triangleFaces_;
    Array<float> areas_;
    std::vector<std::vector<Index>> instanceOffsets_;
    std::optional<RayCaster> rayCaster_;
};

}  // namespace normalscope
