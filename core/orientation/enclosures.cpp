#include "core/orientation/enclosures.h"

#include "core/base/disjoint_sets.h"

#include <map>
#include <set>

namespace normalscope {
namespace {

constexpr double kMinOutlinedFraction = 0.3;

/// The areas of one patch's rays that end on another surface.
struct HitAreas {
    double front = 0;
    double back = 0;

    /// Whether the rays' origin lies in front of the surface rather than passing through it.
    [[nodiscard]] bool isInFront() const { return front >= 4 * back; }
};

/// Returns, for each patch, the index into `suspects` that represents its group, or `kInvalidIndex` if it is
/// no suspect.
Array<Index> groupSuspects(const PatchSet& patchSet, const PatchRays& rays, std::span<const Index> suspects) {
    Array<Index> groups(patchSet.patchCount, kInvalidIndex);
    for (Index i = 0; i < suspects.size(); ++i) groups[suspects[i]] = i;
    DisjointSets sets(suspects.size());
    for (Index i = 0; i < suspects.size(); ++i) {
        std::map<Index, HitAreas> facing;
        for (const RayPair& pair : rays[suspects[i]]) {
            if (pair.front.hitsPatch())
                (pair.front.isFront ? facing[pair.front.patch].front : facing[pair.front.patch].back) +=
                    pair.area;
            if (pair.back.hitsPatch() && pair.back.isFront) facing[pair.back.patch].back += pair.area;
        }
        constexpr double kMinFacingFraction = 0.05;
        for (const auto& [patch, hits] : facing) {
            if (groups[patch] != kInvalidIndex && hits.isInFront() &&
                hits.front > kMinFacingFraction * rays.getArea(suspects[i]))
                sets.mergeSets(i, groups[patch]);
        }
    }
    for (const Index patch : suspects) groups[patch] = sets.findRoot(groups[patch]);
    return groups;
}

/// Returns the unshaded materials that nearly always show their back and lie tightly over other surfaces.
/// `tightAreas` has the area of each suspect that does.
std::set<Index> findOutlineMaterials(const PatchSet& patchSet, const PatchRays& rays,
                                     std::span<const Index> suspects, std::span<const double> tightAreas,
                                     std::span<const Classification> classifications) {
    struct MaterialAreas {
        double exposed = 0, inward = 0, tight = 0;
    };
    std::map<Index, MaterialAreas> materials;
    for (Index p = 0; p < patchSet.patchCount; ++p) {
        if (!patchSet.patches[p].isUnshaded || classifications[p] == Classification::Hidden) continue;
        MaterialAreas& areas = materials[patchSet.patches[p].material];
        const double hullArea = classifications[p] == Classification::Hull ? rays.getArea(p) : 0;
        areas = {areas.exposed + rays.getArea(p), areas.inward + hullArea, areas.tight + hullArea};
    }
    for (std::size_t i = 0; i < suspects.size(); ++i) {
        if (!patchSet.patches[suspects[i]].isUnshaded) continue;
        MaterialAreas& areas = materials[patchSet.patches[suspects[i]].material];
        areas.inward += rays.getArea(suspects[i]);
        areas.tight += tightAreas[i];
    }
    std::set<Index> outlineMaterials;
    for (const auto& [material, areas] : materials) {
        constexpr double kMinInwardFraction = 0.7;
        if (areas.inward > kMinInwardFraction * areas.exposed &&
            areas.tight > kMinOutlinedFraction * areas.inward)
            outlineMaterials.insert(material);
    }
    return outlineMaterials;
}

/// How the patches that are not suspects see the groups of suspects.
struct CandidateViews {
    std::vector<bool> isCandidate;     ///< Per patch, whether it can be content
    std::vector<double> outwardAreas;  ///< Per patch, of the front rays that do not end on itself
    std::map<std::pair<Index, Index>, HitAreas> hits;  ///< By patch and group
    std::vector<double> enclosedAreas;  ///< Per group, of the rays from its content that end on it
    std::vector<bool> hidesPart;        ///< Per group
    double openArea = 0;                ///< Of the rays that reach a viewer without crossing a suspect
};

CandidateViews measureCandidateViews(const PatchSet& patchSet, const PatchRays& rays,
                                     std::span<const Index> groups, std::size_t groupCount,
                                     std::span<const Classification> classifications) {
    CandidateViews views{std::vector(patchSet.patchCount, false),
                         std::vector(patchSet.patchCount, 0.0),
                         {},
                         std::vector(groupCount, 0.0),
                         std::vector(groupCount, false)};
    for (Index patch = 0; patch < patchSet.patchCount; ++patch) {
        if (groups[patch] != kInvalidIndex || classifications[patch] == Classification::Reversed ||
            isSeenThrough(classifications[patch]) || patchSet.patches[patch].isSharedWall)
            continue;
        std::map<Index, HitAreas> groupHits;
        HitAreas facing;  // Which of its sides sees the fronts of suspects
        double openArea = 0;
        double& outwardArea = views.outwardAreas[patch];
        for (const RayPair& pair : rays[patch]) {
            const RayEnd& end = pair.front;
            if (pair.back.isFront && groups[pair.back.patch] != kInvalidIndex) facing.back += pair.area;
            if (end.patch != patch) outwardArea += pair.area;
            if (end.patch == RayEnd::kEscaped || (end.isFront && isSeenThrough(classifications[end.patch])))
                openArea += pair.area;
            if (!end.hitsPatch() || groups[end.patch] == kInvalidIndex) continue;
            (end.isFront ? groupHits[groups[end.patch]].front : groupHits[groups[end.patch]].back) +=
                pair.area;
            facing.front += end.isFront ? pair.area : 0;
        }
        // A patch that turns its back on the interior is reversed itself, and is evidence for neither side.
        if (facing.back > 1.5 * facing.front + 0.2 * rays.getArea(patch)) continue;
        views.openArea += openArea;
        constexpr double kMaxContentOpenFraction = 0.6;
        views.isCandidate[patch] = openArea <= kMaxContentOpenFraction * outwardArea;
        for (const auto& [group, hits] : groupHits) {
            constexpr double kMinEnclosedFraction = 0.25;
            views.hits[{patch, group}] = hits;
            if (!views.isCandidate[patch] || !hits.isInFront() ||
                hits.front <= kMinEnclosedFraction * outwardArea)
                continue;
            views.enclosedAreas[group] += hits.front;
            if (hits.back == 0 && !patchSet.patches[patch].isGround) views.hidesPart[group] = true;
        }
    }
    return views;
}

}  // namespace

std::vector<Content> measureContents(const PatchSet& patchSet, const PatchRays& rays,
                                     std::span<const Index> suspects,
                                     std::span<const Classification> classifications) {
    const Array<Index> groups = groupSuspects(patchSet, rays, suspects);
    const CandidateViews views =
        measureCandidateViews(patchSet, rays, groups, suspects.size(), classifications);
    std::vector<double> groupAreas(suspects.size(), 0);
    std::vector<double> contentAreas(suspects.size(), 0);
    std::vector<double> tightAreas(suspects.size(), 0);
    std::vector<Content> contents(suspects.size());
    for (Index i = 0; i < suspects.size(); ++i) {
        const Index suspect = suspects[i];
        const Index group = groups[suspect];
        const Patch& patch = patchSet.patches[suspect];
        double copyArea = 0;
        double groundArea = 0;
        std::map<Index, HitAreas> ownViews;  // Which side of the suspect sees the front of each patch
        for (const RayPair& pair : rays[suspect]) {
            if (pair.front.isFront) ownViews[pair.front.patch].front += pair.area;
            if (pair.back.isFront) ownViews[pair.back.patch].back += pair.area;
        }
        for (const RayPair& pair : rays[suspect]) {
            const RayEnd& end = pair.front;
            groupAreas[group] += pair.area;
            if (end.patch == RayEnd::kEscaped) continue;
            constexpr double kMinRelativeClearance = 0.1;
            const bool isTight = end.distance < kMinRelativeClearance * rays.getSize(suspect);
            const bool hasClearance = !isTight && end.distance > kMinRoomSize;
            if (end.patch == RayEnd::kTwoSidedSheet) {
                contentAreas[group] += hasClearance ? pair.area : 0;
                continue;
            }
            const Patch& other = patchSet.patches[end.patch];
            groundArea += other.isGround && end.isFront ? pair.area : 0;
            if (!views.isCandidate[end.patch] || !(end.isFront || other.isCard || other.isDoubleSided))
                continue;
            const auto view = views.hits.find({end.patch, group});
            const HitAreas hits = view != views.hits.end() ? view->second : HitAreas();
            tightAreas[i] += isTight && !other.isGround ? pair.area : 0;
            copyArea += isTight && other.faceCount == patch.faceCount ? pair.area : 0;
            // A part that passes through the suspect is visible anyway. So is one that it merely lies on, as
            // a decal does.
            constexpr double kMinWrappedFraction = 0.5;
            if (hits.isInFront() && ownViews[end.patch].front > 10 * ownViews[end.patch].back &&
                (hasClearance || hits.front > kMinWrappedFraction * views.outwardAreas[end.patch]))
                contentAreas[group] += pair.area;
        }
        contents[i].isTight = 2 * tightAreas[i] > rays.getArea(suspect);
        constexpr double kMinGroundFraction = 0.1;
        contents[i].coversGround = groundArea > kMinGroundFraction * rays.getArea(suspect);
        constexpr double kMaxHullFlatness = 0.9;
        contents[i].isOutlined =
            patch.flatness < kMaxHullFlatness && copyArea > kMinOutlinedFraction * rays.getArea(suspect);
    }
    const std::set<Index> outlineMaterials =
        findOutlineMaterials(patchSet, rays, suspects, tightAreas, classifications);
    for (Index i = 0; i < suspects.size(); ++i) {
        const Index group = groups[suspects[i]];
        contents[i].isOutlined |= outlineMaterials.contains(patchSet.patches[suspects[i]].material);
        contents[i].viewFraction = contentAreas[group] / groupAreas[group];
        const double enclosedArea = views.enclosedAreas[group];
        contents[i].sceneFraction = enclosedArea > 0 ? enclosedArea / (enclosedArea + views.openArea) : 0;
        contents[i].hidesPart = views.hidesPart[group];
    }
    return contents;
}

}  // namespace normalscope
