#include "core/orientation/patches.h"

#include "core/base/parallel.h"

#include <map>

namespace normalscope {
namespace {

constexpr double kMinUnanimousAgreement = 0.9;

/// Areas of the faces that have each property.
struct AreaSums {
    std::size_t faceCount = 0;
    double total = 0;
    double opposite = 0;
    double normalSide = 0;  ///< Negative for normals behind the face
    double doubleSided = 0;
    double translucent = 0;
    double cutOut = 0;
    double unshaded = 0;
    double bent = 0;
    dvec3 vector{0};
    dvec4 level{0};  ///< Facing +y, +z, -y and -z

    /// Adds `other` with its winding reversed if `isOpposite`.
    void add(const AreaSums& other, bool isOpposite) {
        const double sign = isOpposite ? -1 : 1;
        *this = {faceCount + other.faceCount,
                 total + other.total,
                 opposite + (isOpposite ? other.total : 0),
                 normalSide + sign * other.normalSide,
                 doubleSided + other.doubleSided,
                 translucent + other.translucent,
                 cutOut + other.cutOut,
                 unshaded + other.unshaded,
                 bent + other.bent,
                 vector + sign * other.vector,
                 level + (isOpposite ? dvec4(other.level.z, other.level.w, other.level.x, other.level.y)
                                     : other.level)};
    }
};

/// Adds the faces of one mesh to the sums of their regions. `matrix` is that of its largest instance.
void sumRegionAreas(const SceneStructure& structure, Index meshIndex, const dmat4& matrix,
                    const RegionSet& set, std::vector<AreaSums>& sums) {
    const Surface& surface = structure.meshes[meshIndex]->surface;
    const Mesh& mesh = surface.mesh;
    const bool hasAuthoredNormals =
        !mesh.normals.empty() && !mesh.hasFacetNormals() && mesh.normalSource != NormalSource::Importer;
    const Array<float> cosines = generateArray(hasAuthoredNormals ? mesh.getFaceCount() : 0, [&](Index face) {
        vec3 sum(0);
        for (Index c = mesh.getFirstCorner(face); c < mesh.getFirstCorner(face + 1); ++c)
            sum += mesh.normals.at(c);
        return isValidDirection(sum)
                   ? glm::dot(normalizeOrDefault(sum, {}), surface.faceNormals[face].unitNormal)
                   : std::nanf("");
    });
    const dmat3 cofactors = computeNormalMatrix(matrix);

    for (std::size_t s = 0; s < mesh.submeshes.size(); ++s) {
        const Material& material = structure.scene.getMaterial(mesh.submeshes[s].material);
        constexpr float kMaxBlackLevel = 0.2F;
        const bool isUnshaded =
            material.isUnlit || glm::all(glm::lessThan(material.diffuse, vec3(kMaxBlackLevel)));
        const bool isTranslucent = material.opacity < 1 || material.isTransmissive();
        const bool isCutOut = material.usesTextureAlpha || material.alphaCutoff > 0;
        for (Index face = mesh.submeshes[s].firstFace, end = mesh.getSubmeshEnd(s); face < end; ++face) {
            const Index region = set.faceRegions[structure.faceOffsets[meshIndex] + face];
            if (region == kInvalidIndex) continue;
            const FaceNormal normal = surface.faceNormals[face];
            const dvec3 areaVector = cofactors * dvec3(normal.unitNormal * normal.area);
            const double area = glm::length(areaVector);
            const float cosine = hasAuthoredNormals ? cosines[face] : std::nanf("");
            constexpr float kMaxBentCosine = 0.7F;
            constexpr double kMinLevelCosine = 0.999;
            const dvec2 vertical(areaVector.y, areaVector.z);
            sums[region].add(
                {1, area, 0,
                 cosine > 0   ? area
                 : cosine < 0 ? -area
                              : 0,
                 material.isDoubleSided ? area : 0, isTranslucent ? area : 0, isCutOut ? area : 0,
                 isUnshaded ? area : 0, std::abs(cosine) < kMaxBentCosine ? area : 0, areaVector,
                 area * glm::step(kMinLevelCosine * area, dvec4(vertical, -vertical))},
                false);
        }
    }
}

/// Returns `Patch::volumeSign` for the winding of the first face of `shell`.
int computeVolumeSign(const MeshStructure& mesh, Index shell) {
    constexpr double kMaxHoleFraction = 0.1;
    constexpr double kMinRelativeThickness = 1e-7;
    if (!mesh.shells.isOrientable[shell]) return 0;
    const ShellMetrics metrics = computeShellMetrics(mesh.surface, mesh.edges, mesh.shells, shell);
    const bool isClosed =
        metrics.holeArea < kMaxHoleFraction * metrics.area &&
        std::abs(metrics.volume) > kMinRelativeThickness * metrics.area * metrics.bounds.getDiagonalLength();
    return !isClosed ? 0 : metrics.volume > 0 ? 1 : -1;
}

/// Returns the number of duplicates of each patch's faces.
std::vector<std::size_t> countDuplicateFaces(const SceneStructure& structure, const PatchSet& set) {
    std::vector<std::size_t> counts(set.patchCount, 0);
    for (std::size_t m = 0; m < structure.meshes.size(); ++m) {
        if (!structure.meshes[m]) continue;
        for (const auto& [face, original] : structure.meshes[m]->edges.duplicates) {
            if (const Region* region = set.findRegion(structure.faceOffsets[m] + original))
                ++counts[region->patch];
        }
    }
    return counts;
}

}  // namespace

PatchSet findPatches(const SceneStructure& structure) {
    PatchSet set{findRegions(structure), {}};
    std::vector<dmat4> matrices(structure.meshes.size(), dmat4(1));
    std::vector<double> scales(structure.meshes.size(), 0);
    for (const MeshInstance& instance : structure.instances) {
        const double scale = std::abs(glm::determinant(dmat3(instance.matrix)));
        if (scale > scales[instance.mesh])
            std::tie(scales[instance.mesh], matrices[instance.mesh]) = std::pair(scale, instance.matrix);
    }
    std::vector<AreaSums> regionSums(set.regions.size());
    forEachJob(structure.meshes.size(), [&](std::size_t m) {
        if (structure.meshes[m])
            sumRegionAreas(structure, static_cast<Index>(m), matrices[m], set, regionSums);
    });
    std::vector<AreaSums> sums(set.patchCount);
    std::vector<Index> firstRegions;
    for (Index r = 0; r < set.regions.size(); ++r) {
        if (set.regions[r].patch == firstRegions.size()) firstRegions.push_back(r);
        sums[set.regions[r].patch].add(regionSums[r], set.regions[r].isOpposite);
    }

    const std::vector<std::size_t> duplicateCounts = countDuplicateFaces(structure, set);
    set.patches.resize(set.patchCount);
    Array<std::uint8_t> isFrontOpposite(set.patchCount, 0);
    forEachJob(set.patchCount, [&](std::size_t p) {
        const AreaSums& sum = sums[p];
        if (!(sum.total > 0)) return;

        const bool doNormalsDecide =
            sum.opposite > 0 && std::abs(sum.normalSide) > kMinUnanimousAgreement * sum.total &&
            std::min(sum.opposite, sum.total - sum.opposite) > (1 - kMinUnanimousAgreement) * sum.total;
        const int sign = (doNormalsDecide ? sum.normalSide < 0 : 2 * sum.opposite > sum.total) ? -1 : 1;
        isFrontOpposite[p] = sign < 0 ? 1 : 0;
        const Region& first = set.regions[firstRegions[p]];
        const MeshStructure& mesh = *structure.meshes[first.mesh];
        const double flatness = glm::length(sum.vector) / sum.total;
        const auto getUpwardShare = [&](double y, double z) {
            const Scene& scene = structure.scene;
            return (!scene.declaresUpAxis ? std::max(y, z) : scene.upAxis == UpAxis::Y ? y : z) / sum.total;
        };
        constexpr double kMaxClosedFlatness = 0.2;
        const bool mayBeClosed =
            flatness < kMaxClosedFlatness && sum.faceCount == mesh.shells.faces[first.shell].size();
        set.patches[p] = {
            .faceCount = sum.faceCount,
            .area = sum.total,
            .consensus = doNormalsDecide ? 1 : std::max(sum.opposite, sum.total - sum.opposite) / sum.total,
            .normalAgreement = sign * sum.normalSide / sum.total,
            .flatness = flatness,
            .upwardness = getUpwardShare(sign * sum.vector.y, sign * sum.vector.z),
            .floorFraction = sign > 0 ? getUpwardShare(sum.level.x, sum.level.y)
                                      : getUpwardShare(sum.level.z, sum.level.w),
            .volumeSign = mayBeClosed ? sign * computeVolumeSign(mesh, first.shell) : 0,
            .material = mesh.surface.mesh.findSubmesh(mesh.shells.faces[first.shell][0]).material,
            .isDoubleSided = 2 * sum.doubleSided > sum.total,
            .isTranslucent = 2 * sum.translucent > sum.total,
            .isCutOut = 2 * sum.cutOut > sum.total,
            .isUnshaded = 2 * sum.unshaded > sum.total,
            .isSharedWall = flatness > 0.99 && duplicateCounts[p] >= sum.faceCount};
    });
    for (Region& region : set.regions)
        region.isOpposite = region.isOpposite != (isFrontOpposite[region.patch] != 0);

    // One card's normals can match or oppose its faces by chance, so bending is measured over all open
    // patches of a mesh that have the same material.
    std::map<std::pair<Index, Index>, AreaSums> openSums;
    const auto getOpenSums = [&](std::size_t p) -> AreaSums& {
        return openSums[{set.regions[firstRegions[p]].mesh, set.patches[p].material}];
    };
    for (std::size_t p = 0; p < set.patchCount; ++p) {
        if (set.patches[p].volumeSign == 0) getOpenSums(p).add(sums[p], false);
    }
    for (std::size_t p = 0; p < set.patchCount; ++p) {
        constexpr double kMinBentFraction = 0.3;
        Patch& patch = set.patches[p];
        if (patch.volumeSign != 0) continue;
        const AreaSums& bendSums = patch.flatness > Patch::kMinSheetFlatness ? getOpenSums(p) : sums[p];
        patch.isCard =
            (patch.isCutOut && (patch.isDoubleSided || patch.consensus < kMinUnanimousAgreement)) ||
            bendSums.bent > kMinBentFraction * bendSums.total;
    }
    return set;
}

}  // namespace normalscope
