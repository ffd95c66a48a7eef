#pragma once

#include "core/geometry/surface.h"

namespace normalscope {

/// Face adjacency across each edge, independent of winding. An edge is identified by its start corner.
/// Non-degenerate faces take precedence over degenerate ones; duplicates and reversed duplicates are
/// excluded.
struct EdgeAdjacency {
    static constexpr Index kBoundaryEdge = kInvalidIndex - 1;
    static constexpr Index kNonManifoldEdge = kInvalidIndex - 2;
    /// Replaces `kNonManifoldEdge` on all but the first face of the edge, so that the edge is counted once.
    static constexpr Index kNonManifoldEdgeRepeat = kInvalidIndex - 3;

    enum class FaceRole : std::uint8_t { Unique, Duplicate, ReversedDuplicate };
    struct Duplicate {
        Index face, originalFace;
    };

    Array<Index>
        oppositeCorners;  ///< The adjacent face's corner, a sentinel above, or `kInvalidIndex` if excluded
    Array<FaceRole> faceRoles;  ///< One per face
    Array<Duplicate> duplicates;

    explicit EdgeAdjacency(const Surface& surface);

    [[nodiscard]] bool isPaired(Index corner) const {
        return oppositeCorners[corner] < kNonManifoldEdgeRepeat;
    }
    [[nodiscard]] bool isBoundary(Index corner) const {
        return !isPaired(corner) && oppositeCorners[corner] != kInvalidIndex;
    }
};

}  // namespace normalscope
