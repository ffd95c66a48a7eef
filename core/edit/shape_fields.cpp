#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/edit/normal_field.h"
#include "core/edit/validate_direction.h"
#include "core/geometry/convex_hull.h"
#include "core/normals/compute.h"

#include <numbers>

namespace normalscope {

namespace {

class EllipsoidField : public NormalField {
public:
    EllipsoidField(const dvec3& center, const dvec3& radii) : center_(center), radii_(radii) {}

    /// Uses the normal of the concentric ellipsoid through the vertex, and the distance along its radius.
    void sampleNormals(TransferVertex& vertex, double maxDistance) const override {
        const dvec3 offset = vertex.position - center_;
        if (std::abs(1 - 1 / glm::length(offset / radii_)) * glm::length(offset) > maxDistance) return;
        for (TransferVertex::Corner& corner : vertex.corners)
            corner.normal = normalizeOrDefault(offset / (radii_ * radii_), {});
    }

    [[nodiscard]] Mesh getSurfaceMesh() const override {
        constexpr Index kRowCount = 16;
        constexpr Index kColumnCount = 2 * kRowCount;
        Mesh mesh;
        mesh.origin = center_;
        mesh.positions = generateArray((kRowCount + 1UZ) * kColumnCount, [&](Index i) {
            const dvec2 angles = dvec2(i / kColumnCount, i % kColumnCount) * (std::numbers::pi / kRowCount);
            return vec3(radii_ * dvec3(std::sin(angles.x) * std::cos(angles.y), std::cos(angles.x),
                                       std::sin(angles.x) * std::sin(angles.y)));
        });
        Array<Index> corners;
        for (Index i = 0; i < kRowCount * kColumnCount; ++i) {
            const Index next = i - i % kColumnCount + (i + 1) % kColumnCount;
            corners.insert(corners.end(),
                           {i, next, next + kColumnCount, i, next + kColumnCount, i + kColumnCount});
        }
        mesh.cornerVertices = std::move(corners);
        return mesh;
    }

private:
    dvec3 center_;
    dvec3 radii_;
};

class DirectionField : public NormalField {
public:
    explicit DirectionField(const dvec3& direction) : normal_(glm::normalize(direction)) {}

    void sampleNormals(TransferVertex& vertex, double /*maxDistance*/) const override {
        for (TransferVertex::Corner& corner : vertex.corners) corner.normal = normal_;
    }
    [[nodiscard]] Mesh getSurfaceMesh() const override { return {}; }

private:
    vec3 normal_;
};

}  // namespace

std::shared_ptr<const NormalField> makeShapeField(FieldShape shape, std::span<const dvec3> positions,
                                                  const std::optional<dvec3>& center, Task& task) {
    Bounds bounds;
    for (const dvec3& position : positions) bounds.addPoint(position);
    if (bounds.getDiagonalLength() == 0)
        throwError(ErrorCode::InvalidArgument, "cannot fit the {} to a single position", getEnumName(shape));
    if (shape == FieldShape::Hull) {
        Scene scene;
        Mesh hull = computeConvexHull(positions);
        hull.normals = computeNormals(Surface(hull, task), {.crease = kFullySmoothDegrees}, task);
        scene.addMeshNode(std::move(hull));
        return makeSurfaceField(scene, {}, dmat4(1), task);
    }
    constexpr double kMinRelativeRadius = 0.01;
    const dvec3 origin = center.value_or(bounds.getCenter());
    const dvec3 axes = shape == FieldShape::Sphere
                           ? dvec3(1)
                           : glm::max(glm::max(bounds.max - origin, origin - bounds.min),
                                      kMinRelativeRadius * bounds.getDiagonalLength());
    double scale = 0;
    for (const dvec3& position : positions) scale = std::max(scale, glm::length((position - origin) / axes));
    return std::make_shared<EllipsoidField>(origin, axes * scale);
}

std::shared_ptr<const NormalField> makeDirectionField(const dvec3& direction) {
    validateDirection(direction);
    return std::make_shared<DirectionField>(direction);
}

}  // namespace normalscope
