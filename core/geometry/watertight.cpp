#include "core/geometry/watertight.h"

#include "core/base/parallel.h"
#include "core/geometry/borders.h"
#include "core/geometry/edge_adjacency.h"

namespace normalscope {
namespace {

bool isManifold(const Surface& surface) {
    const Topology& topology = *surface.topology;
    if (countIndicesIf(topology.getPointCount(), [&](Index p) { return !topology.hasClosedRing(p); }) == 0)
        return true;
    const EdgeAdjacency edges(surface.copyWithPrecomputedFaceNormals());
    return edges.duplicates.empty() &&
           !std::ranges::contains(edges.oppositeCorners, EdgeAdjacency::kNonManifoldEdge);
}

}  // namespace

bool isWatertight(Scene scene, Task& task) {
    std::vector<bool> isShown(scene.meshes.size());
    for (const Node& node : scene.nodes) {
        if (node.mesh != kInvalidIndex) isShown[node.mesh] = scene.meshes[node.mesh].getFaceCount() > 0;
    }
    std::atomic<bool> areManifold = std::ranges::contains(isShown, true);
    std::vector<std::optional<Surface>> surfaces(scene.meshes.size());
    std::vector<BorderedSurface> borderedSurfaces(scene.meshes.size());
    forEachJob(scene.meshes.size(), [&](std::size_t m) {
        if (!isShown[m] || !areManifold) return;
        const Surface& surface = surfaces[m].emplace(Surface::createLazy(scene.meshes[m], task));
        if (!isManifold(surface)) areManifold = false;
        borderedSurfaces[m] = {&surface, findBorderCorners(surface)};
    });
    if (!areManifold) return false;

    // Open meshes may close each other, as the faces of a CAD part do.
    scene.clips.clear();
    const Borders borders(scene, borderedSurfaces, {}, task);
    std::vector<int> seamCounts(borders.edges.size());
    for (const Seam& seam : borders.seams) {
        for (const Index edge : seam.edges) seamCounts[edge] += seam.hasTJunction() ? 2 : 1;
    }
    return std::ranges::all_of(seamCounts, [](int count) { return count == 1; });
}

}  // namespace normalscope
