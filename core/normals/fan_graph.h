#pragma once

#include "core/normals/fans.h"

namespace normalscope {

/// Adjacency graph of fans connected by an edge. Traversal never crosses a hard edge or a boundary.
class FanGraph {
public:
    FanGraph(const Surface& surface, const Fans& fans);

    [[nodiscard]] std::size_t size() const { return positions.size(); }
    [[nodiscard]] std::span<const Index> getCorners(Index fan) const {
        return fanCorners_ ? (*fanCorners_)[fan] : topology_.getPointCorners(fan);
    }
    [[nodiscard]] std::span<const Index> getNeighbors(Index fan) const { return neighbors_[fan]; }
    /// On a circular arc, the normals at an edge's endpoints are symmetric about its bisecting plane. Returns
    /// the squared angle, in radians, by which `fromNormal` and `toNormal` deviate from that symmetry.
    [[nodiscard]] float computeSquaredArcError(Index from, const vec3& fromNormal, Index to,
                                               const vec3& toNormal) const {
        const vec3 edge = positions[to] - positions[from];
        const float asymmetry = glm::dot(fromNormal + toNormal, edge);
        return asymmetry * asymmetry /
               std::max(computeSquaredLength(edge), std::numeric_limits<float>::min());
    }
    /// Returns `fan + offset` clamped to the last fan, for prefetching: per-fan data has poor locality.
    [[nodiscard]] Index getLookaheadFan(Index fan, Index offset) const {
        return std::min<Index>(fan + offset, size() - 1);
    }
    /// Prefetches the adjacency lists of the neighbors of the fans 4 and 8 indices after `fan`.
    void prefetchNeighbors(Index fan) const {
        for (const Index neighbor : getNeighbors(getLookaheadFan(fan, 8)))
            __builtin_prefetch(&neighbors_.offsets[neighbor]);
        for (const Index neighbor : getNeighbors(getLookaheadFan(fan, 4))) {
            __builtin_prefetch(getNeighbors(neighbor).data());
            __builtin_prefetch(std::to_address(getNeighbors(neighbor).end()));
        }
    }

    Array<vec3> positions;

private:
    const Topology& topology_;
    std::optional<CsrArray> fanCorners_;  ///< Present only if some point has multiple fans
    CsrArray neighbors_;
};

}  // namespace normalscope
