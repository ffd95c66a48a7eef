#include "core/diagnose/check.h"

#include "core/base/parallel.h"
#include "core/diagnose/alignment.h"
#include "core/diagnose/normal_defects.h"
#include "core/diagnose/normal_maps.h"
#include "core/diagnose/seam_defects.h"
#include "core/diagnose/smeared_flats.h"
#include "core/diagnose/visibility.h"

namespace normalscope {
namespace {

using enum FindingKind;

std::size_t countDistinct(Array<Index> values) {
    std::erase(values, kInvalidIndex);
    std::ranges::sort(values);
    return static_cast<std::size_t>(std::unique(values.begin(), values.end()) - values.begin());
}

/// Collects the findings of one mesh.
class MeshChecker {
public:
    MeshChecker(const SceneStructure& structure, const SceneOrientation& orientation, Index meshIndex)
        : orientation_(orientation),
          meshIndex_(meshIndex),
          mesh_(structure.scene.meshes[meshIndex]),
          structure_(structure.meshes[meshIndex].get()),
          firstFace_(structure.faceOffsets[meshIndex]),
          flippedFaces_(orientation.flippedFaces.getSlice(firstFace_, mesh_.getFaceCount())) {}

    void addFinding(FindingKind kind, ElementKind elementKind, const Buffer<Index>& elements,
                    std::optional<std::size_t> count = std::nullopt) {
        if (count.value_or(elements.size()) > 0)
            findings.push_back({kind, meshIndex_, count.value_or(elements.size()), elementKind, elements,
                                getMaxSeverity(kind)});
    }

    void checkWinding() {
        const Shells& shells = structure_->shells;
        // A shell with fewer faces than a tetrahedron cannot enclose a volume.
        constexpr std::size_t kMinFaceCount = 4;
        const auto isShellInsideOut = generateArray(shells.size(), [&](Index s) {
            const auto isFlipped = [&](Index face) { return flippedFaces_[face] != 0 || isDegenerate(face); };
            return static_cast<std::uint8_t>(shells.faces[s].size() >= kMinFaceCount &&
                                             std::ranges::all_of(shells.faces[s], isFlipped));
        });
        const auto isInInsideOutShell = [&](Index f) {
            return shells.faceShells[f] != kInvalidIndex && isShellInsideOut[shells.faceShells[f]] != 0;
        };
        addFaceFinding(FlippedFace, [&](Index f) { return flippedFaces_[f] != 0 && !isInInsideOutShell(f); });
        addShellFinding(InsideOutShell,
                        [&](Index f) { return flippedFaces_[f] != 0 && isInInsideOutShell(f); });
        if (std::ranges::none_of(shells.faces.items,
                                 [&](Index f) { return isSeenThrough(getClassification(f)); }))
            return;
        Array<Index> originals = makeIota(mesh_.getFaceCount());
        for (const auto& [face, original] : structure_->edges.duplicates) originals[face] = original;
        addShellFinding(AmbiguousOrientation, [&](Index face) {
            const Index f = originals[face];
            return getClassification(f) == Classification::Ambiguous && !findRegion(f)->isOpposite &&
                   !getPatch(f).isDoubleSided && !isDegenerate(f);
        });

        addShellFinding(InwardShell, [&](Index f) {
            return (getClassification(f) == Classification::Enclosure ||
                    getClassification(f) == Classification::Hull) &&
                   !getPatch(f).isDoubleSided;
        });
    }

    void checkNormals(const Scene& scene, const Array<Index>& borderCracks) {
        if (mesh_.normals.empty() || mesh_.normalSource == NormalSource::Importer)
            return addFinding(MissingNormals, ElementKind::WholeMesh, {}, mesh_.getFaceCount());
        addFaceFinding(MissingNormals,
                       [&](Index f) { return !mesh_.normals.hasValue(mesh_.getFirstCorner(f)); });
        const Surface& surface = structure_->surface;
        const Array<NormalDefect> defects = findNormalDefects(surface, flippedFaces_);
        const Array<Index> defectiveCorners = findIndicesIf(defects.size(), [&](Index c) {
            if (defects[c] != NormalDefect::Inverted) return defects[c] != NormalDefect::None;
            // Cards have authored normals, a hull often keeps those of its content, and an ambiguous shell's
            // may be the right ones.
            const Index face = surface.topology->getCornerFace(c);
            return findRegion(face) == nullptr ||
                   !(getPatch(face).isCard || getClassification(face) == Classification::Hull ||
                     getClassification(face) == Classification::Ambiguous);
        });
        for (const auto& [kind, defect] : {std::pair(InvertedNormal, NormalDefect::Inverted),
                                           {InvalidNormal, NormalDefect::Invalid},
                                           {NonUnitNormal, NormalDefect::NonUnit}}) {
            const Buffer<Index> corners =
                gatherValues(defectiveCorners, findIndicesIf(defectiveCorners.size(), [&](Index i) {
                                 return defects[defectiveCorners[i]] == defect;
                             }));
            addFinding(kind, ElementKind::Corner, corners,
                       countDistinct(gatherValues(mesh_.normals.indices, corners)));
        }
        SmoothnessAnalysis smoothness = analyzeSmoothness(surface, structure_->edges, defects);
        smoothness.seamCracks.append_range(borderCracks);
        std::ranges::sort(smoothness.seamCracks);
        if (!mesh_.isKeyframed) addFinding(SeamCrack, ElementKind::Edge, std::move(smoothness.seamCracks));
        SmearedFlats flats = findSmearedFlats(scene, surface, structure_->edges);
        addFinding(SmearedFlat, ElementKind::Face, std::move(flats.faces), flats.panelCount);
        if (smoothness.isFaceted) addFinding(Faceted, ElementKind::WholeMesh, {}, mesh_.getFaceCount());
        addFinding(StaleTangent, ElementKind::Corner, findStaleTangents(structure_->surface.mesh));
    }

    void checkTopology(const Array<Index>& closedEdges, Array<Index> junctionCorners) {
        addFinding(TJunction, ElementKind::Corner, std::move(junctionCorners));
        const EdgeAdjacency& edges = structure_->edges;
        const Shells& shells = structure_->shells;
        addShellFinding(NonOrientableShell, [&](Index f) {
            return shells.faceShells[f] != kInvalidIndex && !shells.isOrientable[shells.faceShells[f]];
        });
        addFaceFinding(DegenerateFace, [&](Index f) { return isDegenerate(f); });
        addFaceFinding(DuplicateFace, [&](Index f) {
            return edges.faceRoles[f] == EdgeAdjacency::FaceRole::Duplicate && flippedFaces_[f] == 0;
        });
        for (const auto& [kind, marker] : {std::pair(NonManifoldEdge, EdgeAdjacency::kNonManifoldEdge),
                                           {OpenEdge, EdgeAdjacency::kBoundaryEdge}}) {
            addFinding(kind, ElementKind::Edge, findIndicesIf(mesh_.getCornerCount(), [&](Index c) {
                           return edges.oppositeCorners[c] == marker &&
                                  !std::ranges::binary_search(closedEdges, c);
                       }));
        }
    }

    void checkPointCloud() {
        const Buffer<vec3>& normals = mesh_.normals.values;
        // Gaussian splat files store all-zero normals by convention.
        if (normals.size() != mesh_.getVertexCount() ||
            std::ranges::all_of(normals, [](const vec3& normal) { return normal == vec3(0); })) {
            return addFinding(MissingNormals, ElementKind::Vertex, {}, mesh_.points.size());
        }
        for (const auto& [kind, defect] :
             {std::pair(InvalidNormal, NormalDefect::Invalid), {NonUnitNormal, NormalDefect::NonUnit}}) {
            addFinding(kind, ElementKind::Vertex,
                       gatherValues(mesh_.points, findIndicesIf(mesh_.points.size(), [&](Index i) {
                                        return classifyNormalLength(normals[mesh_.points[i]]) == defect;
                                    })));
        }
    }

    std::vector<Finding> findings;

private:
    [[nodiscard]] bool isDegenerate(Index face) const {
        return structure_->surface.faceNormals[face].isDegenerate();
    }
    [[nodiscard]] const Region* findRegion(Index face) const {
        return orientation_.patchSet.findRegion(firstFace_ + face);
    }
    [[nodiscard]] const Patch& getPatch(Index face) const {
        return orientation_.patchSet.patches[findRegion(face)->patch];
    }
    [[nodiscard]] Classification getClassification(Index face) const {
        return findRegion(face) != nullptr ? orientation_.classifications[findRegion(face)->patch]
                                           : Classification::Correct;
    }

    void addFaceFinding(FindingKind kind, const auto& isAffected) {
        addFinding(kind, ElementKind::Face, findIndicesIf(mesh_.getFaceCount(), isAffected));
    }

    void addShellFinding(FindingKind kind, const auto& isAffected) {
        const Buffer<Index> faces = findIndicesIf(mesh_.getFaceCount(), isAffected);
        addFinding(kind, ElementKind::Face, faces,
                   countDistinct(gatherValues(structure_->shells.faceShells, faces)));
    }

    const SceneOrientation& orientation_;
    Index meshIndex_;
    const Mesh& mesh_;
    const MeshStructure* structure_;
    Index firstFace_;
    FaceMask flippedFaces_;
};

}  // namespace

std::vector<Finding> checkScene(const Scene& scene, Task& task, const CheckOptions& options) {
    task.beginStage("Checking");
    SceneStructure structure(scene, options.cache, task);
    // The other checks see the aligned normals, so that they do not report the same defect again.
    const std::vector<std::optional<mat3>> corrections = findNormalCorrections(structure);
    for (std::size_t m = 0; m < corrections.size(); ++m) {
        if (!corrections[m]) continue;
        Buffer<vec3>& normals = structure.meshes[m]->surface.mesh.normals.values;
        normals = generateArray(normals.size(), [&](Index i) { return *corrections[m] * normals[i]; });
    }
    const SceneOrientation orientation = computeOrientation(structure, task);

    std::vector<std::size_t> mirroredInstanceCounts(scene.meshes.size(), 0);
    for (const MeshInstance& instance : structure.instances)
        mirroredInstanceCounts[instance.mesh] += hasNegativeDeterminant(instance.matrix) ? 1 : 0;
    std::vector<Array<Index>> borderCracks, closedEdges, junctionCorners;
    if (options.scope != CheckScope::Winding) {
        const SceneSeams seams(structure, task);
        borderCracks = seams.listEdges(seams.findCracks(structure));
        closedEdges = seams.listClosedEdges();
        junctionCorners = seams.listTJunctions();
    }

    std::vector<std::vector<Finding>> findingsPerMesh(scene.meshes.size());
    forEachJob(scene.meshes.size(), [&](std::size_t m) {
        task.throwIfCancelled();
        const Mesh& mesh = scene.meshes[m];
        MeshChecker checker(structure, orientation, static_cast<Index>(m));
        if (structure.meshes[m]) checker.checkWinding();
        if (options.scope != CheckScope::Winding) {
            if (corrections[m]) {
                checker.addFinding(MisalignedNormals, ElementKind::WholeMesh, {}, mesh.normals.values.size());
            }
            if (mesh.isPointCloud()) checker.checkPointCloud();
            if (structure.meshes[m]) checker.checkNormals(scene, borderCracks[m]);
            if (structure.meshes[m] && options.scope == CheckScope::All)
                checker.checkTopology(closedEdges[m], std::move(junctionCorners[m]));
            checker.addFinding(MirroredNode, ElementKind::WholeMesh, {}, mirroredInstanceCounts[m]);
        }
        for (Finding& finding : checker.findings) finding.normalCorrection = corrections[m].value_or(mat3(1));
        findingsPerMesh[m] = std::move(checker.findings);
    });

    std::vector<Finding> findings;
    for (const std::vector<Finding>& meshFindings : findingsPerMesh) findings.append_range(meshFindings);
    if (NormalMapCache cache; options.scope != CheckScope::Winding)
        findings.append_range(checkNormalMaps(
            scene, options.normalMapCache != nullptr ? *options.normalMapCache : cache, task));
    if (options.scope == CheckScope::Repairable)
        std::erase_if(findings, [](const Finding& finding) { return !isRepairable(finding.kind); });
    if (options.scope != CheckScope::Winding) rankByVisibility(structure, orientation, findings, task);
    std::ranges::stable_sort(findings, {}, [](const Finding& finding) {
        return std::tuple(finding.severity, finding.kind, -finding.visibleFraction);
    });
    return findings;
}

}  // namespace normalscope
