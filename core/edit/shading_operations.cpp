#include "core/edit/shading_operations.h"

#include "core/base/text.h"
#include "core/edit/flat_panels.h"
#include "core/edit/flip.h"
#include "core/edit/selected_mesh.h"
#include "core/edit/selection_queries.h"
#include "core/edit/unchanged_normals.h"
#include "core/normals/average.h"
#include "core/normals/corner_values.h"
#include "core/normals/fans.h"
#include "core/normals/recompute.h"

namespace normalscope {

namespace {

Array<ElementId> findOperands(const SelectedMesh& selected, ElementType type) {
    return findOperandElements(selected.surface, selected.elements, selected.type, type);
}

/// Returns the start corners of the edges that an operation applies to, in ascending order.
std::vector<Index> findEdgeCorners(const SelectedMesh& selected) {
    std::vector<Index> corners;
    for (const ElementId edge : findOperands(selected, ElementType::Edge))
        appendElementCorners(selected.surface, ElementType::Edge, edge, corners);
    std::ranges::sort(corners);
    return corners;
}

FaceMask findEnclosedFaces(const SelectedMesh& selected) {
    Array<std::uint8_t> mask(selected.surface.mesh.getFaceCount(), 0);
    for (const ElementId face :
         convertElements(selected.surface, selected.elements, selected.type, ElementType::Face))
        mask[face] = 1;
    return mask;
}

/// Returns the corners of each fan at `point`.
std::vector<std::vector<Index>> findPointFans(const Surface& surface, FanFinder& finder, Index point) {
    const std::span<const Index> corners = surface.topology->getPointCorners(point);
    if (surface.mesh.isKeyframed) return {corners | std::ranges::to<std::vector>()};
    std::vector<std::vector<Index>> fans(finder.findFansAtPoint(point));
    for (std::size_t i = 0; i < corners.size(); ++i) fans[finder.getLocalFanIndex(i)].push_back(corners[i]);
    return fans;
}

/// Returns the average normal for each fan at the selected vertices for which `isAffected(point, fan)` holds.
Array<NormalReplacement> recomputeFans(const Surface& surface, std::span<const ElementId> vertices,
                                       const NormalSettings& settings, auto isAffected) {
    return collectBlocks<NormalReplacement>(
        vertices.size(), [&](std::size_t begin, std::size_t end, std::vector<NormalReplacement>& out) {
            FanFinder finder(surface, settings);
            for (const ElementId vertex : vertices.subspan(begin, end - begin)) {
                const Index point = surface.topology->getVertexPoint(static_cast<Index>(vertex));
                for (const std::vector<Index>& fan : findPointFans(surface, finder, point)) {
                    if (fan.empty() || !isAffected(point, fan)) continue;
                    const vec3 normal = averageCorners(surface, fan, settings.weighting);
                    for (const Index c : fan) out.push_back({c, normal});
                }
            }
        });
}

bool isOpenEdge(const Surface& surface, Index corner) {
    std::vector<Index> corners;
    appendElementCorners(surface, ElementType::Edge,
                         getElementId(*surface.topology, ElementType::Edge, corner), corners);
    return corners.size() == 1;
}

}  // namespace

Scene setEdgeState(const Scene& scene, const ElementSelection& selection, EdgeOverride state,
                   Weighting weighting, const EditContext& context) {
    return editSelectedMeshes(scene, selection, context, [&](SelectedMesh selected) {
        Mesh& mesh = selected.surface.mesh;
        if (mesh.isKeyframed && state == EdgeOverride::Hard)
            throwError(ErrorCode::Unsupported,
                       "MD2 stores one normal per vertex, so it cannot have hard edges");
        const Topology& topology = *selected.surface.topology;
        const std::vector<Index> edgeCorners = findEdgeCorners(selected);
        Surface before = selected.surface;
        before.mesh.edgeOverrides = {};
        mesh.edgeOverrides = assignCornerFlags(mesh.edgeOverrides, mesh.getCornerCount(), edgeCorners, state);

        const NormalSettings settings{weighting == Weighting::Adaptive ? Weighting::Max : weighting,
                                      kDefaultCreaseDegrees, HardEdgeRule::Stored};
        // The normal on an open edge may have been averaged with another mesh.
        const auto hardensOpenEdge = [&](Index corner) {
            return state == EdgeOverride::Hard &&
                   std::ranges::any_of(
                       std::array{corner, topology.getCornerAdjacency(corner).previous}, [&](Index c) {
                           return std::ranges::binary_search(edgeCorners, c) && isOpenEdge(before, c);
                       });
        };
        const auto isAffected = [&](Index point, const std::vector<Index>& fan) {
            FanFinder finder(before, settings);
            return !std::ranges::contains(findPointFans(before, finder, point), fan) ||
                   std::ranges::any_of(fan, hardensOpenEdge);
        };
        const Array<ElementId> vertices = convertElements(
            before, {0, findOperands(selected, ElementType::Edge)}, ElementType::Edge, ElementType::Vertex);
        Mesh result = selected.applyReplacements(
            recomputeFans(selected.surface, vertices, settings, isAffected), false);
        result.edgeOverrides = mesh.edgeOverrides;
        return result;
    });
}

Scene recomputeSelection(const Scene& scene, const ElementSelection& selection,
                         const NormalSettingsRequest& request, const EditContext& context) {
    // The adaptive fit depends on the whole mesh, and an open edge may be a seam with any part of the scene.
    std::vector<std::uint8_t> needsWholeMesh(scene.meshes.size(), 0);
    forEachSelectedMesh(scene, selection, context, [&](const SelectedMesh& selected) {
        const Topology& topology = *selected.surface.topology;
        needsWholeMesh[selected.instance.mesh] =
            request.weighting == Weighting::Adaptive ||
            std::ranges::any_of(selected.findCorners(), [&](Index c) {
                return !topology.hasClosedRing(topology.getCornerPoint(c)) && isOpenEdge(selected.surface, c);
            });
    });
    const Scene recomputed =
        std::ranges::contains(needsWholeMesh, 1)
            ? recomputeNormals(scene,
                               {request, MeshSelection(std::from_range, needsWholeMesh), &context.cache},
                               context.task)
            : Scene();
    return editSelectedMeshes(scene, selection, context, [&](const SelectedMesh& selected) {
        const Surface& surface = selected.surface;
        const Array<Index> corners = selected.findCorners();
        Array<NormalReplacement> replacements;
        if (needsWholeMesh[selected.instance.mesh] != 0) {
            const IndexedAttribute<vec3>& normals = recomputed.meshes[selected.instance.mesh].normals;
            replacements = generateArray(corners.size(), [&](Index i) {
                return NormalReplacement{corners[i], normals.at(corners[i])};
            });
        } else {
            replacements = recomputeFans(
                surface, convertElements(surface, selected.elements, selected.type, ElementType::Vertex),
                request.resolveForMesh(surface.mesh), [](Index, const auto&) { return true; });
        }
        std::erase_if(replacements, [&](const NormalReplacement& replacement) {
            return surface.mesh.isNormalLocked(replacement.corner) ||
                   !std::ranges::binary_search(corners, replacement.corner);
        });
        return selected.applyReplacements(std::move(replacements), false);
    });
}

Scene setFromFaces(const Scene& scene, const ElementSelection& selection, const EditContext& context) {
    return editSelectedMeshes(scene, selection, context, [](const SelectedMesh& selected) {
        const Array<ElementId> ids = findOperands(selected, ElementType::Face);
        const FlatPanels panels =
            computeFlatPanels(selected.surface, std::vector<Index>(std::from_range, ids));
        return selected.applyReplacements({panels.replacements.begin(), panels.replacements.end()}, true);
    });
}

Scene flipSelectedFaces(const Scene& scene, const ElementSelection& selection, const EditContext& context) {
    return editSelectedMeshes(scene, selection, context, [&](const SelectedMesh& selected) {
        return flipFaces(scene, scene.meshes[selected.instance.mesh], findEnclosedFaces(selected),
                         context.task);
    });
}

Scene setLocked(const Scene& scene, const ElementSelection& selection, bool isLocked,
                const EditContext& context) {
    return editSelectedMeshes(scene, selection, context, [&](const SelectedMesh& selected) {
        Mesh mesh = isLocked ? selected.surface.mesh : scene.meshes[selected.instance.mesh];
        mesh.lockedNormals = assignCornerFlags<std::uint8_t>(mesh.lockedNormals, mesh.getCornerCount(),
                                                             selected.findCorners(), isLocked);
        if (!isLocked)
            mesh.edgeOverrides = assignCornerFlags(mesh.edgeOverrides, mesh.getCornerCount(),
                                                   findEdgeCorners(selected), EdgeOverride::None);
        return mesh;
    });
}

Scene restoreSelection(const Scene& scene, const ElementSelection& selection, const Scene& original,
                       const EditContext& context) {
    const Scene reoriented = editSelectedMeshes(
        setLocked(scene, selection, false, context), selection, context, [&](const SelectedMesh& selected) {
            const Mesh& mesh = selected.scene.meshes[selected.instance.mesh];
            if (mesh.reversedFaces.empty()) return mesh;
            const FaceMask isEnclosed = findEnclosedFaces(selected);
            return reverseFaces(mesh, generateArray(isEnclosed.size(), [&](Index face) -> std::uint8_t {
                                    return isEnclosed[face] != 0 && mesh.isFaceReversed(face);
                                }));
        });
    return editSelectedMeshes(reoriented, selection, context, [&](const SelectedMesh& selected) {
        const Mesh& current = reoriented.meshes[selected.instance.mesh];
        Mesh stored = original.meshes[selected.instance.mesh];
        if (!isEdited(stored, current)) return current;
        const Mesh source = reverseFaces(fillMissingNormals(stored, context.task), current.reversedFaces);
        Surface surface = selected.surface;
        const Array<Index> corners = selected.findCorners();
        assignCornerValues(surface, corners, gatherCornerValues<vec3>(source, corners));
        const auto tangentCorners = corners |
                                    std::views::filter([&](Index c) { return source.tangents.hasValue(c); }) |
                                    std::ranges::to<std::vector>();
        assignCornerValues(surface, tangentCorners, gatherCornerValues<vec4>(source, tangentCorners));
        if (std::ranges::contains(current.reversedFaces, 1) ||
            (stored.normals.empty() && !current.lockedNormals.empty()) ||
            !hasSameNormals(source, surface.mesh, 0, static_cast<Index>(source.getCornerCount())))
            return surface.mesh;
        // Nothing else is edited, so the mesh keeps its bytes on export.
        stored.submeshes = current.submeshes;
        stored.edgeOverrides = current.edgeOverrides;
        stored.lockedNormals = current.lockedNormals;
        return stored;
    });
}

}  // namespace normalscope
