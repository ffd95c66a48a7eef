#include "core/edit/element_selection.h"

namespace normalscope {

ElementId getElementId(const Topology& topology, ElementType type, Index corner) {
    if (type == ElementType::Face) return topology.getCornerFace(corner);
    const auto getVertex = [&](Index c) { return topology.getPointVertex(topology.getCornerPoint(c)); };
    return type == ElementType::Vertex
               ? getVertex(corner)
               : makeEdgeId(getVertex(corner), getVertex(topology.getCornerAdjacency(corner).next));
}

void appendElementCorners(const Surface& surface, ElementType type, ElementId element,
                          std::vector<Index>& corners) {
    const Topology& topology = *surface.topology;
    const auto [lowVertex, index] = getEdgeVertices(element);
    if (type == ElementType::Face)
        return corners.append_range(
            std::views::iota(surface.mesh.getFirstCorner(index), surface.mesh.getFirstCorner(index + 1)));
    const std::span<const Index> pointCorners = topology.getPointCorners(topology.getVertexPoint(index));
    if (type == ElementType::Vertex) return corners.append_range(pointCorners);
    for (const Index corner : pointCorners) {
        for (const Index c : {corner, topology.getCornerAdjacency(corner).previous}) {
            if (getElementId(topology, type, c) == element) corners.push_back(c);
        }
    }
}

std::size_t ElementSelection::getElementCount() const {
    std::size_t count = 0;
    for (const MeshElements& elements : meshes | std::views::values) count += elements.ids.size();
    return count;
}

void ElementSelection::addElements(Index mesh, Index node, Array<ElementId> ids) {
    if (ids.empty()) return;
    if (!std::ranges::is_sorted(ids)) std::ranges::sort(ids);
    MeshElements& elements = meshes.try_emplace(mesh, node).first->second;
    const std::size_t newCount = ids.size();
    ids.append_range(elements.ids);
    std::ranges::inplace_merge(ids, ids.begin() + static_cast<std::ptrdiff_t>(newCount));
    ids.erase(std::ranges::unique(ids).begin(), ids.end());
    ids.shrink_to_fit();
    elements.ids = std::move(ids);
}

ElementSelection combineSelections(ElementSelection current, const ElementSelection& operand,
                                   SelectionOperator selectionOperator) {
    if (selectionOperator == SelectionOperator::Replace) return operand;
    for (const auto& [mesh, elements] : operand.meshes) {
        if (selectionOperator == SelectionOperator::Add) {
            current.addElements(mesh, elements.node, {elements.ids.begin(), elements.ids.end()});
        } else if (const auto entry = current.meshes.extract(mesh)) {
            Array<ElementId> remainingIds;
            std::ranges::set_difference(entry.mapped().ids, elements.ids, std::back_inserter(remainingIds));
            current.addElements(mesh, entry.mapped().node, std::move(remainingIds));
        }
    }
    if (!current.mirrorPlane) current.mirrorPlane = operand.mirrorPlane;
    return current;
}

}  // namespace normalscope
