#include "core/geometry/border_matching.h"

#include "core/base/disjoint_sets.h"
#include "core/base/parallel.h"

#include <tbb/parallel_sort.h>

#include <ranges>
#include <unordered_set>

namespace normalscope {
namespace {

/// Bounds the work where many copies of a mesh coincide.
constexpr std::size_t kMaxEdgesAtPoint = 16;

/// Returns a point index for endpoint e of segment s at 2s + e. Sweeps along a direction that models rarely
/// follow.
Array<Index> clusterEndpoints(std::span<const BorderSegment> segments, Task& task) {
    const auto getPosition = [&](Index endpoint) -> const dvec3& {
        return segments[endpoint / 2].endpoints[endpoint % 2];
    };
    struct SweepEntry {
        Index group;
        double distance;
        Index endpoint;
        auto operator<=>(const SweepEntry&) const = default;
    };
    Array<SweepEntry> order = generateArray(2 * segments.size(), [&](Index endpoint) {
        return SweepEntry{segments[endpoint / 2].group,
                          glm::dot(getPosition(endpoint), dvec3(0.5377, 0.6911, 0.4829)), endpoint};
    });
    tbb::parallel_sort(order.begin(), order.end());
    const auto pairs = collectValues<glm::uvec2>(order.size(), [&](Index i, std::vector<glm::uvec2>& out) {
        task.throwIfCancelled();
        constexpr std::size_t kMaxWindowSize = 4096;
        const Index a = order[i].endpoint;
        const double tolerance = segments[a / 2].tolerance;
        for (std::size_t j = i + 1;
             j < std::min(order.size(), i + kMaxWindowSize) && order[j].group == order[i].group &&
             order[j].distance - order[i].distance <= tolerance;
             ++j) {
            const Index b = order[j].endpoint;
            const double distance = glm::distance(getPosition(a), getPosition(b));
            if (distance <= std::min(tolerance, segments[b / 2].tolerance)) out.emplace_back(a, b);
            // The copy continues the search.
            if (distance == 0) break;
        }
    });
    DisjointSets clusters(order.size());
    for (const glm::uvec2& pair : pairs) clusters.mergeSets(pair.x, pair.y);
    Array<Index> points(order.size());
    for (Index endpoint = 0; endpoint < points.size(); ++endpoint)
        points[endpoint] = clusters.findRoot(endpoint);
    return points;
}

class SegmentMatcher {
public:
    SegmentMatcher(std::span<const BorderSegment> segments, Task& task)
        : segments_(segments), points_(clusterEndpoints(segments, task)), isMatched_(segments.size(), 0) {
        for (const bool isHead : {false, true})
            segmentsAtPoint_[isHead] = groupByKey(
                generateArray(segments.size(), [&](Index s) { return getPoint(s, isHead); }), points_.size());
        CsrArray& incoming = segmentsAtPoint_[1];
        forEachIndex(incoming.size(), [&](Index p) {
            if (incoming[p].size() > kMaxEdgesAtPoint)
                std::ranges::stable_sort(incoming.items.begin() + incoming.offsets[p],
                                         incoming.items.begin() + incoming.offsets[p + 1], {},
                                         [&](Index s) { return getPoint(s, false); });
        });
    }

    Array<Seam> findSeams() {
        Array<Seam> seams = collectValues<Seam>(segments_.size(), [&](Index a, std::vector<Seam>& out) {
            std::span<const Index> candidates = segmentsAtPoint_[1][getPoint(a, false)];
            if (candidates.size() > kMaxEdgesAtPoint)
                candidates = std::ranges::equal_range(candidates, getPoint(a, true), {},
                                                      [&](Index s) { return getPoint(s, false); });
            for (const Index b : candidates | std::views::take(kMaxEdgesAtPoint)) {
                if (getPoint(b, false) != getPoint(a, true) || a == b) continue;
                isMatched_[a] = 1;
                if (a < b)
                    out.push_back({{a, b}, {makeVertexContact(a, b, false), makeVertexContact(a, b, true)}});
            }
        });
        // An overlap that has a common endpoint at both ends is found from each.
        Array<Seam> overlaps = collectValues<Seam>(segments_.size(), [&](Index a, std::vector<Seam>& out) {
            if (isMatched_[a] != 0) return;
            for (const Index b : getSegments(getPoint(a, false), true)) followOverlap({a, b}, out);
        });
        std::unordered_set<std::uint64_t> knownPairs;
        for (const Seam& seam : overlaps) {
            if (knownPairs
                    .insert(std::uint64_t{std::ranges::min(seam.edges)} << 32 | std::ranges::max(seam.edges))
                    .second)
                seams.push_back(seam);
        }
        return seams;
    }

private:
    /// A segment runs from its tail to its head with its face on the left.
    [[nodiscard]] std::uint8_t getEnd(Index segment, bool isHead) const {
        return isHead != segments_[segment].isMirrored;
    }
    [[nodiscard]] Index getPoint(Index segment, bool isHead) const {
        return points_[2 * segment + getEnd(segment, isHead)];
    }
    [[nodiscard]] std::span<const Index> getSegments(Index point, bool isHead) const {
        return segmentsAtPoint_[isHead][point] | std::views::take(kMaxEdgesAtPoint);
    }
    [[nodiscard]] Seam::Contact makeVertexContact(Index a, Index b, bool isHeadOfA) const {
        return {0, getEnd(a, isHeadOfA), static_cast<float>(getEnd(b, !isHeadOfA))};
    }

    /// Returns where the overlap of `pair` ends, going along the first segment and against the second.
    [[nodiscard]] std::optional<Seam::Contact> findOverlapEnd(std::array<Index, 2> pair) const {
        if (pair[0] == pair[1] || isMatched_[pair[0]] != 0 || isMatched_[pair[1]] != 0) return std::nullopt;
        if (getPoint(pair[0], true) == getPoint(pair[1], false))
            return makeVertexContact(pair[0], pair[1], true);
        const auto getDirection = [&](Index s) {
            return segments_[s].endpoints[getEnd(s, true)] - segments_[s].endpoints[getEnd(s, false)];
        };
        if (glm::dot(getDirection(pair[0]), getDirection(pair[1])) >= 0) return std::nullopt;
        for (const std::uint8_t side : {0, 1}) {
            const std::uint8_t end = getEnd(pair[side], side == 0);
            const auto& [start, stop] = segments_[pair[1 - side]].endpoints;
            const dvec3 offset = segments_[pair[side]].endpoints[end] - start;
            const double fraction = glm::dot(offset, stop - start) / computeSquaredLength(stop - start);
            const Seam::Contact contact{side, end, static_cast<float>(fraction)};

            const double tolerance =
                std::min(segments_[pair[side]].tolerance, segments_[pair[1 - side]].tolerance);
            if (fraction > 0 && fraction < 1 && contact.isTJunction() &&
                glm::distance(offset, fraction * (stop - start)) <= tolerance)
                return contact;
        }
        return std::nullopt;
    }

    /// Walks along both borders from the point where the first segment starts and the second ends.
    void followOverlap(std::array<Index, 2> pair, std::vector<Seam>& out) const {
        Seam::Contact start = makeVertexContact(pair[0], pair[1], false);
        std::optional<Seam::Contact> end = findOverlapEnd(pair);
        for (std::size_t step = 0; end && step < segments_.size(); ++step) {
            out.push_back({pair, {start, *end}});
            if (!end->isTJunction()) return;
            const Seam::Contact junction = *std::exchange(end, std::nullopt);
            const bool isHead = junction.side == 0;
            for (const Index next : getSegments(getPoint(pair[junction.side], isHead), !isHead)) {
                pair[junction.side] = next;
                start = {junction.side, getEnd(next, !isHead), junction.fraction};
                end = findOverlapEnd(pair);
                if (end) break;
            }
        }
    }

    std::span<const BorderSegment> segments_;
    Array<Index> points_;
    Array<std::uint8_t> isMatched_;
    std::array<CsrArray, 2> segmentsAtPoint_;  ///< By their tail, and by their head
};

}  // namespace

Array<Seam> matchBorderSegments(std::span<const BorderSegment> segments, Task& task) {
    return SegmentMatcher(segments, task).findSeams();
}

}  // namespace normalscope
