#pragma once

#include "core/base/task.h"
#include "core/scene/pose.h"

namespace normalscope {

/// A vertex that receives normals, in world space.
struct TransferVertex {
    struct Corner {
        dvec3 faceCenter;
        vec3 faceNormal;
        double weight;   ///< The corner's angle
        vec3 normal{0};  ///< The result. Zero if the source is too far away.
    };
    dvec3 position;
    std::vector<Corner> corners;
};

/// The source of a transfer, which defines a normal for any position. Thread-safe.
class NormalField {
public:
    virtual ~NormalField() = default;

    /// Sets the `normal` of each corner of `vertex`, unless the source is farther than `maxDistance`.
    virtual void sampleNormals(TransferVertex& vertex, double maxDistance) const = 0;
    /// Returns the source's surface in world space, as a triangle mesh that may be empty.
    [[nodiscard]] virtual Mesh getSurfaceMesh() const = 0;
};

enum class FieldShape : std::uint8_t { Sphere, Ellipsoid, Hull };
constexpr auto getEnumNames(FieldShape /*tag*/) {
    return makeNameList("sphere", "ellipsoid", "hull");
}

/// Fits `shape` around `positions`. A sphere or an ellipsoid is centered on `center`, if that is given.
[[nodiscard]] std::shared_ptr<const NormalField> makeShapeField(FieldShape shape,
                                                                std::span<const dvec3> positions,
                                                                const std::optional<dvec3>& center,
                                                                Task& task);

/// Throws `Error` if `direction` is zero or not finite.
[[nodiscard]] std::shared_ptr<const NormalField> makeDirectionField(const dvec3& direction);

/// Interpolates the normals of the `meshes` of `source` at their closest point. `sourceToWorld` is applied
/// last. Throws `Error` if they have no faces.
[[nodiscard]] std::shared_ptr<const NormalField> makeSurfaceField(const Scene& source,
                                                                  const MeshSelection& meshes,
                                                                  const dmat4& sourceToWorld, Task& task,
                                                                  const AnimationTime& animationTime = {});

}  // namespace normalscope
