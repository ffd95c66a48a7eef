#pragma once

#include "core/geometry/surface.h"

namespace normalscope {

/// Determines face adjacency around any point, including boundary points, points on non-manifold edges, and
/// points of flipped, duplicate or degenerate faces. Reuses its buffers between calls.
class EdgePairing {
public:
    explicit EdgePairing(const Surface& surface) : surface_(surface) {}

    /// For each corner of `point`, returns the local index of the corner across its outgoing edge, or
    /// `kInvalidIndex`. Skips degenerate faces.
    std::span<const Index> findSuccessors(Index point);

private:
    /// Sort key that groups half-edges by edge. Bits 32 to 63: the opposite endpoint; bit 31: set if
    /// incoming; bits 0 to 30: the corner's local index.
    using HalfEdgeKey = std::uint64_t;

    struct Candidate {
        float squaredChord;
        Index cornerIndexDistance, from, to;

        auto operator<=>(const Candidate&) const = default;
    };

    void pairHalfEdges(std::span<const HalfEdgeKey> outgoing, std::span<const HalfEdgeKey> incoming,
                       bool includeDegenerate);
    void skipDegenerateFaces();
    [[nodiscard]] FaceNormal getFaceNormal(Index localIndex) const {
        return surface_.getCornerFaceNormal(corners_[localIndex]);
    }

    const Surface& surface_;
    std::span<const Index> corners_;
    std::vector<HalfEdgeKey> halfEdgeKeys_;
    std::vector<Candidate> candidates_;
    std::vector<Index> successors_;
    std::vector<bool> hasPredecessor_;
};

/// Squared distance above which two unit normals count as exactly opposite, as for a face and its reversed
/// duplicate.
inline constexpr float kOppositeSquaredChord = 3.99999F;

}  // namespace normalscope
