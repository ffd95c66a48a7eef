#include "core/geometry/world_surface.h"

#include "core/base/parallel.h"
#include "core/geometry/measure.h"
#include "core/geometry/triangulate.h"

#include <numbers>

namespace normalscope {

WorldSurface::WorldSurface(const Scene& scene, std::span<const MeshInstance> instances,
                           std::span<const Index> faceOffsets)
    : instanceOffsets_(scene.meshes.size()) {
    struct Placement {
        const MeshInstance* instance;
        std::size_t firstVertex;
        std::size_t firstTriangle;
        Buffer<vec3> positions{};
    };
    std::vector<Placement> placements;
    std::size_t vertexCount = 0;
    std::size_t triangleCount = 0;
    std::size_t repeatedCount = 0;
    for (const MeshInstance& instance : instances) {
        const Mesh& mesh = scene.meshes[instance.mesh];
        std::vector<Index>& offsets = instanceOffsets_[instance.mesh];
        const std::size_t cost =
            offsets.empty() ? 0 : std::max(mesh.getTriangleCount(), mesh.getVertexCount());
        if (mesh.getFaceCount() == 0 || repeatedCount + cost > kMaxRepeatedTriangleCount) continue;
        repeatedCount += cost;
        offsets.push_back(static_cast<Index>(triangleCount));
        instancesByFirstTriangle_.emplace(offsets.back(), static_cast<Index>(&instance - instances.data()));
        placements.push_back({&instance, vertexCount, triangleCount});
        vertexCount += mesh.getVertexCount();
        triangleCount += mesh.getTriangleCount();
    }
    std::vector<Bounds> instanceBounds(placements.size());
    forEachJob(placements.size(), [&](std::size_t i) {
        const MeshInstance& instance = *placements[i].instance;
        Mesh mesh = scene.meshes[instance.mesh];
        mesh.positions = placements[i].positions = deformPositions(mesh, instance);
        instanceBounds[i] = computeBounds(mesh).getTransformed(instance.matrix);
    });
    Bounds bounds;
    for (const Bounds& box : instanceBounds) bounds += box;
    center_ = bounds.getCenter();
    scale_ = bounds.getDiagonalLength() > 0 ? 1 / bounds.getDiagonalLength() : 1;

    Array<vec3> positions(vertexCount);
    Array<Index> indices(3 * triangleCount);
    triangleFaces_.resize(triangleCount);
    forEachJob(placements.size(), [&](std::size_t i) {
        const Placement& placement = placements[i];
        const MeshInstance& instance = *placement.instance;
        const Mesh& mesh = scene.meshes[instance.mesh];
        forEachIndex(mesh.getVertexCount(), [&](Index v) {
            positions[placement.firstVertex + v] =
                toLocalPosition(transformPoint(instance.matrix, placement.positions[v]));
        });
        const Buffer<Index> meshIndices = computeTriangleIndices(mesh, mesh.cornerVertices);
        const bool isMirrored = hasNegativeDeterminant(instance.matrix);
        forEachIndex(mesh.getFaceCount(), [&](Index face) {
            for (std::size_t t = mesh.getFirstTriangle(face); t < mesh.getFirstTriangle(face + 1); ++t) {
                triangleFaces_[placement.firstTriangle + t] = faceOffsets[instance.mesh] + face;
                for (std::size_t c = 0; c < 3; ++c) {
                    indices[3 * (placement.firstTriangle + t) + (isMirrored ? 2 - c : c)] =
                        static_cast<Index>(placement.firstVertex) + meshIndices[3 * t + c];
                }
            }
        });
    });
    positions_ = std::move(positions);
    indices_ = std::move(indices);
    areas_ = generateArray(triangleCount, [&](std::size_t t) {
        const dvec3 a = positions_[indices_[3 * t]];
        const auto area =
            static_cast<float>(glm::length(glm::cross(dvec3(positions_[indices_[3 * t + 1]]) - a,
                                                      dvec3(positions_[indices_[3 * t + 2]]) - a)) /
                               2);
        return std::isfinite(area) ? area : 0;
    });
    rayCaster_.emplace(positions_, indices_);
}

double WorldSurface::sumAreas(std::span<const Index> triangles) const {
    double sum = 0;
    for (const Index triangle : triangles) sum += areas_[triangle];
    return sum;
}

std::vector<SurfaceSample> WorldSurface::sampleTriangles(std::span<const Index> triangles, std::size_t count,
                                                         Index seed) const {
    std::vector<SurfaceSample> samples;
    if (count == 0) return samples;
    const double stratumArea = sumAreas(triangles) / static_cast<double>(count);
    // Multiples of rationally independent numbers are equidistributed for any count.
    const auto getCoordinate = [&](double irrational) {
        const double value = 0.5 + (7919.0 * seed + static_cast<double>(samples.size())) * irrational;
        return value - std::floor(value);
    };
    double areaSoFar = 0;
    for (const Index triangle : triangles) {
        areaSoFar += areas_[triangle];
        while (samples.size() < count && areas_[triangle] > 0 &&
               (static_cast<double>(samples.size()) + getCoordinate(std::numbers::phi)) * stratumArea <
                   areaSoFar) {
            const dvec3 a = positions_[indices_[3UZ * triangle]];
            const dvec3 ab = dvec3(positions_[indices_[3UZ * triangle + 1]]) - a;
            const dvec3 ac = dvec3(positions_[indices_[3UZ * triangle + 2]]) - a;
            dvec2 uv(getCoordinate(std::sqrt(7.0)), getCoordinate(std::sqrt(11.0)));
            if (uv.x + uv.y > 1) uv = 1.0 - uv;
            // A margin keeps the point clear of the adjacent faces.
            uv = glm::mix(uv, dvec2(1.0 / 3), 0.05);
            const dvec3 normal = glm::normalize(glm::cross(ab, ac));
            const dvec3 tangent = computePerpendicular(normal);
            const double radius = std::sqrt(0.98 * getCoordinate(std::numbers::sqrt2));
            const double azimuth = 2 * std::numbers::pi * getCoordinate(std::numbers::sqrt3);
            const dvec3 direction =
                (tangent * std::cos(azimuth) + glm::cross(normal, tangent) * std::sin(azimuth)) * radius +
                normal * std::sqrt(1 - radius * radius);
            constexpr double kRelativeOffset = 1e-6;
            samples.push_back(
                {triangle, a + uv.x * ab + uv.y * ac, normal, direction,
                 static_cast<float>(kRelativeOffset * (glm::length(a) + glm::length(ab) + glm::length(ac)))});
        }
    }
    return samples;
}

std::optional<RayHit> WorldSurface::castRay(const SurfaceSample& sample, bool isFront,
                                            const RayCaster::Filter& filter) const {
    const float sign = isFront ? 1 : -1;
    return rayCaster_->castRay(sample.position + sample.normal * (sign * sample.rayOffset),
                               sample.direction * sign, filter);
}

}  // namespace normalscope
