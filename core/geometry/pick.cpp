#include "core/geometry/pick.h"

#include "core/base/parallel.h"
#include "core/geometry/triangulate.h"

namespace normalscope {
namespace {

struct ClosestHit {
    double depth = std::numeric_limits<double>::infinity();
    Index primitiveIndex = kInvalidIndex;

    ClosestHit& operator+=(const ClosestHit& other) {
        if (other.depth > 0 && other.depth < depth) *this = other;
        return *this;
    }
};

/// Returns the transform from world space to a space in which `ray` is the positive z axis.
dmat4 computeWorldToRay(const Ray& ray) {
    const dvec3 z = glm::normalize(ray.direction);
    const dvec3 x = computePerpendicular(z);
    return glm::inverse(dmat4(dvec4(x, 0), dvec4(glm::cross(z, x), 0), dvec4(z, 0), dvec4(ray.origin, 1)));
}

double computeTriangleHitDepth(const dvec3& a, const dvec3& b, const dvec3& c) {
    const dvec3 barycentrics = glm::cross(dvec3(a.x, b.x, c.x), dvec3(a.y, b.y, c.y));
    const double sum = barycentrics.x + barycentrics.y + barycentrics.z;
    const bool isInside = sum != 0 && glm::all(glm::greaterThanEqual(barycentrics / sum, dvec3(0)));
    return isInside ? glm::dot(barycentrics, dvec3(a.z, b.z, c.z)) / sum : -1;
}

ClosestHit findClosestFace(const Mesh& mesh, const dmat4& localToRay) {
    // Trivially reject faces whose vertices all lie on one side of the ray, which eliminates most faces.
    const auto outcodes = generateArray(mesh.getVertexCount(), [&](Index v) {
        const dvec3 p = transformPoint(localToRay, mesh.positions[v]);
        return static_cast<std::uint8_t>(int{p.x > 0} | int{p.x < 0} << 1 | int{p.y > 0} << 2 |
                                         int{p.y < 0} << 3);
    });
    return reduceParallel<ClosestHit>(mesh.getFaceCount(), [&](ClosestHit& closestHit, Index face) {
        unsigned commonOutcode = 15;
        for (Index c = mesh.getFirstCorner(face), end = mesh.getFirstCorner(face + 1); c < end; ++c) {
            commonOutcode &= outcodes[mesh.cornerVertices[c]];
        }
        if (commonOutcode != 0) return;
        std::vector<Index> corners(3UZ * (mesh.getFaceSize(face) - 2));
        triangulateFace(mesh, face, corners.data());
        const auto getRaySpacePosition = [&](std::size_t i) {
            return transformPoint(localToRay, mesh.getCornerPosition(corners[i]));
        };
        for (std::size_t i = 0; i < corners.size(); i += 3) {
            closestHit += {computeTriangleHitDepth(getRaySpacePosition(i), getRaySpacePosition(i + 1),
                                                   getRaySpacePosition(i + 2)),
                           face};
        }
    });
}

ClosestHit findClosestPoint(const Mesh& mesh, const dmat4& localToRay, double radius) {
    return reduceParallel<ClosestHit>(mesh.points.size(), [&](ClosestHit& closestHit, Index i) {
        const dvec3 p = transformPoint(localToRay, mesh.positions[mesh.points[i]]);
        if (computeSquaredLength(dvec2(p)) <= radius * radius) closestHit += {p.z, mesh.points[i]};
    });
}

Index findClosestCorner(const Mesh& mesh, Index face, const dmat4& localToRay, double depth) {
    const auto computeHitDistance = [&](Index c) {
        return glm::distance(transformPoint(localToRay, mesh.getCornerPosition(c)), dvec3(0, 0, depth));
    };
    Index closestCorner = mesh.getFirstCorner(face);
    for (Index c = closestCorner + 1; c < mesh.getFirstCorner(face + 1); ++c) {
        if (computeHitDistance(c) < computeHitDistance(closestCorner)) closestCorner = c;
    }
    return closestCorner;
}

}  // namespace

std::optional<PickResult> pickScene(const Scene& scene, std::span<const MeshInstance> instances,
                                    const Ray& ray, double pointRadius) {
    const dmat4 worldToRay = computeWorldToRay(ray);
    std::optional<PickResult> result;
    double depth = std::numeric_limits<double>::infinity();
    for (const MeshInstance& instance : instances) {
        Mesh mesh = scene.meshes[instance.mesh];
        mesh.positions = deformPositions(mesh, instance);
        const dmat4 localToRay = worldToRay * instance.matrix;
        const ClosestHit closestHit = mesh.isPointCloud() ? findClosestPoint(mesh, localToRay, pointRadius)
                                                          : findClosestFace(mesh, localToRay);
        if (closestHit.depth >= depth) continue;
        depth = closestHit.depth;
        result = {instance.node,
                  instance.mesh,
                  kInvalidIndex,
                  kInvalidIndex,
                  closestHit.primitiveIndex,
                  ray.origin + glm::normalize(ray.direction) * depth};
        if (mesh.isPointCloud()) continue;
        result->face = closestHit.primitiveIndex;
        result->corner = findClosestCorner(mesh, closestHit.primitiveIndex, localToRay, depth);
        result->vertex = mesh.cornerVertices[result->corner];
    }
    return result;
}

}  // namespace normalscope
