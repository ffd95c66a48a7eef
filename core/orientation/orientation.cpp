#include "core/orientation/orientation.h"

#include "core/base/parallel.h"
#include "core/orientation/cards.h"
#include "core/orientation/enclosures.h"
#include "core/orientation/exposure.h"

#include <ranges>

namespace normalscope {
namespace {

/// Below this `Patch::consensus`, the file does not say which side is the front.
constexpr double kMinConsensus = 0.7;
/// The `Patch::floorFraction` of a room.
constexpr double kMinFloorFraction = 0.08;

class OrientationSolver {
public:
    OrientationSolver(const SceneStructure& structure, SceneOrientation& result, Task& task)
        : describesSolids_(structure.scene.describesSolids),
          definesUp_(structure.scene.declaresUpAxis),
          patches_(result.patchSet.patches),
          patchSet_(result.patchSet),
          classifications_(result.classifications),
          rays_(structure, result.patchSet, task) {
        markCardClusters(result.patchSet, rays_);
        const auto needsMoreRays = [&](Index p) {
            const Exposure exposure = meter_.measureExposure(p);
            const Patch& patch = patches_[p];
            if (patch.isCard) return false;
            if (patch.consensus < 1 || patch.volumeSign < 0) return true;
            return patch.volumeSign > 0 ? describesSolids_ && exposure.rayCount == 0
                                        : exposure.back > 0 && 2 * exposure.back > exposure.front;
        };
        rays_.refine(findIndicesIf(patches_.size(), needsMoreRays), task);
        for (Index p = 0; p < patches_.size(); ++p) totalArea_ += rays_.getArea(p);
    }

    /// Classifies the patches that the current classifications expose. Returns whether a classification
    /// changed.
    bool classifyExposedPatches() {
        const std::vector<Classification> previousClassifications = classifications_;
        const Array<Index> candidates = findIndicesIf(patches_.size(), [&](Index p) {
            return classifications_[p] == Classification::Hidden ||
                   classifications_[p] == Classification::Correct;
        });
        const auto exposures =
            generateArray(candidates.size(), [&](Index i) { return meter_.measureExposure(candidates[i]); });
        std::vector<Index> suspects;
        std::vector<Exposure> suspectExposures;
        for (std::size_t i = 0; i < candidates.size(); ++i) {
            const Index p = candidates[i];
            if (exposures[i].rayCount == 0) continue;
            patches_[p].isGround = isGround(p);
            if (patches_[p].isCard || patches_[p].isGround) {
                classifications_[p] = Classification::Correct;
                continue;
            }
            const bool isSuspect = showsBack(patches_[p], exposures[i]) && !rays_.isTwoSidedSheet(p);

            classifications_[p] = Classification::Correct;
            if (!isSuspect) continue;
            suspects.push_back(p);
            suspectExposures.push_back(exposures[i]);
        }
        if (suspects.empty()) return classifications_ != previousClassifications;
        const std::vector<Content> contents = measureContents(patchSet_, rays_, suspects, classifications_);
        for (std::size_t i = 0; i < suspects.size(); ++i) {
            classifications_[suspects[i]] = classifySuspect(suspects[i], suspectExposures[i], contents[i]);
        }
        // Beside a furnished room, an inward box is as likely an empty room.
        const bool hasEnclosure = std::ranges::any_of(
            suspects, [&](Index p) { return classifications_[p] == Classification::Enclosure; });
        for (const auto& [p, exposure] : std::views::zip(suspects, suspectExposures)) {
            if (hasEnclosure && 2 * exposure.back > rays_.getArea(p) &&
                classifications_[p] == Classification::Reversed && patches_[p].consensus >= kMinConsensus &&
                patches_[p].floorFraction > kMinFloorFraction && isLarge(p))
                classifications_[p] = Classification::Ambiguous;
        }
        return classifications_ != previousClassifications;
    }

    /// Orients hidden closed patches as cavities or parts, by what surrounds them. Outside formats for
    /// solids, a consistently wound one is left as it is. Returns whether it classified any.
    bool classifyHiddenSolids(bool onlyCavities) {
        bool hasChanged = false;
        Array<Index> closed = findIndicesIf(patches_.size(), [&](Index p) {
            return classifications_[p] == Classification::Hidden && patches_[p].volumeSign != 0;
        });
        // A container precedes what it contains. The second pass reaches pores that see only other pores.
        std::ranges::stable_sort(closed, std::greater(), [&](Index p) { return rays_.getSize(p); });
        for (int pass = 0; pass < 2; ++pass) {
            for (const Index p : closed) {
                const bool facesInward = patches_[p].volumeSign < 0;
                const SideSums outside = meter_.sumSide(p, facesInward ? &RayPair::back : &RayPair::front);
                if (classifications_[p] != Classification::Hidden || outside.solid + outside.air == 0)
                    continue;
                const bool isCavity = outside.air == 0;
                if (onlyCavities && !(isCavity && facesInward)) continue;
                hasChanged = true;
                const bool mayChange = describesSolids_ || patches_[p].consensus < kMinConsensus;
                classifications_[p] =
                    mayChange && isCavity != facesInward ? Classification::Reversed : Classification::Correct;
            }
        }
        return hasChanged;
    }

    /// Classifies large sheets that face away from the rest of the scene: a reversed ground if they face
    /// down, and otherwise
    /// either a reversed backdrop or a canopy.
    void classifyBackdrops() {
        std::vector<glm::uvec2> hitCounts(patches_.size(), glm::uvec2(0));  // On the front and the back
        for (Index p = 0; p < patches_.size(); ++p) {
            if (classifications_[p] == Classification::Hidden) continue;
            for (const RayPair& pair : rays_[p]) {
                const RayEnd& end = classifications_[p] == Classification::Reversed ? pair.back : pair.front;
                if (end.hitsPatch() && end.patch != p) ++hitCounts[end.patch][end.isFront ? 0 : 1];
            }
        }
        for (Index p = 0; p < patches_.size(); ++p) {
            constexpr double kMinAreaFraction = 0.25;
            constexpr double kMinFlatness = 0.3;
            const Patch& patch = patches_[p];
            if (classifications_[p] == Classification::Correct && !patch.isCard && !patch.isDoubleSided &&
                patch.consensus >= kMinConsensus && patch.flatness >= kMinFlatness &&
                rays_.getArea(p) >= kMinAreaFraction * totalArea_ &&
                hitCounts[p][1] > 10 * (1 + hitCounts[p][0]) && meter_.sumSide(p, &RayPair::back).isAir())
                classifications_[p] = definesUp_ && patch.upwardness < -kMinFlatness
                                          ? Classification::Reversed
                                          : Classification::Ambiguous;
        }
    }

    /// Returns, for each region, whether it must be reversed.
    [[nodiscard]] Array<std::uint8_t> findFlippedRegions() const {
        // A region that is seen only from its present front overrules its neighbors.
        std::vector<glm::uvec2> openCounts(patchSet_.regions.size(), glm::uvec2(0));
        forEachIndex(patches_.size(), [&](Index p) {
            for (const RayPair& pair : rays_[p])
                openCounts[pair.region] +=
                    glm::uvec2(meter_.reachesViewer(pair.front), meter_.reachesViewer(pair.back));
        });
        return generateArray(patchSet_.regions.size(), [&](Index r) {
            const Region& region = patchSet_.regions[r];
            const Classification classification = classifications_[region.patch];
            const Index presentFrontCount = openCounts[r][region.isOpposite ? 1 : 0];
            const Index presentBackCount = openCounts[r][region.isOpposite ? 0 : 1];
            const bool isVetoed =
                !isSeenThrough(classification) && presentFrontCount > 4 + 10 * presentBackCount;
            return static_cast<std::uint8_t>(
                region.isOpposite != (classification == Classification::Reversed) &&
                classification != Classification::Ambiguous && !patches_[region.patch].isCard && !isVetoed);
        });
    }

    [[nodiscard]] bool facesAir(Index p) const {
        return patches_[p].isCard || isSeenThrough(classifications_[p]) ||
               meter_
                   .sumSide(
                       p, classifications_[p] == Classification::Reversed ? &RayPair::back : &RayPair::front)
                   .isAir();
    }

private:
    [[nodiscard]] bool isLarge(Index p) const { return rays_.getArea(p) > 0.1 * totalArea_; }

    [[nodiscard]] bool isGround(Index p) const {
        constexpr double kMinUpwardness = 0.7;
        if (describesSolids_ || patches_[p].upwardness < kMinUpwardness ||
            patches_[p].consensus < kMinConsensus || !isLarge(p))
            return false;
        const SideSums front = meter_.sumSide(p, &RayPair::front);
        return front.solid <= 3 * (front.open + front.air);
    }

    [[nodiscard]] static bool showsBack(const Patch& patch, const Exposure& exposure) {
        if (patch.volumeSign != 0 && exposure.front * exposure.back == 0)
            return exposure.back > 0 && (patch.volumeSign < 0 || exposure.exceeds(0.9));
        // The concave side of a valley is naturally somewhat less exposed, so the threshold rises with the
        // file's consensus.
        constexpr double kThresholdPerConsensus = 0.4;
        constexpr double kMaxThreshold = 0.6;
        return exposure.exceeds(
            std::min(0.5 + kThresholdPerConsensus * (patch.consensus - 0.5), kMaxThreshold));
    }

    [[nodiscard]] Classification classifySuspect(Index p, const Exposure& exposure,
                                                 const Content& content) const {
        const Patch& patch = patches_[p];
        if (patch.consensus < kMinConsensus || (describesSolids_ && patch.volumeSign != 0))
            return Classification::Reversed;
        if (content.isOutlined) return Classification::Hull;
        const bool isWholeModel = rays_.getArea(p) > 0.9 * totalArea_;
        // A sky dome without a ground covers only half of the directions.
        if (content.sceneFraction > (isWholeModel ? 0.4 : 0.6)) {
            // Unless it resembles a wall, a room, a sky or a hull, it could be a head around its eyes and
            // teeth.
            const bool isDeliberate = patch.flatness > 0.99 || patch.floorFraction > kMinFloorFraction ||
                                      content.coversGround || content.isTight || patch.isUnshaded ||
                                      rays_.getArea(p) > 0.97 * totalArea_;
            return isDeliberate ? Classification::Enclosure : Classification::Ambiguous;
        }
        if (content.coversGround && content.hidesPart && isLarge(p)) return Classification::Ambiguous;
        constexpr double kMinContentFraction = 0.1;
        const bool hasContent =
            content.viewFraction > kMinContentFraction ||
            (content.sceneFraction > 2 * kMinContentFraction && 2 * rays_.getArea(p) > totalArea_);
        if (hasContent && !patch.isTranslucent) return Classification::Ambiguous;
        if (patch.isDoubleSided && patch.volumeSign == 0) return Classification::Correct;
        if (describesSolids_ || patch.normalAgreement < -0.5) return Classification::Reversed;
        // A bowl, an empty room or an empty sky dome also shows more back than front. Other parts of a prop
        // make that less likely.
        if (isWholeModel && patch.isUnshaded) return Classification::Ambiguous;
        return exposure.getBackFraction() > (isWholeModel ? 0.9 : 0.7) ? Classification::Reversed
                                                                       : Classification::Ambiguous;
    }

    bool describesSolids_;
    bool definesUp_;
    std::vector<Patch>& patches_;
    const PatchSet& patchSet_;
    std::vector<Classification>& classifications_;
    PatchRays rays_;
    ExposureMeter meter_{patches_, rays_, classifications_};
    double totalArea_ = 0;
};

/// Whether volumes alone show that the front of every patch is right.
bool needsNoRays(const Scene& scene, const PatchSet& patchSet) {
    return std::ranges::all_of(patchSet.patches, [&](const Patch& patch) {
        return patch.area == 0 ||
               (patch.volumeSign > 0 &&
                (patchSet.patchCount == 1 || (patch.consensus == 1 && !scene.describesSolids)));
    });
}

/// A duplicate follows its original, except that the hidden walls of two touching solids must face opposite
/// ways.
void orientDuplicates(const SceneStructure& structure, const SceneOrientation& orientation,
                      Array<std::uint8_t>& flippedFaces) {
    for (std::size_t m = 0; m < structure.meshes.size(); ++m) {
        const MeshStructure* mesh = structure.meshes[m].get();
        if (mesh == nullptr) continue;
        const Index firstFace = structure.faceOffsets[m];
        for (const auto& [face, original] : mesh->edges.duplicates) {
            const Region* region = orientation.patchSet.findRegion(firstFace + original);
            const auto edges = std::span(mesh->edges.oppositeCorners)
                                   .subspan(mesh->surface.mesh.getFirstCorner(original),
                                            mesh->surface.mesh.getFaceSize(original));
            const bool isWall =
                region != nullptr && orientation.classifications[region->patch] == Classification::Hidden &&
                std::ranges::any_of(edges, [](Index e) {
                    return e == EdgeAdjacency::kNonManifoldEdge || e == EdgeAdjacency::kNonManifoldEdgeRepeat;
                });
            flippedFaces[firstFace + face] = (flippedFaces[firstFace + original] != 0) != isWall ? 1 : 0;
        }
    }
}

}  // namespace

SceneOrientation computeOrientation(const SceneStructure& structure, Task& task) {
    SceneOrientation result{findPatches(structure), {}, {}, {}};
    const PatchSet& patchSet = result.patchSet;
    result.facesAir.assign(patchSet.patchCount, false);
    Array<std::uint8_t> flippedRegions;
    if (needsNoRays(structure.scene, patchSet)) {
        result.classifications.assign(patchSet.patchCount, Classification::Correct);
        flippedRegions = generateArray(patchSet.regions.size(), [&](Index r) {
            return static_cast<std::uint8_t>(patchSet.regions[r].isOpposite);
        });
    } else {
        result.classifications.assign(patchSet.patchCount, Classification::Hidden);
        OrientationSolver solver(structure, result, task);
        // Each pass can open one more level: a sky dome, a room under it, an outline hull in the room.
        constexpr int kMaxDepth = 6;
        for (int depth = 0; depth < kMaxDepth; ++depth) {
            task.throwIfCancelled();
            if (!solver.classifyExposedPatches() && !solver.classifyHiddenSolids(true)) break;
        }
        solver.classifyHiddenSolids(false);
        solver.classifyBackdrops();
        flippedRegions = solver.findFlippedRegions();
        for (Index p = 0; p < patchSet.patchCount; ++p) result.facesAir[p] = solver.facesAir(p);
    }
    Array<std::uint8_t> flippedFaces(patchSet.faceRegions.size());
    forEachJob(structure.meshes.size(), [&](std::size_t m) {
        forEachIndex(
            structure.scene.meshes[m].getFaceCount(), [&, firstFace = structure.faceOffsets[m]](Index face) {
                const Index region = patchSet.faceRegions[firstFace + face];
                flippedFaces[firstFace + face] =
                    region == kInvalidIndex || (!structure.scene.describesSolids &&
                                                structure.meshes[m]->surface.faceNormals[face].isDegenerate())
                        ? 0
                        : flippedRegions[region];
            });
    });
    orientDuplicates(structure, result, flippedFaces);
    result.flippedFaces = std::move(flippedFaces);
    return result;
}

}  // namespace normalscope
