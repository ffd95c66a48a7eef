#include "core/normals/fans.h"

#include "core/base/parallel.h"

namespace normalscope {
namespace {

HardEdgeRule getEffectiveHardEdgeRule(const Mesh& mesh, HardEdgeRule rule) {
    const bool isDataMissing =
        rule == HardEdgeRule::Groups ? !mesh.hasSmoothingGroups() : mesh.normals.empty();
    return isDataMissing ? HardEdgeRule::Angle : rule;
}

}  // namespace

float toCreaseSquaredChord(double degrees) {
    constexpr double kToleranceDegrees = 1e-3;
    const double chord =
        2 * std::sin(glm::radians(std::min(degrees + kToleranceDegrees, kFullySmoothDegrees)) / 2);
    return std::min(static_cast<float>(chord * chord), kOppositeSquaredChord);
}

float getCreaseSquaredChord(const Surface& surface, const NormalSettings& settings) {
    return surface.mesh.edgeOverrides.empty() &&
                   getEffectiveHardEdgeRule(surface.mesh, settings.hardEdgeRule) == HardEdgeRule::Angle
               ? toCreaseSquaredChord(settings.crease)
               : 0;
}

FanFinder::FanFinder(const Surface& surface, const NormalSettings& settings)
    : surface_(surface),
      hardEdgeRule_(getEffectiveHardEdgeRule(surface.mesh, settings.hardEdgeRule)),
      creaseSquaredChord_(toCreaseSquaredChord(settings.crease)),
      pairing_(surface) {}

std::optional<bool> FanFinder::areStoredNormalsEqual(Index a, Index b) const {
    const vec3 normalA = surface_.mesh.normals.at(a);
    const vec3 normalB = surface_.mesh.normals.at(b);
    if (!isValidDirection(normalA) || !isValidDirection(normalB)) return std::nullopt;
    return normalA == normalB ||
           computeSquaredLength(normalizeOrDefault(normalA, {}) - normalizeOrDefault(normalB, {})) <=
               kEqualNormalSquaredChord;
}

bool FanFinder::isSmooth(Index from, Index to) const {
    const Topology& topology = *surface_.topology;
    if (const EdgeOverride state = surface_.mesh.getEdgeOverride(from); state != EdgeOverride::None)
        return state == EdgeOverride::Soft;
    if (hardEdgeRule_ == HardEdgeRule::Groups) {
        return surface_.mesh.isSmoothByGroups(from, topology.getCornerAdjacency(to).previous);
    }
    if (hardEdgeRule_ == HardEdgeRule::Stored) {
        if (const auto isEqualAtStart = areStoredNormalsEqual(from, to)) return *isEqualAtStart;
        if (const auto isEqualAtEnd = areStoredNormalsEqual(topology.findNextDistinctCorner(from),
                                                            topology.getCornerAdjacency(to).previous)) {
            return *isEqualAtEnd;
        }
    }
    return computeSquaredLength(surface_.getCornerFaceNormal(from).unitNormal -
                                surface_.getCornerFaceNormal(to).unitNormal) <= creaseSquaredChord_;
}

inline bool FanFinder::findFansInRing(std::span<const Index> corners) {
    // Bit i of `hardEdgeMask` represents the edge between corner i and the preceding corner.
    unsigned hardEdgeMask = 0;
    bool needsSlowPath = false;
    vec3 previousNormal = surface_.getCornerFaceNormal(corners.back()).unitNormal;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const FaceNormal& face = surface_.getCornerFaceNormal(corners[i]);
        const float squaredChord = computeSquaredLength(face.unitNormal - previousNormal);
        needsSlowPath |= face.isDegenerate() | (squaredChord > kOppositeSquaredChord);
        hardEdgeMask |= unsigned{squaredChord > creaseSquaredChord_} << i;
        previousNormal = face.unitNormal;
    }
    if (needsSlowPath) return false;
    if (hardEdgeRule_ != HardEdgeRule::Angle || !surface_.mesh.edgeOverrides.empty()) {
        hardEdgeMask = 0;
        for (std::size_t i = 0; i < corners.size(); ++i) {
            hardEdgeMask |= unsigned{!isSmooth(corners[(i == 0 ? corners.size() : i) - 1], corners[i])} << i;
        }
    }

    // A single hard edge does not split a closed ring.
    fanCount_ = 1;
    if ((hardEdgeMask & (hardEdgeMask - 1)) == 0) return true;
    localFanIndices_.resize(corners.size());
    Index hardEdgeCount = 0;
    for (std::size_t i = 0; i < corners.size(); ++i)
        localFanIndices_[i] = hardEdgeCount += hardEdgeMask >> i & 1;
    std::ranges::replace(localFanIndices_, hardEdgeCount, Index{0});
    fanCount_ = hardEdgeCount;
    return true;
}

void FanFinder::findFansGeneral(Index point) {
    const std::span<const Index> corners = surface_.topology->getPointCorners(point);
    const std::span<const Index> successors = pairing_.findSuccessors(point);
    cornerSets_.reset(corners.size());
    for (Index i = 0; i < corners.size(); ++i) {
        if (successors[i] != kInvalidIndex && isSmooth(corners[i], corners[successors[i]])) {
            cornerSets_.mergeSets(i, successors[i]);
        }
    }
    localFanIndices_.assign(corners.size(), kInvalidIndex);
    fanCount_ = 0;
    for (Index i = 0; i < corners.size(); ++i) {
        if (surface_.getCornerFaceNormal(corners[i]).isDegenerate() ||
            surface_.topology->isDuplicateCorner(corners[i]))
            continue;
        localFanIndices_[i] =
            cornerSets_.findRoot(i) == i ? fanCount_++ : localFanIndices_[cornerSets_.findRoot(i)];
    }
    // A repeated corner inherits the label of the corner that it repeats, which precedes it or, if the
    // repetition wraps around, is the face's last corner.
    for (Index i = 0; i < corners.size(); ++i) {
        if (localFanIndices_[i] != kInvalidIndex) continue;
        const auto repeatedCorner =
            std::ranges::lower_bound(corners, surface_.topology->getCornerAdjacency(corners[i]).previous);
        const bool hasLabel = repeatedCorner != corners.end() &&
                              surface_.topology->isDuplicateCorner(corners[i]) &&
                              localFanIndices_[repeatedCorner - corners.begin()] != kInvalidIndex;
        localFanIndices_[i] = hasLabel ? localFanIndices_[repeatedCorner - corners.begin()] : 0;
    }
    fanCount_ = std::max<Index>(fanCount_, 1);
}

Index FanFinder::findFansAtPoint(Index point) {
    const Topology& topology = *surface_.topology;
    if (!topology.hasClosedRing(point) || !findFansInRing(topology.getPointCorners(point)))
        findFansGeneral(point);
    return fanCount_;
}

Fans findFans(const Surface& surface, const NormalSettings& settings, Task& task,
              std::span<const RingState> ringStates) {
    const Topology& topology = *surface.topology;
    const std::size_t pointCount = topology.getPointCount();
    Array<Index> extraFanOffsets(pointCount + 1);
    extraFanOffsets[0] = static_cast<Index>(pointCount);
    // Per block, the corners outside their point's first fan, each with its local fan index.
    std::vector<std::vector<std::pair<Index, Index>>> splitCorners(getBlockCount(pointCount));
    forEachBlock(pointCount, [&](std::size_t begin, std::size_t end) {
        task.throwIfCancelled();
        FanFinder finder(surface, settings);
        std::vector<std::pair<Index, Index>> blockCorners;
        for (auto p = static_cast<Index>(begin); p < end; ++p) {
            extraFanOffsets[p + 1] =
                surface.mesh.isKeyframed || (!ringStates.empty() && ringStates[p] == RingState::Smooth)
                    ? 0
                    : finder.findFansAtPoint(p) - 1;
            if (extraFanOffsets[p + 1] == 0) continue;
            for (std::size_t i = 0; const Index c : topology.getPointCorners(p)) {
                if (const Index fan = finder.getLocalFanIndex(i++); fan != 0)
                    blockCorners.emplace_back(c, fan);
            }
        }
        splitCorners[begin / kBlockSize] = std::move(blockCorners);
    });
    std::partial_sum(extraFanOffsets.begin(), extraFanOffsets.end(), extraFanOffsets.begin());
    Fans fans{topology.getCornerPoints(), std::move(extraFanOffsets)};
    if (fans.size() == pointCount) return fans;

    Array<Index> cornerFans = copyToArray(topology.getCornerPoints());
    forEachJob(splitCorners.size(), [&](std::size_t block) {
        for (const auto& [c, localFan] : splitCorners[block])
            cornerFans[c] = fans.extraFanOffsets[cornerFans[c]] + localFan - 1;
    });
    fans.cornerFans = std::move(cornerFans);
    return fans;
}

}  // namespace normalscope
