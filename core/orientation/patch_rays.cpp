#include "core/orientation/patch_rays.h"

#include "core/base/parallel.h"

namespace normalscope {
namespace {

/// Ray pairs per round. A round exceeds it by at most half, when patches are too many for one pair each.
constexpr std::size_t kRoundBudget = 1 << 16;

}  // namespace

RayCaster::Filter makeOpacityFilter(const WorldSurface& world, const PatchSet& patchSet) {
    if (std::ranges::none_of(patchSet.patches, &Patch::isTranslucent)) return {};
    return [&](Index triangle) {
        const Region* region = patchSet.findRegion(world.getTriangleFaces()[triangle]);
        return region == nullptr || !patchSet.patches[region->patch].isTranslucent;
    };
}

PatchRays::PatchRays(const SceneStructure& structure, const PatchSet& patchSet, Task& task)
    : world_(structure.getWorldSurface()),
      patchSet_(patchSet),
      sizes_(patchSet.patchCount, 0),
      isOpaque_(makeOpacityFilter(world_, patchSet)),
      rays_(patchSet.patchCount) {
    const Array<Index> triangleGroups = generateArray(world_.getTriangleFaces().size(), [&](Index triangle) {
        const Region* region = findRegion(triangle);
        return region == nullptr ? kInvalidIndex : 2 * region->patch + (region->isOpposite ? 1 : 0);
    });
    groupTriangles_ = groupByKey(triangleGroups, 2 * patchSet.patchCount);
    groupAreas_ = generateArray(groupTriangles_.size(),
                                [&](Index group) { return world_.sumAreas(groupTriangles_[group]); });
    for (const Region& region : patchSet.regions) {
        sizes_[region.patch] =
            std::sqrt(getArea(region.patch) / static_cast<double>(std::max<std::size_t>(
                                                  world_.getInstanceOffsets(region.mesh).size(), 1)));
    }
    constexpr std::size_t kMaxCountPerPatch = 256;
    castRays(makeIota(patchSet.patchCount), kRoundBudget, kMaxCountPerPatch, task);
}

void PatchRays::refine(std::span<const Index> patches, Task& task) {
    constexpr std::size_t kMaxCountPerPatch = 1024;
    castRays(patches, kRoundBudget, kMaxCountPerPatch, task);
}

void PatchRays::castRays(std::span<const Index> patches, std::size_t budget, std::size_t maxCountPerPatch,
                         Task& task) {
    // Half of the budget is shared equally, and half by area. If patches outnumber it, the smallest get no
    // rays.
    std::vector<Index> sampled(patches.begin(), patches.end());
    if (sampled.size() > budget) {
        std::ranges::stable_sort(sampled, std::greater(), [&](Index patch) { return getArea(patch); });
        sampled.resize(budget);
    }
    double totalArea = 0;
    for (const Index patch : sampled) totalArea += getArea(patch);
    if (totalArea == 0) return;
    const std::size_t equalCount =
        std::clamp<std::size_t>(budget / 2 / sampled.size(), 1, maxCountPerPatch / 4);
    forEachJob(sampled.size(), [&](std::size_t i) {
        task.throwIfCancelled();
        const Index patch = sampled[i];
        const std::size_t count = std::min(
            maxCountPerPatch, equalCount + static_cast<std::size_t>(getArea(patch) / totalArea *
                                                                    static_cast<double>(budget) / 2));
        if (count <= rays_[patch].size() || getArea(patch) == 0) return;
        const RayCaster::Filter filter = patchSet_.patches[patch].isTranslucent ? nullptr : isOpaque_;
        rays_[patch].clear();
        for (const bool isOpposite : {false, true}) {
            const Index group = 2 * patch + (isOpposite ? 1 : 0);
            const auto groupCount =
                std::max(count / 4, static_cast<std::size_t>(std::ceil(groupAreas_[group] / getArea(patch) *
                                                                       static_cast<double>(count))));
            for (const SurfaceSample& sample :
                 world_.sampleTriangles(groupTriangles_[group], groupCount, group)) {
                rays_[patch].push_back(
                    {patchSet_.faceRegions[world_.getTriangleFaces()[sample.triangle]],
                     static_cast<float>(groupAreas_[group] / static_cast<double>(groupCount)),
                     toRayEnd(world_.castRay(sample, !isOpposite, filter)),
                     toRayEnd(world_.castRay(sample, isOpposite, filter))});
            }
        }
    });
}

RayEnd PatchRays::toRayEnd(const std::optional<RayHit>& hit) const {
    if (!hit) return {};
    const Region* region = findRegion(hit->triangle);
    if (region == nullptr) return {RayEnd::kTwoSidedSheet, false, hit->distance};
    return {region->patch, hit->isFront != region->isOpposite, hit->distance};
}

bool PatchRays::isTwoSidedSheet(Index patch) const {
    // The sides of an open sheet may be apart, whereas two closed shells would then be a hull and its
    // content.
    const bool isOpen = patchSet_.patches[patch].volumeSign == 0;
    const double relativeGap = isOpen ? 0.05 : 1e-3;
    constexpr double kMaxRelativeThickness = 0.01;
    constexpr std::ptrdiff_t kSampleCount = 7;
    const auto hasOppositeSide = [&](const SurfaceSample& sample) {
        const auto findFront = [&](double relativeDistance, const auto& isCandidate) {
            const float gap =
                std::max(static_cast<float>(relativeDistance * getSize(patch)), 2 * sample.rayOffset);
            const auto filter = [&](Index triangle) {
                return triangle != sample.triangle && findRegion(triangle) != nullptr &&
                       isCandidate(findRegion(triangle)->patch);
            };
            return toRayEnd(world_.getRayCaster().castRay(sample.position - sample.normal * gap,
                                                          sample.normal, filter, 2 * gap))
                .isFront;
        };
        return findFront(relativeGap,
                         [&](Index other) {
                             return other != patch &&
                                    std::abs(getSize(other) / getSize(patch) - 1) < relativeGap;
                         }) ||
               (isOpen && findFront(kMaxRelativeThickness, [&](Index other) { return other == patch; }));
    };
    return 2 * std::ranges::count_if(
                   world_.sampleTriangles(groupTriangles_[2UZ * patch], kSampleCount, patch),
                   hasOppositeSide) >
           kSampleCount;
}

}  // namespace normalscope
