#include "core/orientation/cards.h"

#include <map>

namespace normalscope {
namespace {

/// The loose sheets of one mesh and material.
struct SheetCluster {
    std::size_t sheetCount = 0;
    double area = 0;
    double oneSidedArea = 0;  ///< Of the ray pairs of which exactly one ray escapes
    double hitArea = 0;       ///< Of the rays that end on another sheet of the cluster
    double agreeingArea = 0;  ///< Of those among them that join two fronts or two backs

    /// Sheets that bound a volume either agree on which side it is, or show one side only.
    [[nodiscard]] bool isCards() const {
        constexpr std::size_t kMinSheetCount = 32;
        return sheetCount >= kMinSheetCount && agreeingArea < 0.55 * hitArea && oneSidedArea < 0.6 * area;
    }
};

}  // namespace

void markCardClusters(PatchSet& patchSet, const PatchRays& rays) {
    std::map<std::pair<Index, Index>, SheetCluster> clusters;
    std::vector<SheetCluster*> patchClusters(patchSet.patchCount, nullptr);
    for (const Region& region : patchSet.regions) {
        const Patch& patch = patchSet.patches[region.patch];
        if (patch.flatness > Patch::kMinSheetFlatness && patch.consensus == 1)
            patchClusters[region.patch] = &clusters[{region.mesh, patch.material}];
    }
    for (Index p = 0; p < patchSet.patchCount; ++p) {
        SheetCluster* cluster = patchClusters[p];
        if (cluster == nullptr) continue;
        ++cluster->sheetCount;
        for (const RayPair& pair : rays[p]) {
            cluster->area += pair.area;
            if ((pair.front.patch == RayEnd::kEscaped) != (pair.back.patch == RayEnd::kEscaped))
                cluster->oneSidedArea += pair.area;
            for (const auto& [end, isFront] : {std::pair(pair.front, true), {pair.back, false}}) {
                if (!end.hitsPatch() || end.patch == p || patchClusters[end.patch] != cluster) continue;
                cluster->hitArea += pair.area;
                cluster->agreeingArea += end.isFront == isFront ? pair.area : 0;
            }
        }
    }
    for (Index p = 0; p < patchSet.patchCount; ++p)
        patchSet.patches[p].isCard |= patchClusters[p] != nullptr && patchClusters[p]->isCards();
}

}  // namespace normalscope
