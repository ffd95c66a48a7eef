#include "core/diagnose/match_corners.h"

#include "core/base/parallel.h"
#include "core/geometry/measure.h"
#include "core/geometry/point_tree.h"
#include "core/geometry/surface.h"

namespace normalscope {
namespace {

class CornerMatcher {
public:
    CornerMatcher(const Mesh& a, const Mesh& b)
        : a_(a),
          b_(b),
          originOffset_(b.origin - a.origin),
          diagonal_(computeBounds(a.positions).getDiagonalLength()) {}

    /// Fast path without a spatial search, for the common case that both meshes have the same face order.
    [[nodiscard]] std::optional<CornerMatch> matchByFaceOrder() const {
        if (a_.getCornerCount() != b_.getCornerCount() ||
            !std::ranges::equal(a_.faceOffsets, b_.faceOffsets)) {
            return std::nullopt;
        }
        CornerMatch match{Array<Index>(b_.getCornerCount())};
        std::atomic<bool> hasFailed = false;
        match.reversedFaceCount = countIndicesIf(b_.getFaceCount(), [&](Index face) {
            if (hasFailed.load(std::memory_order_relaxed)) return false;
            // Try the identical corner order, then its reverse, then the other rotations.
            const Index faceSize = b_.getFaceSize(face);
            for (Index rotation = 0; rotation < faceSize; ++rotation) {
                if (tryMatchFace(face, rotation, 1, match)) return false;
                if (tryMatchFace(face, faceSize - 1 - rotation, faceSize - 1, match)) return true;
            }
            hasFailed = true;
            return false;
        });
        return hasFailed ? std::nullopt : std::optional(std::move(match));
    }

    [[nodiscard]] CornerMatch matchByPosition(Task& task) const {
        CornerMatch match{makeFilledArray(b_.getCornerCount(), kInvalidIndex)};
        if (a_.getCornerCount() == 0 || diagonal_ == 0) return match;
        const Surface surface(a_, task);
        const Topology& topology = *surface.topology;
        const Array<Index> vertexPoints = findCoincidentPoints(topology);
        match.reversedFaceCount = countIndicesIf(b_.getFaceCount(), [&](Index face) {
            const vec3 normal = computeFaceNormal(b_, face).unitNormal;
            const dvec3 faceCentroid = computeFaceCenter(b_, face) + originOffset_;
            float alignment = 0;
            for (Index c = b_.getFirstCorner(face); c < b_.getFirstCorner(face + 1); ++c) {
                const Index point = vertexPoints[b_.cornerVertices[c]];
                if (point == kInvalidIndex) continue;
                // The normal of a sliver is unreliable, so the direction of a shared edge decides.
                const Index nextPoint =
                    vertexPoints[b_.cornerVertices
                                     [c + 1 < b_.getFirstCorner(face + 1) ? c + 1 : b_.getFirstCorner(face)]];
                match.corners[c] = findBestMatchingCorner(surface, topology.getPointCorners(point), c,
                                                          nextPoint, normal, faceCentroid);
                const CornerAdjacency adjacency = topology.getCornerAdjacency(match.corners[c]);
                alignment += topology.getCornerPoint(adjacency.next) == nextPoint ? 1
                             : topology.getCornerPoint(adjacency.previous) == nextPoint
                                 ? -1
                                 : glm::dot(normal, surface.getCornerFaceNormal(match.corners[c]).unitNormal);
            }
            return alignment < 0;
        });
        return match;
    }

private:
    /// Returns, for each vertex of `b_`, the coincident point of `a_`, or `kInvalidIndex`.
    [[nodiscard]] Array<Index> findCoincidentPoints(const Topology& topology) const {
        const Array<Index> points = findIndicesIf(
            topology.getPointCount(), [&](Index p) { return !topology.getPointCorners(p).empty(); });
        const auto getPointPosition = [&](Index i) {
            return a_.getCornerPosition(topology.getPointCorners(points[i])[0]);
        };
        // Most exporters preserve positions bitwise, and welding matches those much faster than a spatial
        // search.
        const WeldMap welding = weldVertices(generateArray(points.size() + b_.getVertexCount(), [&](Index i) {
            return i < points.size() ? getPointPosition(i) : b_.positions[i - points.size()];
        }));
        Array<Index> vertexPoints = generateArray(b_.getVertexCount(), [&](Index v) {
            const Index first = welding.pointVertices[welding.vertexPoints[points.size() + v]];
            return first < points.size() && originOffset_ == dvec3(0) ? points[first] : kInvalidIndex;
        });
        if (!std::ranges::contains(vertexPoints, kInvalidIndex)) return vertexPoints;

        const KdTree tree(generateArray(
            points.size(), [&](Index i) { return vec3(dvec3(getPointPosition(i)) / diagonal_); }));
        forEachIndex(vertexPoints.size(), [&](Index v) {
            if (vertexPoints[v] != kInvalidIndex) return;
            Index nearestIndex = 0;
            float squaredDistance = 0;
            tree.findNearestNeighbors((dvec3(b_.positions[v]) + originOffset_) / diagonal_,
                                      {&nearestIndex, 1}, {&squaredDistance, 1});
            if (squaredDistance <= kRelativePositionTolerance * kRelativePositionTolerance)
                vertexPoints[v] = points[nearestIndex];
        });
        return vertexPoints;
    }

    bool tryMatchFace(Index face, Index start, Index step, CornerMatch& match) const {
        const Index first = b_.getFirstCorner(face);
        const Index faceSize = b_.getFaceSize(face);
        for (Index i = 0, localIndex = start; i < faceSize;
             ++i, localIndex = localIndex + step >= faceSize ? localIndex + step - faceSize
                                                             : localIndex + step) {
            const dvec3 difference = dvec3(b_.getCornerPosition(first + i)) + originOffset_ -
                                     dvec3(a_.getCornerPosition(first + localIndex));
            if (computeSquaredLength(difference) >
                kRelativePositionTolerance * kRelativePositionTolerance * diagonal_ * diagonal_)
                return false;
            match.corners[first + i] = first + localIndex;
        }
        return true;
    }

    /// Returns the corner of the same face, or else the one whose face is closest to coplanar with `normal`
    /// and on the same side
    /// of the point as `faceCentroid`. Attributes decide between coincident faces.
    [[nodiscard]] Index findBestMatchingCorner(const Surface& surface, std::span<const Index> corners,
                                               Index cornerOfB, Index nextPoint, const vec3& normal,
                                               const dvec3& faceCentroid) const {
        const dvec3 point = a_.getCornerPosition(corners[0]);
        const vec3 centroidDirection = normalizeOrDefault(faceCentroid - point, {});
        constexpr std::size_t kMaxCandidateCount = 256;
        return std::ranges::max(
            corners.first(std::min(corners.size(), kMaxCandidateCount)), {}, [&](Index c) {
                const float alignment = glm::dot(normal, surface.getCornerFaceNormal(c).unitNormal);
                const dvec3 centroid = computeFaceCenter(a_, surface.topology->getCornerFace(c));
                constexpr float kSameFaceScore = 10;
                constexpr float kUvWeight = 1e4F;
                if (glm::distance(centroid, faceCentroid) < kRelativePositionTolerance * diagonal_) {
                    const float uvDistance =
                        a_.uvSets.empty() || b_.uvSets.empty()
                            ? 0
                            : glm::distance(a_.uvSets[0].at(c), b_.uvSets[0].at(cornerOfB));
                    const Topology& topology = *surface.topology;
                    return kSameFaceScore +
                           (topology.getCornerPoint(topology.getCornerAdjacency(c).next) != nextPoint ? -2.0F
                                                                                                      : 0) -
                           std::fmin(kUvWeight * uvDistance, 1.0F) -
                           std::fmin(glm::distance(a_.normals.at(c), b_.normals.at(cornerOfB)) / 4, 0.5F);
                }
                constexpr float kTieBreakWeight = 1e-3F;
                return std::abs(alignment) + kTieBreakWeight * alignment +
                       glm::dot(centroidDirection, normalizeOrDefault(centroid - point, {}));
            });
    }

    const Mesh& a_;
    const Mesh& b_;
    dvec3 originOffset_;
    double diagonal_;
};

}  // namespace

CornerMatch matchCorners(const Mesh& a, const Mesh& b, Task& task) {
    const CornerMatcher matcher(a, b);
    std::optional<CornerMatch> match = matcher.matchByFaceOrder();
    return match ? std::move(*match) : matcher.matchByPosition(task);
}

}  // namespace normalscope
