#include "core/edit/selection_queries.h"

#include "core/base/parallel.h"
#include "core/edit/edge_loop.h"
#include "core/geometry/edge_adjacency.h"
#include "core/normals/fans.h"
#include "core/normals/hard_edges.h"
#include "core/normals/recompute.h"

#include <set>

namespace normalscope {

namespace {

using enum ElementType;

/// Concatenates what `emit(id, corners, out)` appends for each element, where `corners` are that element's.
Array<ElementId> collectPerElement(const Surface& surface, ElementType type, std::span<const ElementId> ids,
                                   auto emit) {
    return collectBlocks<ElementId>(ids.size(),
                                    [&](std::size_t begin, std::size_t end, std::vector<ElementId>& out) {
                                        std::vector<Index> corners;
                                        for (const ElementId id : ids.subspan(begin, end - begin)) {
                                            corners.clear();
                                            appendElementCorners(surface, type, id, corners);
                                            emit(id, corners, out);
                                        }
                                    });
}

std::vector<bool> markPoints(const Surface& surface, ElementType type, std::span<const ElementId> ids) {
    const Topology& topology = *surface.topology;
    std::vector<bool> isMarked(topology.getPointCount());
    std::vector<Index> corners;
    for (const ElementId id : ids) {
        corners.clear();
        appendElementCorners(surface, type, id, corners);
        for (const Index c : corners) {
            isMarked[topology.getCornerPoint(c)] = true;
            if (type == Edge) isMarked[topology.getCornerPoint(topology.getCornerAdjacency(c).next)] = true;
        }
    }
    return isMarked;
}

/// Returns the elements of `type` that have any marked point or, if `requiresAll` is true, only such points.
Array<ElementId> findElementsAtPoints(const Surface& surface, ElementType type,
                                      const std::vector<bool>& isMarked, bool requiresAll) {
    const Topology& topology = *surface.topology;
    const auto isCornerMarked = [&](Index c) -> bool { return isMarked[topology.getCornerPoint(c)]; };
    return collectValues<ElementId>(isMarked.size(), [&](Index point, std::vector<ElementId>& out) {
        if (!isMarked[point]) return;
        if (type == Vertex) return out.push_back(topology.getPointVertex(point));
        for (const Index c : topology.getPointCorners(point)) {
            const auto [face, next, previous] = topology.getCornerAdjacency(c);
            if (type == Edge) {
                if (!requiresAll || isCornerMarked(next)) out.push_back(getElementId(topology, Edge, c));
                if (!requiresAll && !isCornerMarked(previous))
                    out.push_back(getElementId(topology, Edge, previous));
            } else if (!requiresAll || (c < previous && std::ranges::all_of(std::views::iota(c, previous + 1),
                                                                            isCornerMarked))) {
                out.push_back(face);
            }
        }
    });
}

/// Like `findTouchingElements`. The neighbors of a vertex are the other vertices of its faces.
Array<ElementId> findNeighbors(const Surface& surface, ElementType type, const MeshElements& elements) {
    if (type != Vertex) return findTouchingElements(surface, elements, type, type);
    return convertElements(surface, {0, findTouchingElements(surface, elements, Vertex, Face)}, Face, Vertex);
}

/// Returns the faces that are reached from `seeds` through points, where `canEnter(seed, corner,
/// neighborCorner)` holds.
Array<ElementId> floodFaces(const Surface& surface, std::span<const ElementId> seeds, auto canEnter) {
    const Topology& topology = *surface.topology;
    std::vector<bool> isReached(surface.mesh.getFaceCount());
    std::vector<Index> stack;
    for (const ElementId seed : seeds) {
        if (isReached[seed]) continue;
        isReached[seed] = true;
        for (stack = {static_cast<Index>(seed)}; !stack.empty();) {
            const Index face = stack.back();
            stack.pop_back();
            for (Index corner = surface.mesh.getFirstCorner(face);
                 corner < surface.mesh.getFirstCorner(face + 1); ++corner) {
                for (const Index c : topology.getPointCorners(topology.getCornerPoint(corner))) {
                    const Index neighbor = topology.getCornerFace(c);
                    if (isReached[neighbor] || !canEnter(static_cast<Index>(seed), corner, c)) continue;
                    isReached[neighbor] = true;
                    stack.push_back(neighbor);
                }
            }
        }
    }
    return collectValues<ElementId>(isReached.size(), [&](Index face, std::vector<ElementId>& out) {
        if (isReached[face]) out.push_back(face);
    });
}

}  // namespace

Array<ElementId> convertElements(const Surface& surface, const MeshElements& elements, ElementType from,
                                 ElementType to) {
    if (from == to) return copyToArray(elements.ids);
    if (from == Face && to == Edge) {
        return collectPerElement(surface, Face, elements.ids,
                                 [&](ElementId, std::span<const Index> corners, std::vector<ElementId>& out) {
                                     for (const Index c : corners)
                                         out.push_back(getElementId(*surface.topology, Edge, c));
                                 });
    }
    return findElementsAtPoints(surface, to, markPoints(surface, from, elements.ids), true);
}

Array<ElementId> findTouchingElements(const Surface& surface, const MeshElements& elements, ElementType from,
                                      ElementType type) {
    return findElementsAtPoints(surface, type, markPoints(surface, from, elements.ids), false);
}

Array<ElementId> findOperandElements(const Surface& surface, const MeshElements& elements, ElementType from,
                                     ElementType type) {
    Array<ElementId> ids = convertElements(surface, elements, from, type);
    return ids.empty() ? findTouchingElements(surface, elements, from, type) : std::move(ids);
}

ElementSelection SelectionQueries::mapMeshes(const ElementSelection& selection, ElementType resultType,
                                             const MeshQuery& query) const {
    ElementSelection result{resultType, {}, selection.mirrorPlane};
    for (const auto& [mesh, elements] : selection.meshes) {
        context_.task.throwIfCancelled();
        result.addElements(
            mesh, elements.node,
            query(context_.cache.getSurface(mesh, scene_.meshes[mesh], context_.task), elements));
    }
    return result;
}

ElementSelection SelectionQueries::selectIf(ElementType type, const CornerPredicate& predicate) const {
    ElementSelection meshes;
    for (const MeshInstance& instance : instances_) meshes.meshes.try_emplace(instance.mesh, instance.node);
    return mapMeshes(meshes, type, [&](const Surface& surface, const MeshElements&) {
        return collectValues<ElementId>(surface.mesh.getCornerCount(),
                                        [&](Index c, std::vector<ElementId>& out) {
                                            const ElementId id = getElementId(*surface.topology, type, c);
                                            if ((out.empty() || out.back() != id) && predicate(surface, c))
                                                out.push_back(id);
                                        });
    });
}

ElementSelection SelectionQueries::selectAll(ElementType type) const {
    return selectIf(type, [](const Surface&, Index) { return true; });
}

ElementSelection SelectionQueries::selectSharpEdges(double minDegrees) const {
    return mapMeshes(selectAll(Face), Edge, [&](const Surface& surface, const MeshElements&) {
        const EdgeAdjacency edges(surface);
        return collectValues<ElementId>(
            surface.mesh.getCornerCount(), [&](Index c, std::vector<ElementId>& out) {
                constexpr double kToleranceDegrees = 1e-3;
                if (edges.isPaired(c) &&
                    computeAngleDegrees(surface.getCornerFaceNormal(c).unitNormal,
                                        surface.getCornerFaceNormal(edges.oppositeCorners[c]).unitNormal) >=
                        minDegrees - kToleranceDegrees)
                    out.push_back(getElementId(*surface.topology, Edge, c));
            });
    });
}

ElementSelection SelectionQueries::selectHardEdges() const {
    return mapMeshes(selectAll(Face), Edge, [&](const Surface& surface, const MeshElements&) {
        const EdgeMask isSplit = findSplitEdges(surface, EdgeAdjacency(surface),
                                                fillMissingNormals(surface.mesh, context_.task).normals);
        return collectValues<ElementId>(isSplit.size(), [&](Index c, std::vector<ElementId>& out) {
            if (isSplit[c] != 0) out.push_back(getElementId(*surface.topology, Edge, c));
        });
    });
}

ElementSelection SelectionQueries::selectLocked(ElementType type) const {
    return selectIf(type, [type](const Surface& surface, Index c) {
        return type == Edge ? surface.mesh.getEdgeOverride(c) != EdgeOverride::None
                            : surface.mesh.isNormalLocked(c);
    });
}

ElementSelection SelectionQueries::convertType(const ElementSelection& selection, ElementType type) const {
    return mapMeshes(selection, type, [&](const Surface& surface, const MeshElements& elements) {
        return convertElements(surface, elements, selection.type, type);
    });
}

ElementSelection SelectionQueries::invertSelection(const ElementSelection& selection) const {
    return combineSelections(selectAll(selection.type), selection, SelectionOperator::Remove);
}

ElementSelection SelectionQueries::growSelection(const ElementSelection& selection) const {
    return mapMeshes(selection, selection.type, [&](const Surface& surface, const MeshElements& elements) {
        return findNeighbors(surface, selection.type, elements);
    });
}

ElementSelection SelectionQueries::shrinkSelection(const ElementSelection& selection) const {
    const ElementSelection outerRing =
        combineSelections(growSelection(selection), selection, SelectionOperator::Remove);
    return combineSelections(selection, growSelection(outerRing), SelectionOperator::Remove);
}

ElementSelection SelectionQueries::selectConnected(const ElementSelection& selection) const {
    return mapMeshes(selection, selection.type, [&](const Surface& surface, const MeshElements& elements) {
        const Array<ElementId> seeds = findTouchingElements(surface, elements, selection.type, Face);
        return convertElements(surface,
                               {0, floodFaces(surface, seeds, [](Index, Index, Index) { return true; })},
                               Face, selection.type);
    });
}

ElementSelection SelectionQueries::selectCoplanar(const ElementSelection& selection,
                                                  double maxDegrees) const {
    const float maxSquaredChord = toCreaseSquaredChord(maxDegrees);
    return mapMeshes(selection, selection.type, [&](const Surface& surface, const MeshElements& elements) {
        const Topology& topology = *surface.topology;
        const auto canEnter = [&](Index seed, Index corner, Index neighborCorner) {
            const ElementId edge = getElementId(topology, Edge, corner);
            const FaceNormal face = surface.getCornerFaceNormal(neighborCorner);
            return (edge ==
                        getElementId(topology, Edge, topology.getCornerAdjacency(neighborCorner).previous) ||
                    edge == getElementId(topology, Edge, neighborCorner)) &&
                   (face.isDegenerate() ||
                    computeSquaredLength(face.unitNormal - surface.faceNormals[seed].unitNormal) <=
                        maxSquaredChord);
        };
        return convertElements(
            surface,
            {0, floodFaces(surface, findOperandElements(surface, elements, selection.type, Face), canEnter)},
            Face, selection.type);
    });
}

ElementSelection SelectionQueries::selectSameMaterial(const ElementSelection& selection) const {
    std::set<Index> materials;
    for (const auto& [mesh, elements] : selection.meshes) {
        const Surface surface = context_.cache.getSurface(mesh, scene_.meshes[mesh], context_.task);
        for (const ElementId face : findOperandElements(surface, elements, selection.type, Face))
            materials.insert(surface.mesh.findSubmesh(static_cast<Index>(face)).material);
    }
    return selectIf(selection.type, [&](const Surface& surface, Index c) {
        return materials.contains(surface.mesh.findSubmesh(surface.topology->getCornerFace(c)).material);
    });
}

ElementSelection SelectionQueries::selectEdgeLoops(const ElementSelection& selection) const {
    return mapMeshes(
        convertType(selection, Edge), Edge,
        [](const Surface& surface, const MeshElements& edges) { return findEdgeLoops(surface, edges.ids); });
}

ElementSelection SelectionQueries::selectOutline(const ElementSelection& selection) const {
    return mapMeshes(
        convertType(selection, Face), Edge, [](const Surface& surface, const MeshElements& faces) {
            return collectPerElement(
                surface, Edge, convertElements(surface, faces, Face, Edge),
                [&](ElementId edge, std::span<const Index> corners, std::vector<ElementId>& out) {
                    if (std::ranges::count_if(corners, [&](Index c) {
                            return faces.contains(surface.topology->getCornerFace(c));
                        }) == 1)
                        out.push_back(edge);
                });
        });
}

}  // namespace normalscope
