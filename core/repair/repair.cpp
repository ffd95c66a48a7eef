#include "core/repair/repair.h"

#include "core/base/csr_array.h"
#include "core/base/parallel.h"
#include "core/diagnose/check.h"
#include "core/diagnose/normal_maps.h"
#include "core/edit/transform_normals.h"
#include "core/normals/mesh_tangents.h"
#include "core/repair/flatten_panels.h"
#include "core/repair/normal_map_repair.h"
#include "core/repair/normal_repair.h"
#include "core/repair/seam_repair.h"
#include "core/scene/reverse.h"

namespace normalscope {
namespace {

using MeshFindings = std::vector<const Finding*>;

NormalDefect toNormalDefect(FindingKind kind) {
    switch (kind) {
        case FindingKind::InvertedNormal: return NormalDefect::Inverted;
        case FindingKind::InvalidNormal: return NormalDefect::Invalid;
        case FindingKind::NonUnitNormal: return NormalDefect::NonUnit;
        default: return NormalDefect::None;
    }
}

Mesh repairWindingAndNormals(const Scene& scene, const Mesh& mesh, const MeshFindings& findings, Task& task) {
    const auto isRelevant = [](const Finding* finding) {
        return isWindingKind(finding->kind) || toNormalDefect(finding->kind) != NormalDefect::None;
    };
    if (std::ranges::none_of(findings, isRelevant)) return mesh;

    Array<std::uint8_t> faceFlags(mesh.getFaceCount(), 0);
    for (const Finding* finding : findings) {
        if (!isWindingKind(finding->kind)) continue;
        for (const Index face : finding->elements) faceFlags[face] = 1;
    }
    const FaceMask flippedFaces = std::move(faceFlags);
    Surface surface(mesh, task);
    // Normals that follow a reversed face are negated with it. Other defects are repaired only if a finding
    // lists them. The findings describe aligned normals.
    Surface alignedSurface = surface;
    if (!std::ranges::contains(findings, FindingKind::MisalignedNormals, &Finding::kind) &&
        findings[0]->normalCorrection != mat3(1))
        alignedSurface.mesh.normals =
            transformNormals(scene, mesh, findings[0]->normalCorrection, task).normals;
    Array<NormalDefect> defects = findNormalDefects(alignedSurface, flippedFaces);
    std::ranges::replace_if(
        defects, [](NormalDefect defect) { return defect != NormalDefect::FlippedWithFace; },
        NormalDefect::None);
    for (const Finding* finding : findings) {
        const NormalDefect defect = toNormalDefect(finding->kind);
        if (defect == NormalDefect::None) continue;
        for (const Index corner : finding->elements) {
            if (defects[corner] == NormalDefect::None) defects[corner] = defect;
        }
    }
    if (std::ranges::contains(flippedFaces, 1)) {
        surface = Surface(reverseFaces(mesh, flippedFaces), task);
        forEachIndex(defects.empty() ? 0 : mesh.getFaceCount(), [&](Index face) {
            if (flippedFaces[face] != 0)
                std::reverse(defects.data() + mesh.getFirstCorner(face),
                             defects.data() + mesh.getFirstCorner(face + 1));
        });
    }
    return repairNormals(scene, surface, defects, task);
}

Mesh repairMesh(const Scene& scene, Mesh mesh, const MeshFindings& findings, Task& task) {
    if (mesh.isPointCloud()) {
        for (const Finding* finding : findings)
            mesh = repairPointCloud(mesh, toNormalDefect(finding->kind), task);
        return mesh;
    }
    for (const Finding* finding : findings) {
        if (finding->kind == FindingKind::MisalignedNormals)
            mesh = transformNormals(scene, mesh, finding->normalCorrection, task);
    }
    mesh = repairWindingAndNormals(scene, mesh, findings, task);
    if (std::ranges::contains(findings, FindingKind::SeamCrack, &Finding::kind))
        mesh = repairSeamCracks(scene, mesh, task);
    for (const Finding* finding : findings) {
        if (finding->kind == FindingKind::SmearedFlat)
            mesh = flattenPanels(scene, mesh, finding->elements, task);
    }
    if (std::ranges::contains(findings, FindingKind::StaleTangent, &Finding::kind))
        mesh = recomputeTangents(scene, Surface(mesh, task));
    for (const Finding* finding : findings) {
        if (finding->kind == FindingKind::TangentHandedness)
            mesh = repairTangents(scene, mesh, finding->elements, task);
        if (finding->kind == FindingKind::MissingTangents)
            mesh = addMissingTangents(scene, Surface::createLazy(mesh, task));
    }
    return mesh;
}

}  // namespace

Scene repairFindings(Scene scene, std::span<const Finding> findings, Task& task) {
    task.beginStage("Repairing", scene.meshes.size() > 1 ? scene.meshes.size() : 0);
    scene = repairNormalMaps(std::move(scene), findings, task);
    std::vector<MeshFindings> findingsPerMesh(scene.meshes.size());
    for (const Finding& finding : findings) {
        if (isRepairable(finding.kind)) findingsPerMesh[finding.mesh].push_back(&finding);
    }
    forEachJob(scene.meshes.size(), [&](std::size_t m) {
        task.advance();
        if (!findingsPerMesh[m].empty())
            scene.meshes.set(m, repairMesh(scene, scene.meshes[m], findingsPerMesh[m], task));
    });
    MeshSelection crackedMeshes(scene.meshes.size());
    for (const Finding& finding : findings) {
        if (finding.kind == FindingKind::SeamCrack) crackedMeshes[finding.mesh] = true;
    }
    return std::ranges::contains(crackedMeshes, true)
               ? repairBorderCracks(std::move(scene), crackedMeshes, task)
               : scene;
}

void keepOnlyErrors(const Scene& /*scene*/, std::vector<Finding>& findings) {
    std::erase_if(findings, [](const Finding& finding) { return finding.severity != Severity::Error; });
}

RepairResult repairScene(Scene scene, Task& task, const FindingFilter& filter) {
    constexpr int kMaxPassCount = 6;
    NormalMapCache normalMapCache;
    for (int pass = 0;; ++pass) {
        std::vector<Finding> findings =
            checkScene(scene, task, {.scope = CheckScope::Repairable, .normalMapCache = &normalMapCache});
        filter(scene, findings);
        // Reversing an ambiguous shell is a decision, which the next pass must not revisit.
        std::erase_if(findings, [&](const Finding& finding) {
            return !isRepairable(finding.kind) ||
                   (pass > 0 && finding.kind == FindingKind::AmbiguousOrientation);
        });
        Scene repaired = pass < kMaxPassCount ? repairFindings(scene, findings, task) : scene;
        if (pass == kMaxPassCount || !isEdited(scene, repaired))
            return {std::move(scene), std::move(findings)};
        scene = std::move(repaired);
    }
}

}  // namespace normalscope
