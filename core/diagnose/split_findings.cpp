#include "core/diagnose/split_findings.h"

#include "core/base/parallel.h"
#include "core/geometry/shells.h"
#include "core/geometry/surface.h"

namespace normalscope {
namespace {

bool isRepairableByShell(const Finding& finding) {
    const bool isNormalDefect = finding.kind == FindingKind::InvertedNormal ||
                                finding.kind == FindingKind::InvalidNormal ||
                                finding.kind == FindingKind::NonUnitNormal;
    return isWindingKind(finding.kind) || (isNormalDefect && finding.elementKind == ElementKind::Corner);
}

/// Returns `Finding::count` for `elements`, which lie in one shell.
std::size_t countShellElements(const Mesh& mesh, FindingKind kind, const Array<Index>& elements) {
    if (isWindingKind(kind)) return kind == FindingKind::FlippedFace ? elements.size() : 1;
    Array<Index> normalIndices = gatherValues(mesh.normals.indices, elements);
    std::ranges::sort(normalIndices);
    return normalIndices.size() - std::ranges::unique(normalIndices).size();
}

std::vector<ShellFinding> splitFinding(const Mesh& mesh, const Shells& shells, const Finding& finding) {
    std::map<Index, Array<Index>> shellElements;
    for (const Index element : finding.elements) {
        const Index face = finding.elementKind == ElementKind::Face ? element : mesh.findCornerFace(element);
        shellElements[shells.faceShells[face]].push_back(element);
    }
    std::vector<ShellFinding> shellFindings;
    for (auto& [shell, elements] : shellElements) {
        Finding& part = shellFindings.emplace_back(shell, finding).finding;
        if (shellElements.size() == 1) break;
        part.count = countShellElements(mesh, finding.kind, elements);
        part.elements = std::move(elements);
    }
    std::ranges::stable_sort(shellFindings, std::greater(),
                             [](const ShellFinding& shell) { return shell.finding.elements.size(); });
    return shellFindings;
}

}  // namespace

std::vector<SplitFinding> splitFindingsByShell(const Scene& scene, std::span<const Finding> findings,
                                               SurfaceCache& cache, Task& task) {
    std::vector<SplitFinding> splitFindings;
    std::vector<std::vector<std::size_t>> meshFindingIndices(scene.meshes.size());
    for (const Finding& finding : findings) {
        if (isRepairableByShell(finding)) meshFindingIndices[finding.mesh].push_back(splitFindings.size());
        splitFindings.push_back({finding, {}});
    }
    forEachJob(scene.meshes.size(), [&](std::size_t m) {
        if (meshFindingIndices[m].empty()) return;
        task.throwIfCancelled();
        const Surface surface = cache.getSurface(m, scene.meshes[m], task).copyWithPrecomputedFaceNormals();
        const Shells shells(surface, EdgeAdjacency(surface));
        for (const std::size_t i : meshFindingIndices[m])
            splitFindings[i].shells = splitFinding(scene.meshes[m], shells, findings[i]);
    });
    return splitFindings;
}

Finding mergeShellFindings(std::span<const ShellFinding> shells) {
    Finding merged = shells.front().finding;
    merged.count = 0;
    Array<Index> elements;
    for (const ShellFinding& shell : shells) {
        merged.count += shell.finding.count;
        elements.append_range(shell.finding.elements);
    }
    merged.elements = std::move(elements);
    return merged;
}

}  // namespace normalscope
