#include "core/normals/edge_pairing.h"

namespace normalscope {
namespace {

constexpr std::uint64_t kIncomingBit = std::uint64_t{1} << 31;

Index getLocalIndex(std::uint64_t key) {
    return static_cast<Index>(key & (kIncomingBit - 1));
}

}  // namespace

std::span<const Index> EdgePairing::findSuccessors(Index point) {
    const Topology& topology = *surface_.topology;
    corners_ = topology.getPointCorners(point);
    successors_.assign(corners_.size(), kInvalidIndex);
    hasPredecessor_.assign(corners_.size(), false);

    halfEdgeKeys_.clear();
    bool hasDegenerateFace = false;
    for (Index localIndex = 0; localIndex < corners_.size(); ++localIndex) {
        const Index c = corners_[localIndex];
        if (topology.isDuplicateCorner(c)) continue;
        hasDegenerateFace |= getFaceNormal(localIndex).isDegenerate();
        halfEdgeKeys_.push_back(
            HalfEdgeKey{topology.getCornerPoint(topology.findNextDistinctCorner(c))} << 32 | localIndex);
        halfEdgeKeys_.push_back(HalfEdgeKey{topology.getCornerPoint(topology.getCornerAdjacency(c).previous)}
                                    << 32 |
                                kIncomingBit | localIndex);
    }
    std::ranges::sort(halfEdgeKeys_);

    for (auto first = halfEdgeKeys_.begin(); first != halfEdgeKeys_.end();) {
        const HalfEdgeKey edgeKey = *first >> 32 << 32;
        const auto firstIncoming = std::find_if(
            first, halfEdgeKeys_.end(), [&](HalfEdgeKey key) { return key >= (edgeKey | kIncomingBit); });
        const auto last = std::find_if(firstIncoming, halfEdgeKeys_.end(),
                                       [&](HalfEdgeKey key) { return key >> 32 << 32 != edgeKey; });
        pairHalfEdges({first, firstIncoming}, {firstIncoming, last}, false);
        if (hasDegenerateFace) pairHalfEdges({first, firstIncoming}, {firstIncoming, last}, true);
        first = last;
    }
    if (hasDegenerateFace) skipDegenerateFaces();
    return successors_;
}

void EdgePairing::pairHalfEdges(std::span<const HalfEdgeKey> outgoing, std::span<const HalfEdgeKey> incoming,
                                bool includeDegenerate) {
    // Each outgoing half-edge is tested against a fixed window of incoming ones, to keep the cost linear.
    constexpr std::size_t kWindowRadius = 32;
    candidates_.clear();
    for (std::size_t i = 0; i < outgoing.size(); ++i) {
        const std::size_t windowCenter = i * incoming.size() / outgoing.size();
        for (std::size_t j = windowCenter - std::min(windowCenter, kWindowRadius);
             j < std::min(incoming.size(), windowCenter + kWindowRadius); ++j) {
            const Index from = getLocalIndex(outgoing[i]);
            const Index to = getLocalIndex(incoming[j]);
            const float squaredChord =
                computeSquaredLength(getFaceNormal(from).unitNormal - getFaceNormal(to).unitNormal);
            const bool isDegenerate = getFaceNormal(from).isDegenerate() || getFaceNormal(to).isDegenerate();
            if (from == to || isDegenerate != includeDegenerate || squaredChord > kOppositeSquaredChord)
                continue;
            candidates_.push_back(
                {squaredChord,
                 std::max(corners_[from], corners_[to]) - std::min(corners_[from], corners_[to]), from, to});
        }
    }
    std::ranges::sort(candidates_, std::less());
    for (const Candidate& candidate : candidates_) {
        if (successors_[candidate.from] != kInvalidIndex || hasPredecessor_[candidate.to]) continue;
        successors_[candidate.from] = candidate.to;
        hasPredecessor_[candidate.to] = true;
    }
}

void EdgePairing::skipDegenerateFaces() {
    // Each corner has at most one predecessor, so a chain from a non-degenerate face cannot enter a cycle of
    // degenerate faces.
    for (Index localIndex = 0; localIndex < corners_.size(); ++localIndex) {
        Index& next = successors_[localIndex];
        while (!getFaceNormal(localIndex).isDegenerate() && next != kInvalidIndex &&
               getFaceNormal(next).isDegenerate()) {
            next = successors_[next];
        }
    }
    for (Index localIndex = 0; localIndex < corners_.size(); ++localIndex) {
        if (getFaceNormal(localIndex).isDegenerate()) successors_[localIndex] = kInvalidIndex;
    }
}

}  // namespace normalscope
