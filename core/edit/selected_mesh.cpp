#include "core/edit/selected_mesh.h"

#include "core/edit/selection_queries.h"
#include "core/normals/recompute.h"
#include "core/normals/seams.h"

namespace normalscope {

namespace {

/// Gives all corners of each point the mean of its replacements.
Array<NormalReplacement> mergeAtPoints(const Topology& topology,
                                       std::span<const NormalReplacement> replacements) {
    std::map<Index, std::pair<dvec3, vec3>> sums;
    for (const auto& [corner, normal] : replacements)
        sums.try_emplace(topology.getCornerPoint(corner), dvec3(0), normal).first->second.first += normal;
    Array<NormalReplacement> merged;
    for (const auto& [point, sum] : sums) {
        for (const Index c : topology.getPointCorners(point))
            merged.push_back({c, normalizeOrDefault(sum.first, sum.second)});
    }
    return merged;
}

}  // namespace

SelectedMesh::SelectedMesh(const Scene& sourceScene, const ElementSelection& selection,
                           MeshInstance posedInstance, const EditContext& context)
    : scene(sourceScene),
      instance(std::move(posedInstance)),
      type(selection.type),
      elements(selection.meshes.at(instance.mesh)),
      surface(context.cache.getSurface(instance.mesh, scene.meshes[instance.mesh], context.task)) {
    if (!surface.mesh.hasNewNormals()) surface.mesh = fillMissingNormals(surface.mesh, context.task);
    MeshInstance morphOnly = instance;
    morphOnly.jointMatrices.clear();
    if (morphOnly.isDeformed() &&
        !std::ranges::all_of(surface.mesh.morphTargets, &Buffer<vec3>::empty, &MorphTarget::normals))
        morphedSurface = surface.copyWithPositions(deformPositions(surface.mesh, morphOnly));
}

Array<Index> SelectedMesh::findCorners() const {
    if (type == ElementType::Face && elements.ids.size() == surface.mesh.getFaceCount())
        return makeIota(surface.mesh.getCornerCount());
    const Array<ElementId> ids =
        convertElements(surface, elements, type, type == ElementType::Face ? type : ElementType::Vertex);
    std::vector<bool> isSelected(surface.mesh.getCornerCount());
    Array<Index> result;
    const auto addCorner = [&](Index c) {
        if (!isSelected[c]) result.push_back(c);
        isSelected[c] = true;
    };
    std::vector<Index> corners;
    for (const ElementId id : ids) {
        corners.clear();
        appendElementCorners(surface, type == ElementType::Face ? type : ElementType::Vertex, id, corners);
        for (const Index c : corners) {
            if (type == ElementType::Face && !isSelected[c]) forEachFanCorner(surface, c, addCorner);
            addCorner(c);
        }
    }
    std::ranges::sort(result);
    return result;
}

dmat3 SelectedMesh::computeNormalToWorld(Index corner) const {
    const dmat3 matrix =
        computeNormalMatrix(computeVertexMatrix(surface.mesh, instance, surface.mesh.cornerVertices[corner]));
    const Topology& topology = *surface.topology;
    return morphedSurface
               ? matrix * computeFanRotation(surface, *morphedSurface,
                                             topology.getPointCorners(topology.getCornerPoint(corner)))
               : matrix;
}

Mesh SelectedMesh::applyReplacements(Array<NormalReplacement> replacements, bool isLocked) const {
    if (surface.mesh.isKeyframed) replacements = mergeAtPoints(*surface.topology, replacements);
    const Buffer<std::uint8_t> locks = assignCornerFlags<std::uint8_t>(
        surface.mesh.lockedNormals, surface.mesh.getCornerCount(),
        replacements | std::views::transform(&NormalReplacement::corner), isLocked);
    const bool changesNormals = std::ranges::any_of(replacements, [&](const NormalReplacement& replacement) {
        return !(computeSquaredLength(replacement.normal - surface.mesh.normals.at(replacement.corner)) <=
                 kUnchangedSquaredChord);
    });
    const Mesh& original = scene.meshes[instance.mesh];
    if (!changesNormals && locks.sharesStorage(original.lockedNormals)) return original;
    Mesh mesh = changesNormals ? replaceNormals(scene, surface, replacements) : surface.mesh;
    if (changesNormals && !mesh.hasNewNormals()) mesh.normalSource = NormalSource::Edited;
    mesh.lockedNormals = locks;
    return mesh;
}

void forEachSelectedMesh(const Scene& scene, const ElementSelection& selection, const EditContext& context,
                         const std::function<void(const SelectedMesh&)>& visit) {
    std::vector<MeshInstance> instances = evaluateInstances(scene, context.animationTime);
    std::erase_if(instances, [&](const MeshInstance& instance) {
        const auto entry = selection.meshes.find(instance.mesh);
        return entry == selection.meshes.end() || entry->second.node != instance.node;
    });
    forEachJob(instances.size(), [&](std::size_t i) {
        context.task.throwIfCancelled();
        visit(SelectedMesh(scene, selection, std::move(instances[i]), context));
    });
}

Scene editSelectedMeshes(const Scene& scene, const ElementSelection& selection, const EditContext& context,
                         const std::function<Mesh(const SelectedMesh&)>& editMesh) {
    Scene result = scene;
    forEachSelectedMesh(scene, selection, context, [&](const SelectedMesh& selected) {
        result.meshes.set(selected.instance.mesh, editMesh(selected));
    });
    return result;
}

}  // namespace normalscope
