#pragma once

#include "core/base/disjoint_sets.h"
#include "core/normals/edge_pairing.h"
#include "core/normals/rings.h"

namespace normalscope {

/// How well the vertices of a mesh describe its surface.
struct SamplingQuality {
    bool isExact = true;  ///< Whether they lie on it, as in CAD tessellations and generated shapes
    float resolution =
        1;  ///< 1 if a local fit follows the surface, and 0 if detail or noise is too large for one
    float noisiness = 0;  ///< 1 if its roughness is noise, and 0 if it is shape
};

/// A fan is a set of corners around a point that are connected by smooth edges and share one normal. The
/// first fan of point p has index p; extra fans have indices from the point count upward.
struct Fans {
    Buffer<Index> cornerFans;  ///< Shares the topology's corner-to-point buffer if no point is split
    /// The extra fans of point p have indices in [`extraFanOffsets[p]`, `extraFanOffsets[p + 1]`).
    Buffer<Index> extraFanOffsets;
    /// Of the rest pose, once adaptive weighting has estimated it. Like the fans, it must hold for every
    /// pose.
    std::optional<SamplingQuality> quality{};

    [[nodiscard]] std::size_t size() const { return extraFanOffsets[extraFanOffsets.size() - 1]; }
    [[nodiscard]] bool isSplit(Index point) const {
        return extraFanOffsets[point] != extraFanOffsets[point + 1];
    }
};

/// Partitions all corners into fans. Skips points whose entry in `ringStates` is `RingState::Smooth`.
[[nodiscard]] Fans findFans(const Surface& surface, const NormalSettings& settings, Task& task,
                            std::span<const RingState> ringStates = {});

/// Angles are compared as squared chords, which unlike cosines stay precise near 0°. A tolerance keeps an
/// edge at exactly the crease angle smooth despite rounding.
[[nodiscard]] float toCreaseSquaredChord(double degrees);

/// Returns the maximum squared distance between the unit face normals of a smooth edge, or 0 if the
/// angle alone does not decide which edges are hard.
[[nodiscard]] float getCreaseSquaredChord(const Surface& surface, const NormalSettings& settings);

/// Finds the fans of one point at a time. Reuses its buffers between calls.
class FanFinder {
public:
    FanFinder(const Surface& surface, const NormalSettings& settings);

    /// Returns the number of fans at a point, at least 1.
    Index findFansAtPoint(Index point);
    /// Returns the zero-based local fan index of that point's `i`-th corner; 0 for a degenerate face.
    [[nodiscard]] Index getLocalFanIndex(std::size_t i) const {
        return fanCount_ == 1 ? 0 : localFanIndices_[i];
    }

    /// Whether the edge that leaves corner `from` and arrives at corner `to`, at one point, is smooth.
    [[nodiscard]] bool isSmooth(Index from, Index to) const;

private:
    bool findFansInRing(std::span<const Index> corners);
    void findFansGeneral(Index point);
    [[nodiscard]] std::optional<bool> areStoredNormalsEqual(Index a, Index b) const;

    const Surface& surface_;
    HardEdgeRule hardEdgeRule_;
    float creaseSquaredChord_;
    EdgePairing pairing_;
    DisjointSets cornerSets_;
    std::vector<Index> localFanIndices_;
    Index fanCount_ = 1;
};

/// Squared distance between unit vectors (0.5°) up to which two stored normals count as equal.
inline constexpr float kEqualNormalSquaredChord = 7.6e-5F;

}  // namespace normalscope
