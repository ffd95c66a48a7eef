#include "core/normals/point_cloud.h"

#include "core/base/csr_array.h"
#include "core/base/disjoint_sets.h"
#include "core/base/parallel.h"
#include "core/geometry/face_normals.h"
#include "core/geometry/measure.h"
#include "core/geometry/morton.h"
#include "core/geometry/point_tree.h"
#include "core/geometry/weld.h"
#include "core/normals/surface_fit.h"

#include <array>

namespace normalscope {
namespace {

constexpr std::size_t kGraphNeighborCount = 8;

/// Returns the direction of least variance: the dominant eigenvector of the covariance matrix's adjugate,
/// computed by repeated squaring.
vec3 fitPlaneNormal(std::span<const FitSample> samples) {
    dvec3 sum(0);
    dmat3 moments(0);
    double totalWeight = 0;
    for (const FitSample& sample : samples) {
        const dvec3 weighted = sample.offset * sample.weight;
        sum += weighted;
        moments += glm::outerProduct(weighted, dvec3(sample.offset));
        totalWeight += sample.weight;
    }
    dmat3 matrixPower = computeNormalMatrix(dmat4(moments - glm::outerProduct(sum, sum / totalWeight)));
    for (int i = 0; i < 6; ++i) {
        matrixPower /= matrixPower[0][0] + matrixPower[1][1] + matrixPower[2][2];
        matrixPower *= matrixPower;
    }
    const int dominantColumn = matrixPower[0][0] > std::max(matrixPower[1][1], matrixPower[2][2])
                                   ? 0
                                   : 1 + static_cast<int>(matrixPower[2][2] > matrixPower[1][1]);
    return normalizeOrDefault(matrixPower[dominantColumn], kFallbackNormal);
}

/// The surface fit is more accurate, but the plane fit is more robust to noise.
vec3 blendFitNormals(const vec3& planeNormal, const SurfaceFit& fit) {
    const float squaredDifference = computeSquaredLength(fit.normal - planeNormal);
    const float blendWeight =
        squaredDifference > 0
            ? squaredDifference / (squaredDifference + fit.standardError * fit.standardError)
            : 0;
    return normalizeOrDefault(glm::mix(planeNormal, fit.normal, blendWeight), planeNormal);
}

/// Writes unoriented `normals` and returns the `kGraphNeighborCount` nearest neighbors of each point.
Array<Index> fitUnorientedNormals(const Buffer<vec3>& points, std::size_t neighborCount, Array<vec3>& normals,
                                  Task& task) {
    const KdTree tree(points);
    Array<Index> neighbors(points.size() * kGraphNeighborCount);
    forEachBlock(points.size(), [&](std::size_t begin, std::size_t end) {
        task.throwIfCancelled();
        std::vector<Index> nearestIndices(neighborCount);
        std::vector<float> squaredDistances(neighborCount);
        std::vector<FitSample> samples(neighborCount);
        const auto buildProblem = [&](std::size_t p, FitProblem& problem) {
            const std::size_t sampleCount =
                tree.findNearestNeighbors(points[p], nearestIndices, squaredDistances);
            const float squaredRadius =
                std::max(squaredDistances.at(sampleCount - 1), std::numeric_limits<float>::min());
            for (std::size_t i = 0; i < sampleCount; ++i) {
                samples[i] = {points[nearestIndices[i]] - points[p],
                              1 - 0.5F * squaredDistances[i] / squaredRadius};
            }
            for (std::size_t i = 0; i < kGraphNeighborCount; ++i) {
                neighbors[p * kGraphNeighborCount + i] = nearestIndices[std::min(i + 1, sampleCount - 1)];
            }
            problem.initialNormal = fitPlaneNormal({samples.data(), sampleCount});
            // The surface fit has a fixed capacity, so it takes an even selection of a large neighborhood.
            problem.sampleCount = std::min(sampleCount, FitProblem::kMaxSamples);
            for (std::size_t i = 0; i < problem.sampleCount; ++i)
                problem.samples[i] = samples[i * sampleCount / problem.sampleCount];
        };
        fitInBatches(begin, end, buildProblem,
                     [&](Index p, const FitProblem& problem, const SurfaceFit& fit) {
                         normals[p] = blendFitNormals(problem.initialNormal, fit);
                     });
    });
    return neighbors;
}

/// Propagates the normals' sign along a minimum spanning forest and returns each point's component index.
Array<Index> propagateOrientation(const Buffer<vec3>& points, const Array<Index>& neighbors,
                                  Array<vec3>& normals) {
    // Reflecting b's normal in the bisecting plane of a and b predicts a's normal on any circle through both.
    // The prediction also holds at sharp bends and across thin walls.
    const auto computeAlignment = [&](Index a, Index b) {
        const vec3 edgeDirection = normalizeOrDefault(points[b] - points[a], vec3(0));
        return glm::dot(normals[a], glm::reflect(normals[b], edgeDirection));
    };
    constexpr Index kBucketCount = 256;
    const CsrArray edgesByCost = groupByKey(
        generateArray(neighbors.size(),
                      [&](Index edgeIndex) {
                          const Index a = edgeIndex / kGraphNeighborCount;
                          const Index b = neighbors[edgeIndex];
                          const float planeDeviation = std::abs(
                              glm::dot(normals[a], normalizeOrDefault(points[b] - points[a], vec3(0))));
                          const float cost = std::sqrt(std::max(0.0F, 1 - std::abs(computeAlignment(a, b)))) +
                                             planeDeviation;
                          return std::min(static_cast<Index>(cost * kBucketCount / 2), kBucketCount - 1);
                      }),
        kBucketCount);

    // Element 2p represents point p with its current normal, and 2p + 1 with its normal negated.
    DisjointSets signs(2 * normals.size());
    for (const Index edgeIndex : edgesByCost.items) {
        const Index a = edgeIndex / kGraphNeighborCount;
        const Index b = neighbors[edgeIndex];
        if (signs.findRoot(2 * a) / 2 == signs.findRoot(2 * b) / 2) continue;
        const Index flipBit = computeAlignment(a, b) < 0 ? 1 : 0;
        signs.mergeSets(2 * a, 2 * b + flipBit);
        signs.mergeSets(2 * a + 1, 2 * b + 1 - flipBit);
    }

    Array<Index> pointComponents(normals.size());
    std::vector<Index> rootComponents(normals.size(), kInvalidIndex);
    for (Index p = 0, componentCount = 0; p < normals.size(); ++p) {
        const Index root = signs.findRoot(2 * p);
        if (root % 2 == 1) normals[p] = -normals[p];
        if (rootComponents[root / 2] == kInvalidIndex) rootComponents[root / 2] = componentCount++;
        pointComponents[p] = rootComponents[root / 2];
    }
    return pointComponents;
}

/// Area-weighted sums over a consistently oriented component, which determine its front side.
struct ComponentMoments {
    dvec4 positionSum{0};
    double area = 0;
    dvec3 vectorArea{0};
    double flux = 0;
    double unsignedFlux = 0;
    double storedArea = 0;       ///< Of the points that have a stored normal
    double storedAlignment = 0;  ///< Sum of dot products with the stored normals

    [[nodiscard]] bool isBackFacing() const {
        // 0 for a closed surface, 0.5 for a hemisphere, 1 for a plane.
        const double openness = glm::length(vectorArea) / area;
        if (std::abs(storedAlignment) > storedArea / 4) return storedAlignment < 0;
        // By the divergence theorem, outward normals have positive flux. That does not apply to a sheet that
        // is flat or has mixed curvature, such as terrain, which is oriented along its positive dominant
        // axis.
        const bool isConvex =
            std::abs(flux) > 0.8 * unsignedFlux && unsignedFlux > 1e-3 * area * std::sqrt(area);
        if (openness < 0.5 || isConvex) return flux < 0;
        return std::ranges::max({vectorArea.x, vectorArea.y, vectorArea.z}, {},
                                [](double x) { return std::abs(x); }) < 0;
    }
};

/// Whether nearly all neighbors on one sheet agree on the side of their stored normals, unlike after a plain
/// plane fit.
bool areStoredNormalsOriented(const Buffer<vec3>& points, const Array<Index>& neighbors,
                              const auto& getStoredNormal) {
    const auto counts = reduceParallel<dvec2>(points.size(), [&](dvec2& sums, Index p) {
        const Index q = neighbors[p * kGraphNeighborCount + p % kGraphNeighborCount];
        const vec3 normal = normalizeOrDefault(getStoredNormal(p), {});
        const float alignment = glm::dot(normal, normalizeOrDefault(getStoredNormal(q), {}));
        if (std::abs(alignment) > 0.5F &&
            std::abs(glm::dot(normal, normalizeOrDefault(points[q] - points[p], {}))) < 0.5F)
            sums += dvec2(alignment > 0 ? 1 : 0, 1);
    });
    return counts.x > 0.98 * counts.y;
}

void orientOutward(const Buffer<vec3>& points, const Array<Index>& neighbors,
                   const Array<Index>& pointComponents, const auto& getStoredNormal, Array<vec3>& normals) {
    std::vector<ComponentMoments> components;
    for (Index p = 0; p < normals.size(); ++p) {
        if (pointComponents[p] == components.size()) components.emplace_back();
        components[pointComponents[p]].positionSum += dvec4(points[p], 1);
    }
    for (Index p = 0; p < normals.size(); ++p) {
        ComponentMoments& component = components[pointComponents[p]];
        const double area =
            computeSquaredLength(points[neighbors[(p + 1) * kGraphNeighborCount - 1]] - points[p]);
        const dvec3 vectorArea = area * dvec3(normals[p]);
        const double flux =
            glm::dot(vectorArea, dvec3(points[p]) - dvec3(component.positionSum) / component.positionSum.w);
        component.area += area;
        component.vectorArea += vectorArea;
        component.flux += flux;
        component.unsignedFlux += std::abs(flux);
        component.storedArea += isValidDirection(getStoredNormal(p)) ? area : 0;
        component.storedAlignment +=
            glm::dot(vectorArea, dvec3(normalizeOrDefault(getStoredNormal(p), vec3(0))));
    }
    const Array<float> signs = generateArray(
        components.size(), [&](Index t) { return components[t].isBackFacing() ? -1.0F : 1.0F; });
    forEachIndex(normals.size(), [&](Index p) { normals[p] *= signs[pointComponents[p]]; });
}

}  // namespace

Buffer<vec3> estimatePointNormals(const Buffer<vec3>& positions, const Buffer<vec3>& storedNormals,
                                  Task& task, const PointCloudOptions& options) {
    // Deduplicate the positions, sort them in Morton order, and move them to the origin at about unit scale.
    const WeldMap welding = weldVertices(positions);
    Array<vec3> uniquePositions = gatherValues(positions, welding.pointVertices);
    const Array<std::uint64_t> order = computeMortonOrder(uniquePositions);
    const Bounds bounds = computeBounds(uniquePositions);
    const dvec3 origin = glm::clamp(dvec3(0), bounds.min, bounds.max);
    const double diagonal = bounds.getDiagonalLength();
    const double scale = diagonal > 0 ? std::ldexp(1.0, -std::ilogb(diagonal)) : 1;
    const Buffer<vec3> points = generateArray(order.size(), [&](Index i) {
        return vec3((dvec3(uniquePositions[static_cast<Index>(order[i])]) - origin) * scale);
    });

    Array<vec3> normals(order.size());
    const Array<Index> neighbors =
        fitUnorientedNormals(points,
                             std::clamp(options.neighborCount, PointCloudOptions::kMinNeighborCount,
                                        PointCloudOptions::kMaxNeighborCount),
                             normals, task);
    const auto getStoredNormal = [&](Index p) {
        return storedNormals.size() == positions.size()
                   ? storedNormals[welding.pointVertices[static_cast<Index>(order[p])]]
                   : vec3(0);
    };
    if (options.viewpoint) {
        forEachIndex(normals.size(), [&](Index p) {
            if (glm::dot(dvec3(normals[p]), (*options.viewpoint - origin) * scale - dvec3(points[p])) < 0)
                normals[p] = -normals[p];
        });
    } else {
        orientOutward(points, neighbors, propagateOrientation(points, neighbors, normals), getStoredNormal,
                      normals);
        // Propagation can cross a thin wall, which the stored normals do not.
        forEachIndex(areStoredNormalsOriented(points, neighbors, getStoredNormal) ? normals.size() : 0,
                     [&](Index p) {
                         if (glm::dot(normals[p], getStoredNormal(p)) < 0) normals[p] = -normals[p];
                     });
    }
    forEachIndex(order.size(), [&](Index i) { uniquePositions[static_cast<Index>(order[i])] = normals[i]; });
    return gatherValues(uniquePositions, welding.vertexPoints);
}

Buffer<vec3> estimateMeshPointNormals(const Mesh& mesh, Task& task, const PointCloudOptions& options) {
    const Buffer<vec3>& stored = mesh.normals.values;
    if (mesh.points.size() >= mesh.getVertexCount())
        return estimatePointNormals(mesh.positions, stored, task, options);
    const bool hasStored = stored.size() == mesh.getVertexCount();
    const Buffer<vec3> estimated =
        estimatePointNormals(gatherValues(mesh.positions, mesh.points),
                             hasStored ? gatherValues(stored, mesh.points) : Buffer<vec3>(), task, options);
    Array<vec3> normals =
        hasStored ? copyToArray(stored) : makeFilledArray(mesh.getVertexCount(), kFallbackNormal);
    for (std::size_t i = 0; i < mesh.points.size(); ++i) normals[mesh.points[i]] = estimated[i];
    return normals;
}

}  // namespace normalscope
