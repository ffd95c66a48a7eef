#include "core/geometry/edge_adjacency.h"

#include "core/base/parallel.h"

namespace normalscope {
namespace {

/// Marks faces with identical point loops, among the faces whose lowest point index is `point`.
void markDuplicateFaces(const Surface& surface, Index point, Array<EdgeAdjacency::FaceRole>& faceRoles,
                        std::vector<EdgeAdjacency::Duplicate>& duplicates) {
    const Topology& topology = *surface.topology;
    struct FaceLoop {
        std::vector<Index> points;  ///< In the lexicographically smaller direction
        bool isReversed;
        Index face;
    };
    std::vector<FaceLoop> loops;
    for (const Index c : topology.getPointCorners(point)) {
        if (surface.getCornerFaceNormal(c).isDegenerate() || topology.isDuplicateCorner(c)) continue;
        std::vector<Index> points;
        Index currentCorner = topology.findNextDistinctCorner(c);
        for (; topology.getCornerPoint(currentCorner) > point;
             currentCorner = topology.findNextDistinctCorner(currentCorner)) {
            points.push_back(topology.getCornerPoint(currentCorner));
        }
        if (currentCorner != c) continue;
        const bool isReversed = points.back() < points.front();
        if (isReversed) std::ranges::reverse(points);
        loops.push_back({std::move(points), isReversed, topology.getCornerFace(c)});
    }
    std::ranges::sort(loops, {}, [](const FaceLoop& o) { return std::tie(o.points, o.isReversed, o.face); });
    for (std::size_t i = 1, first = 0; i < loops.size(); ++i) {
        if (loops[i].points != loops[first].points) {
            first = i;
        } else if (loops[i].isReversed == loops[i - 1].isReversed) {
            faceRoles[loops[i].face] = EdgeAdjacency::FaceRole::Duplicate;
            duplicates.push_back({loops[i].face, loops[i - 1].face});
        } else {
            faceRoles[loops[i].face] = faceRoles[loops[first].face] =
                EdgeAdjacency::FaceRole::ReversedDuplicate;
        }
    }
}

/// Finds double-sided quads whose sides are triangulated along different diagonals: four triangles on four
/// points (a flattened tetrahedron), of which `point` has the lowest index.
void findDoubleSidedQuads(const Surface& surface, Index point, std::vector<Index>& faces) {
    const Topology& topology = *surface.topology;
    // Returns the corner at `startPoint` of the triangle (`startPoint`, `nextPoint`, `lastPoint`).
    const auto findTriangleCorner = [&](Index startPoint, Index nextPoint, Index lastPoint) {
        constexpr std::size_t kMaxValence = 32;
        if (topology.getPointCorners(startPoint).size() > kMaxValence) return kInvalidIndex;
        for (const Index c : topology.getPointCorners(startPoint)) {
            const CornerAdjacency corner = topology.getCornerAdjacency(c);
            if (topology.getCornerPoint(corner.next) == nextPoint &&
                topology.getCornerPoint(corner.previous) == lastPoint &&
                surface.mesh.getFaceSize(corner.face) == 3) {
                return c;
            }
        }
        return kInvalidIndex;
    };
    const auto areNormalsAligned = [&](Index a, Index b) {
        return glm::dot(surface.getCornerFaceNormal(a).unitNormal,
                        surface.getCornerFaceNormal(b).unitNormal) > 0.5F;
    };
    const std::span<const Index> corners = topology.getPointCorners(point);
    for (const Index first : corners) {
        const Index b = topology.getCornerPoint(topology.getCornerAdjacency(first).next);
        const Index c = topology.getCornerPoint(topology.getCornerAdjacency(first).previous);
        if (std::min(b, c) <= point || findTriangleCorner(point, b, c) != first) continue;
        for (const Index second : corners) {
            if (topology.getCornerPoint(topology.getCornerAdjacency(second).next) != c) continue;
            const Index d = topology.getCornerPoint(topology.getCornerAdjacency(second).previous);
            if (d <= point || d == b || findTriangleCorner(point, c, d) != second) continue;
            const Index third = findTriangleCorner(point, d, b);
            const Index fourth = third == kInvalidIndex ? kInvalidIndex : findTriangleCorner(b, d, c);
            if (fourth == kInvalidIndex || !areNormalsAligned(first, second) ||
                !areNormalsAligned(third, fourth))
                continue;
            for (const Index corner : {first, second, third, fourth})
                faces.push_back(topology.getCornerFace(corner));
        }
    }
}

struct HalfEdge {
    Index oppositePoint;
    bool isDegenerate;
    Index corner;  ///< Start corner of the half-edge
    bool isOutgoing;

    auto operator<=>(const HalfEdge&) const = default;
};

/// Writes `oppositeCorners` for the outgoing `halfEdges` only; the other endpoint writes the rest.
void linkHalfEdges(const Topology& topology, std::span<const HalfEdge> halfEdges,
                   Array<Index>& oppositeCorners) {
    const auto nonDegenerateCount =
        static_cast<std::size_t>(std::ranges::count(halfEdges, false, &HalfEdge::isDegenerate));
    if (halfEdges.size() != 2) halfEdges = halfEdges.first(nonDegenerateCount);
    for (std::size_t i = 0; i < halfEdges.size(); ++i) {
        if (!halfEdges[i].isOutgoing) continue;
        Index& oppositeCorner = oppositeCorners[halfEdges[i].corner];
        if (halfEdges.size() == 1) oppositeCorner = EdgeAdjacency::kBoundaryEdge;
        if (halfEdges.size() > 2)
            oppositeCorner = i == 0 ? EdgeAdjacency::kNonManifoldEdge : EdgeAdjacency::kNonManifoldEdgeRepeat;
        if (halfEdges.size() == 2 &&
            topology.getCornerFace(halfEdges[0].corner) != topology.getCornerFace(halfEdges[1].corner)) {
            oppositeCorner = halfEdges[1 - i].corner;
        }
    }
}

void linkIrregularPoint(const Surface& surface, Index point, EdgeAdjacency& edges,
                        std::vector<HalfEdge>& halfEdges) {
    const Topology& topology = *surface.topology;
    halfEdges.clear();
    for (const Index c : topology.getPointCorners(point)) {
        edges.oppositeCorners[c] = kInvalidIndex;
        const CornerAdjacency corner = topology.getCornerAdjacency(c);
        if (edges.faceRoles[corner.face] != EdgeAdjacency::FaceRole::Unique) continue;
        const bool isDegenerate = surface.faceNormals[corner.face].isDegenerate();
        if (topology.getCornerPoint(corner.next) != point) {
            halfEdges.push_back({topology.getCornerPoint(corner.next), isDegenerate, c, true});
        }
        if (topology.getCornerPoint(corner.previous) != point) {
            halfEdges.push_back(
                {topology.getCornerPoint(corner.previous), isDegenerate, corner.previous, false});
        }
    }
    std::ranges::sort(halfEdges);
    for (auto first = halfEdges.begin(); first != halfEdges.end();) {
        const auto last = std::find_if(first, halfEdges.end(), [&](const HalfEdge& halfEdge) {
            return halfEdge.oppositePoint != first->oppositePoint;
        });
        linkHalfEdges(topology, {first, last}, edges.oppositeCorners);
        first = last;
    }
}

}  // namespace

EdgeAdjacency::EdgeAdjacency(const Surface& surface)
    : oppositeCorners(surface.mesh.getCornerCount()),
      faceRoles(makeFilledArray(surface.mesh.getFaceCount(), FaceRole::Unique)) {
    const Topology& topology = *surface.topology;
    duplicates = collectValues<Duplicate>(
        topology.getPointCount(), [&](Index point, std::vector<Duplicate>& foundDuplicates) {
            if (!topology.hasClosedRing(point) && topology.getPointCorners(point).size() > 1) {
                markDuplicateFaces(surface, point, faceRoles, foundDuplicates);
            }
        });
    const auto doubleSidedFaces =
        collectValues<Index>(topology.getPointCount(), [&](Index point, std::vector<Index>& faces) {
            if (!topology.hasClosedRing(point) || topology.getPointCorners(point).size() == 3)
                findDoubleSidedQuads(surface, point, faces);
        });
    for (const Index face : doubleSidedFaces) {
        if (faceRoles[face] == FaceRole::Unique) faceRoles[face] = FaceRole::ReversedDuplicate;
    }
    forEachBlock(topology.getPointCount(), [&](std::size_t begin, std::size_t end) {
        std::vector<HalfEdge> halfEdges;
        for (auto point = static_cast<Index>(begin); point < end; ++point) {
            if (!topology.hasClosedRing(point)) {
                linkIrregularPoint(surface, point, *this, halfEdges);
                continue;
            }
            const std::span<const Index> ring = topology.getPointCorners(point);
            for (Index previousCorner = ring.back(); const Index c : ring) {
                oppositeCorners[std::exchange(previousCorner, c)] = topology.getCornerAdjacency(c).previous;
            }
        }
    });
}

}  // namespace normalscope
