#include "core/edit/edge_loop.h"

#include "core/normals/average.h"

#include <set>

namespace normalscope {

namespace {

/// An edge around a point.
struct IncidentEdge {
    Index endPoint;
    dvec3 direction;
    std::vector<Index> faces;
    bool isCrease = false;  ///< Sharp, open or non-manifold
};

std::vector<IncidentEdge> findIncidentEdges(const Surface& surface, Index point) {
    constexpr double kMinCreaseDegrees = 25;
    const Topology& topology = *surface.topology;
    std::map<Index, IncidentEdge> edges;
    for (const Index corner : topology.getPointCorners(point)) {
        const auto [face, next, previous] = topology.getCornerAdjacency(corner);
        for (const Index c : {next, previous}) {
            const Index endPoint = topology.getCornerPoint(c);
            const dvec3 direction =
                surface.mesh.getCornerPosition(c) - surface.mesh.getCornerPosition(corner);
            if (endPoint != point)
                edges.try_emplace(endPoint, endPoint, direction).first->second.faces.push_back(face);
        }
    }
    for (IncidentEdge& edge : edges | std::views::values) {
        edge.isCrease =
            edge.faces.size() != 2 ||
            computeAngleDegrees(surface.faceNormals[edge.faces[0]].unitNormal,
                                surface.faceNormals[edge.faces[1]].unitNormal) > kMinCreaseDegrees;
    }
    return edges | std::views::values | std::ranges::to<std::vector>();
}

/// Returns the point that follows the edge from `previousPoint` to `point`, or `kInvalidIndex`.
Index findNextLoopPoint(const Surface& surface, Index previousPoint, Index point) {
    constexpr double kMaxTurnDegrees = 35;
    std::vector<IncidentEdge> edges = findIncidentEdges(surface, point);
    const auto incomingEdge = std::ranges::find(edges, previousPoint, &IncidentEdge::endPoint);
    if (incomingEdge == edges.end()) return kInvalidIndex;
    const IncidentEdge incoming = std::move(*incomingEdge);
    edges.erase(incomingEdge);
    if (incoming.isCrease && std::ranges::count_if(edges, &IncidentEdge::isCrease) == 1)
        return std::ranges::find_if(edges, &IncidentEdge::isCrease)->endPoint;

    const std::span<const Index> corners = surface.topology->getPointCorners(point);
    const bool isQuadRing = corners.size() == 4 && edges.size() == 3 && !surface.mesh.isTriangleMesh();
    std::erase_if(edges, [&](const IncidentEdge& edge) {
        return std::ranges::find_first_of(edge.faces, incoming.faces) != edge.faces.end();
    });
    if (edges.empty()) return kInvalidIndex;
    if (isQuadRing) return edges[0].endPoint;

    // The turn is measured in the tangent plane, so that a loop follows a curved surface.
    const dvec3 normal = averageCorners(surface, corners, Weighting::Angle);
    const auto computeTurn = [&](const IncidentEdge& edge) {
        return computeAngleDegrees(glm::cross(normal, -incoming.direction),
                                   glm::cross(normal, edge.direction));
    };
    const IncidentEdge& straightest = *std::ranges::min_element(edges, {}, computeTurn);
    return computeTurn(straightest) <= kMaxTurnDegrees ? straightest.endPoint : kInvalidIndex;
}

}  // namespace

Array<ElementId> findEdgeLoops(const Surface& surface, std::span<const ElementId> edges) {
    const Topology& topology = *surface.topology;
    std::set<ElementId> loopEdges(std::from_range, edges);
    for (const ElementId edge : edges) {
        const auto [a, b] = getEdgeVertices(edge);
        for (const auto& [from, to] : {std::pair(a, b), {b, a}}) {
            for (Index previous = topology.getVertexPoint(from), point = topology.getVertexPoint(to);;) {
                previous = std::exchange(point, findNextLoopPoint(surface, previous, point));
                if (point == kInvalidIndex || !loopEdges
                                                   .insert(makeEdgeId(topology.getPointVertex(previous),
                                                                      topology.getPointVertex(point)))
                                                   .second)
                    break;
            }
        }
    }
    return {loopEdges.begin(), loopEdges.end()};
}

}  // namespace normalscope
