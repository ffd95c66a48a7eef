#include "core/geometry/borders.h"

#include "core/base/parallel.h"
#include "core/geometry/border_matching.h"
#include "core/geometry/measure.h"

#include <ranges>

namespace normalscope {
namespace {

/// Returns the gap that rounding can leave between copies of a vertex, in the mesh's own units.
double estimateRoundingError(const Mesh& mesh) {
    const Bounds bounds = computeBounds(mesh.positions);
    return 1e-5 * bounds.getDiagonalLength() +
           2 * std::numeric_limits<float>::epsilon() * glm::length(bounds.getCenter());
}

dvec3 computeCornerPosition(const Mesh& mesh, const MeshInstance& instance, Index corner) {
    return computeWorldPosition(mesh, instance, mesh.cornerVertices[corner]);
}

/// Whether the two sides of `seam` keep their relation in `pose`.
bool isSeamClosedInPose(const Scene& scene, const Borders& borders, const Seam& seam,
                        std::span<const MeshInstance> pose) {
    const auto getEdge = [&](int side) -> const BorderEdge& { return borders.edges[seam.edges[side]]; };
    if (getEdge(0).instance == getEdge(1).instance) return true;
    // A rigid part that turns about the seam keeps its vertices there.
    const auto getMotion = [&](int side) {
        return dmat3(pose[getEdge(side).instance].matrix) *
               glm::inverse(dmat3(borders.instances[getEdge(side).instance].matrix)) *
               dvec3(getEdge(0).faceNormal);
    };
    if (pose[getEdge(0).instance].jointMatrices.empty() && pose[getEdge(1).instance].jointMatrices.empty() &&
        computeAngleDegrees(getMotion(0), getMotion(1)) > 1)
        return false;
    return std::ranges::all_of(seam.contacts, [&](const Seam::Contact& contact) {
        const auto measureRelativeGap = [&](std::span<const MeshInstance> instances) {
            const auto getPosition = [&](int side, int end) {
                return computeCornerPosition(scene.meshes[getEdge(side).mesh],
                                             instances[getEdge(side).instance], getEdge(side).corners[end]);
            };
            const dvec3 start = getPosition(1 - contact.side, 0);
            const dvec3 end = getPosition(1 - contact.side, 1);
            return glm::distance(getPosition(contact.side, contact.end),
                                 glm::mix(start, end, double{contact.fraction})) /
                   glm::distance(start, end);
        };
        return !(measureRelativeGap(pose) > 0.05 + 2 * measureRelativeGap(borders.instances));
    });
}

void removeOpeningSeams(const Scene& scene, Borders& borders, Task& task) {
    constexpr std::size_t kMaxPoseCount = 64;
    if (scene.clips.empty()) return;
    const std::size_t posesPerClip = std::clamp(kMaxPoseCount / scene.clips.size(), 1UZ, 7UZ);
    const auto joinsInstances = [&](const Seam& seam) {
        return borders.edges[seam.edges[0]].instance != borders.edges[seam.edges[1]].instance;
    };
    for (Index clip = 0; clip < std::min(scene.clips.size(), kMaxPoseCount); ++clip) {
        for (std::size_t i = 0; i < posesPerClip && std::ranges::any_of(borders.seams, joinsInstances); ++i) {
            task.throwIfCancelled();
            // The last frame, or the middle one if there is only one pose, because a loop ends where it
            // starts.
            const double phase =
                static_cast<double>(i + 1) / static_cast<double>(std::max(posesPerClip, 2UZ));
            const std::vector<MeshInstance> pose = evaluateInstances(
                scene, {clip, phase * static_cast<double>(scene.clips[clip].frameCount - 1)});
            borders.seams =
                gatherValues(borders.seams, findIndicesIf(borders.seams.size(), [&](Index s) {
                                 return isSeamClosedInPose(scene, borders, borders.seams[s], pose);
                             }));
        }
    }
}

}  // namespace

Array<Index> findBorderCorners(const Surface& surface) {
    const Topology& topology = *surface.topology;
    return collectBlocks<Index>(
        topology.getPointCount(), [&](std::size_t begin, std::size_t end, std::vector<Index>& out) {
            std::vector<Index> neighbors;
            for (auto p = static_cast<Index>(begin); p < end; ++p) {
                if (topology.hasClosedRing(p)) continue;
                neighbors.clear();
                for (const Index c : topology.getPointCorners(p)) {
                    const CornerAdjacency corner = topology.getCornerAdjacency(c);
                    neighbors.push_back(topology.getCornerPoint(corner.next));
                    neighbors.push_back(topology.getCornerPoint(corner.previous));
                }
                std::ranges::sort(neighbors);
                for (const Index c : topology.getPointCorners(p)) {
                    const Index next = topology.getCornerPoint(topology.getCornerAdjacency(c).next);
                    if (std::ranges::equal_range(neighbors, next).size() == 1) out.push_back(c);
                }
            }
        });
}

Borders::Borders(const Scene& scene, std::span<const BorderedSurface> surfaces, const BorderOptions& options,
                 Task& task)
    : instanceCounts(scene.meshes.size(), 0) {
    if (std::ranges::all_of(surfaces, &Array<Index>::empty, &BorderedSurface::corners)) return;
    instances = evaluateInstances(scene);
    // Instancing can multiply the edges without bound.
    constexpr std::size_t kMaxRepeatedEdgeCount = 1'000'000;
    std::size_t repeatedEdgeCount = 0;
    std::vector<std::size_t> offsets{0};
    for (const MeshInstance& instance : instances) {
        std::size_t edgeCount = surfaces[instance.mesh].corners.size();
        if (++instanceCounts[instance.mesh] > 1) {
            repeatedEdgeCount += edgeCount;
            if (options.isPerMesh || repeatedEdgeCount > kMaxRepeatedEdgeCount) edgeCount = 0;
        }
        offsets.push_back(offsets.back() + edgeCount);
    }

    std::vector<double> roundingErrors(surfaces.size());
    forEachJob(surfaces.size(), [&](std::size_t m) {
        roundingErrors[m] = surfaces[m].corners.empty() ? 0 : estimateRoundingError(scene.meshes[m]);
    });
    edges.resize(offsets.back());
    Array<BorderSegment> segments(offsets.back());
    forEachJob(instances.size(), [&](std::size_t i) {
        const MeshInstance& instance = instances[i];
        const Mesh& mesh = scene.meshes[instance.mesh];
        const BorderedSurface& source = surfaces[instance.mesh];
        forEachIndex(offsets[i + 1] - offsets[i], [&](Index e) {
            const std::array corners{source.corners[e],
                                     source.surface->topology->getCornerAdjacency(source.corners[e]).next};
            const dmat4 matrix = computeVertexMatrix(mesh, instance, mesh.cornerVertices[corners[0]]);
            edges[offsets[i] + e] = {
                static_cast<Index>(i), instance.mesh, corners,
                normalizeOrDefault(computeNormalMatrix(matrix) *
                                       dvec3(source.surface->getCornerFaceNormal(corners[0]).unitNormal),
                                   {})};
            std::array endpoints{computeCornerPosition(mesh, instance, corners[0]),
                                 computeCornerPosition(mesh, instance, corners[1])};
            if (!isFinite(endpoints[0] + endpoints[1])) endpoints = {};
            // The tolerance must not merge the two ends of an edge.
            const double tolerance = std::min(
                0.45 * glm::distance(endpoints[0], endpoints[1]),
                std::max(options.weldDistance, roundingErrors[instance.mesh] *
                                                   std::cbrt(std::abs(glm::determinant(dmat3(matrix))))));
            segments[offsets[i] + e] = {endpoints, tolerance, options.isPerMesh ? static_cast<Index>(i) : 0,
                                        hasNegativeDeterminant(matrix)};
        });
    });
    seams = matchBorderSegments(segments, task);
    // Two edges of one face meet only if it is a sliver, and a face and its reversed copy are the sides of a
    // sheet.
    std::erase_if(seams, [&](const Seam& seam) {
        const BorderEdge& a = edges[seam.edges[0]];
        const BorderEdge& b = edges[seam.edges[1]];
        const Topology& topology = *surfaces[a.mesh].surface->topology;
        return (a.instance == b.instance &&
                topology.getCornerFace(a.corners[0]) == topology.getCornerFace(b.corners[0])) ||
               computeSquaredLength(a.faceNormal + b.faceNormal) < 1e-5F;
    });
    removeOpeningSeams(scene, *this, task);
}

}  // namespace normalscope
