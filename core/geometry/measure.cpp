#include "core/geometry/measure.h"

#include "core/base/parallel.h"
#include "core/geometry/triangulate.h"

#include <atomic>

namespace normalscope {
namespace {

struct SurfaceIntegrals {
    double area = 0;
    double volume = 0;
    dvec3 vectorArea{0};

    SurfaceIntegrals& operator+=(const SurfaceIntegrals& other) {
        area += other.area;
        volume += other.volume;
        vectorArea += other.vectorArea;
        return *this;
    }
};

/// Integrates about the instance origin and then translates the result. Integrating a distant model about
/// the world origin would cause catastrophic cancellation.
SurfaceIntegrals integrateSurface(const Mesh& mesh, const dmat4& matrix) {
    const Buffer<Index> vertices = computeTriangleIndices(mesh, mesh.cornerVertices);
    const dmat3 linear(matrix);
    auto sum = reduceParallel<SurfaceIntegrals>(
        mesh.getTriangleCount(), [&](SurfaceIntegrals& total, std::size_t t) {
            const dvec3 a = mesh.positions[vertices[3 * t]];
            const dvec3 ab = linear * (dvec3(mesh.positions[vertices[3 * t + 1]]) - a);
            const dvec3 ac = linear * (dvec3(mesh.positions[vertices[3 * t + 2]]) - a);
            const dvec3 vectorArea = glm::cross(ab, ac) / 2.0;
            total += {glm::length(vectorArea), glm::dot(linear * a, vectorArea) / 3, vectorArea};
        });
    constexpr double kClosedSurfaceTolerance = 1e-9;
    if (glm::length(sum.vectorArea) > kClosedSurfaceTolerance * sum.area) {
        sum.volume += glm::dot(dvec3(matrix[3]), sum.vectorArea) / 3;
    }
    if (hasNegativeDeterminant(matrix)) sum.volume = -sum.volume;
    return sum;
}

/// Uses single precision, which is several times faster than `Bounds::addPoint`.
Bounds computeBoundsIf(std::span<const vec3> positions, auto isIncluded) {
    const auto blockBounds =
        collectBlocks<Bounds>(positions.size(), [&](std::size_t begin, std::size_t end, auto& out) {
            vec3 minCorner(std::numeric_limits<float>::infinity());
            vec3 maxCorner = -minCorner;
            for (auto v = static_cast<Index>(begin); v < end; ++v) {
                if (!isIncluded(v)) continue;
                for (int axis = 0; axis < 3; ++axis) {
                    minCorner[axis] = std::min(minCorner[axis], positions[v][axis]);
                    maxCorner[axis] = std::max(maxCorner[axis], positions[v][axis]);
                }
            }
            // Adding 0 converts -0 to +0.
            out.push_back({minCorner + 0.0F, maxCorner + 0.0F});
        });
    return reduceParallel<Bounds>(blockBounds.size(),
                                  [&](Bounds& totalBounds, Index i) { totalBounds += blockBounds[i]; });
}

}  // namespace

Bounds computeBounds(std::span<const vec3> positions) {
    return computeBoundsIf(positions, [](Index) { return true; });
}

Bounds computeBounds(const Mesh& mesh, const dmat4& matrix) {
    Array<std::uint8_t> isReferenced(mesh.getVertexCount(), 0);
    for (const Buffer<Index>& vertices : {mesh.cornerVertices, mesh.lines, mesh.points}) {
        forEachBlock(vertices.size(), [&](std::size_t begin, std::size_t end) {
            for (std::uint8_t* flags = isReferenced.data();
                 const Index v : std::span(vertices).subspan(begin, end - begin))
                std::atomic_ref(flags[v]).store(1, std::memory_order_relaxed);
        });
    }
    if (matrix == dmat4(1))
        return computeBoundsIf(mesh.positions, [&](Index v) { return isReferenced[v] != 0; });
    return reduceParallel<Bounds>(isReferenced.size(), [&](Bounds& bounds, Index v) {
        if (isReferenced[v] != 0) bounds.addPoint(transformPoint(matrix, mesh.positions[v]));
    });
}

bool needsDoublePrecision(const Mesh& mesh) {
    constexpr double kMaxOriginDistanceRatio = 1000;
    return mesh.origin != dvec3(0) &&
           glm::length(mesh.origin) >
               kMaxOriginDistanceRatio * computeBounds(mesh.positions).getDiagonalLength();
}

SceneStatistics computeSceneStatistics(const Scene& scene, const AnimationTime& animationTime) {
    SceneStatistics statistics;
    for (const Mesh& mesh : scene.meshes) {
        statistics.vertexCount += mesh.getVertexCount();
        statistics.faceCount += mesh.getFaceCount();
    }
    for (const MeshInstance& instance : evaluateInstances(scene, animationTime)) {
        Mesh mesh = scene.meshes[instance.mesh];
        mesh.positions = deformPositions(mesh, instance);
        const SurfaceIntegrals integrals = integrateSurface(mesh, instance.matrix);
        statistics.triangleCount += mesh.getTriangleCount();
        statistics.bounds += computeBounds(mesh, instance.matrix);
        statistics.area += integrals.area;
        statistics.volume += integrals.volume;
    }
    return statistics;
}

Bounds computeSceneBounds(const Scene& scene) {
    Bounds bounds;
    for (const MeshInstance& instance : evaluateInstances(scene)) {
        Mesh mesh = scene.meshes[instance.mesh];
        mesh.positions = deformPositions(mesh, instance);
        bounds += computeBounds(mesh, instance.matrix);
    }
    return bounds;
}

}  // namespace normalscope
