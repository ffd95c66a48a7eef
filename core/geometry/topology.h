#pragma once

#include "core/base/csr_array.h"
#include "core/base/task.h"
#include "core/geometry/weld.h"
#include "core/scene/mesh.h"

namespace normalscope {

/// The face of a corner, and the next and previous corners in that face.
struct CornerAdjacency {
    Index face;
    Index next;
    Index previous;
};

/// Face connectivity of a mesh after coincident vertices are welded into points.
class Topology {
public:
    Topology(const Mesh& mesh, Task& task);

    [[nodiscard]] std::size_t getPointCount() const { return pointCorners_.size(); }
    [[nodiscard]] const Buffer<Index>& getCornerPoints() const { return cornerPoints_; }
    [[nodiscard]] Index getCornerPoint(Index cornerIndex) const { return cornerPoints_[cornerIndex]; }
    [[nodiscard]] std::span<const Index> getPointCorners(Index point) const { return pointCorners_[point]; }

    /// Returns whether the faces around `point` are known to form a closed manifold one-ring. Its corners are
    /// then ordered so that the outgoing edge of each is the incoming edge of the next.
    [[nodiscard]] bool hasClosedRing(Index point) const { return closedRingFlags_[point] != 0; }

    /// Returns the end vertex of the outgoing edge of each corner at `point`. Requires
    /// `hasClosedRing(point)`.
    [[nodiscard]] std::span<const Index> getRingVertices(Index point) const {
        return {ringVertices_.data() + pointCorners_.offsets[point], getPointCorners(point).size()};
    }
    [[nodiscard]] Index getPointVertex(Index point) const {
        return weldMap_.pointVertices.empty() ? point : weldMap_.pointVertices[point];
    }
    [[nodiscard]] Index getVertexPoint(Index vertex) const {
        return weldMap_.vertexPoints.empty() ? vertex : weldMap_.vertexPoints[vertex];
    }
    /// Returns whether the vertices of each point are still coincident in `positions`.
    [[nodiscard]] bool isWeldPreserved(const Buffer<vec3>& positions) const;

    [[nodiscard, gnu::always_inline]] Index getCornerFace(Index cornerIndex) const {
        return cornerFaces_.empty() ? cornerIndex / 3 : cornerFaces_[cornerIndex];
    }
    [[nodiscard, gnu::always_inline]] CornerAdjacency getCornerAdjacency(Index c) const {
        if (cornerFaces_.empty()) {
            const Index face = c / 3;
            const Index localIndex = c - 3 * face;
            // Bit-packed lookup tables avoid unpredictable branches.
            return {face, 3 * face + ((0x09U >> (2 * localIndex)) & 3),
                    3 * face + ((0x12U >> (2 * localIndex)) & 3)};
        }
        const Index face = cornerFaces_[c];
        const Index firstCorner = faceOffsets_[face];
        const Index lastCorner = faceOffsets_[face + 1] - 1;
        return {face, c == lastCorner ? firstCorner : c + 1, c == firstCorner ? lastCorner : c - 1};
    }

    /// Returns whether corner `c` is at the same point as the previous corner, as in a quad with a collapsed
    /// edge.
    [[nodiscard]] bool isDuplicateCorner(Index c) const {
        return getCornerPoint(getCornerAdjacency(c).previous) == getCornerPoint(c);
    }
    /// Returns the first corner after `c` that is at a different point, or `c` if there is none.
    [[nodiscard]] Index findNextDistinctCorner(Index c) const {
        Index next = getCornerAdjacency(c).next;
        while (next != c && getCornerPoint(next) == getCornerPoint(c)) next = getCornerAdjacency(next).next;
        return next;
    }

    /// Returns, for each endpoint of an edge, its corner on this face and its corner on the adjacent face.
    [[nodiscard]] std::array<std::pair<Index, Index>, 2> getEndpointCornerPairs(Index corner,
                                                                                Index oppositeCorner) const {
        const Index next = getCornerAdjacency(corner).next;
        const Index otherNext = getCornerAdjacency(oppositeCorner).next;
        if (getCornerPoint(corner) == getCornerPoint(oppositeCorner))
            return {{{corner, oppositeCorner}, {next, otherNext}}};
        return {{{corner, otherNext}, {next, oppositeCorner}}};
    }

private:
    Buffer<vec3> restPositions_;
    WeldMap weldMap_;  ///< Empty if no vertices are welded
    Buffer<Index> cornerPoints_;
    Buffer<Index> faceOffsets_;
    Buffer<Index> cornerFaces_;
    CsrArray pointCorners_;
    Array<std::uint8_t> closedRingFlags_;
    Array<Index> ringVertices_;
};

}  // namespace normalscope
