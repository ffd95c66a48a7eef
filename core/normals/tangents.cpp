#include "core/normals/tangents.h"

#include "core/base/disjoint_sets.h"
#include "core/base/parallel.h"
#include "core/normals/weights.h"

namespace normalscope {
namespace {

/// One corner's contribution to the averaged tangent of its group.
struct CornerTangent {
    Index corner;
    vec3 normal;
    vec2 uv;
    int handedness;  ///< +1 or -1; 0 if the UV area is zero, in which case the corner may join any group
    dvec3 tangent;   ///< In the tangent plane; its length is the corner angle projected onto that plane

    [[nodiscard]] vec4 getNormalizedTangent() const {
        return {normalizeOrDefault(tangent, computePerpendicular(normal)), handedness};
    }
    [[nodiscard]] auto getVertexKey() const { return std::tuple(normal.x, normal.y, normal.z, uv.x, uv.y); }
};

CornerTangent computeCornerTangent(const Surface& surface, const IndexedAttribute<vec2>& uvs, Index c) {
    const Mesh& mesh = surface.mesh;
    const CornerAdjacency corner = surface.topology->getCornerAdjacency(c);
    const vec2 uv = uvs.at(c);
    CornerTangent cornerTangent{c, normalizeOrDefault(mesh.normals.at(c), kFallbackNormal),
                                isFinite(dvec3(uv, 0)) ? uv : vec2(0), 0, dvec3(0)};

    const dvec3 nextEdge = dvec3(mesh.getCornerPosition(corner.next)) - dvec3(mesh.getCornerPosition(c));
    const dvec3 previousEdge =
        dvec3(mesh.getCornerPosition(corner.previous)) - dvec3(mesh.getCornerPosition(c));
    const dvec2 nextUvEdge = dvec2(uvs.at(corner.next)) - dvec2(uv);
    const dvec2 previousUvEdge = dvec2(uvs.at(corner.previous)) - dvec2(uv);
    const double uvArea = nextUvEdge.x * previousUvEdge.y - nextUvEdge.y * previousUvEdge.x;
    if (!std::isnormal(uvArea) || computeSquaredLength(nextEdge) == 0 ||
        computeSquaredLength(previousEdge) == 0)
        return cornerTangent;

    const dvec3 n = cornerTangent.normal;
    const auto projectToTangentPlane = [&](const dvec3& v) { return v - n * glm::dot(n, v); };
    cornerTangent.handedness = uvArea > 0 ? 1 : -1;
    const dvec3 uDirection = normalizeOrDefault(
        projectToTangentPlane((nextEdge * previousUvEdge.y - previousEdge * nextUvEdge.y) / uvArea), vec3(0));
    const double sine = std::abs(glm::dot(n, glm::cross(nextEdge, previousEdge)));
    const double cosine = glm::dot(projectToTangentPlane(nextEdge), previousEdge);
    if (sine != 0 || cosine != 0) cornerTangent.tangent = uDirection * computeAngle(sine, cosine);
    return cornerTangent;
}

/// Averages the tangents of corners with equal position, normal and UV whose faces share an edge and have
/// the same handedness.
void averageVertexTangents(const Surface& surface, std::span<CornerTangent> cornerTangents, vec4* tangents) {
    const Topology& topology = *surface.topology;
    const auto firstWithHandedness = std::ranges::find_if(cornerTangents, &CornerTangent::handedness);
    std::vector<std::tuple<Index, int, Index>> edges;
    for (Index i = 0; i < cornerTangents.size(); ++i) {
        CornerTangent& cornerTangent = cornerTangents[i];
        if (cornerTangent.handedness == 0) {
            cornerTangent.handedness =
                firstWithHandedness == cornerTangents.end() ? 1 : firstWithHandedness->handedness;
        }
        const CornerAdjacency corner = topology.getCornerAdjacency(cornerTangent.corner);
        for (const Index adjacentCorner : {corner.next, corner.previous}) {
            edges.emplace_back(topology.getCornerPoint(adjacentCorner), cornerTangent.handedness, i);
        }
    }
    std::ranges::sort(edges);
    DisjointSets groups(cornerTangents.size());
    for (std::size_t e = 1; e < edges.size(); ++e) {
        const auto [point, handedness, i] = edges[e];
        const auto [otherPoint, otherHandedness, j] = edges[e - 1];
        if (point == otherPoint && handedness == otherHandedness) groups.mergeSets(i, j);
    }
    for (Index i = 0; i < cornerTangents.size(); ++i) {
        if (groups.findRoot(i) != i) cornerTangents[groups.findRoot(i)].tangent += cornerTangents[i].tangent;
    }
    for (Index i = 0; i < cornerTangents.size(); ++i)
        tangents[cornerTangents[i].corner] = cornerTangents[groups.findRoot(i)].getNormalizedTangent();
}

/// Fast path for a one-ring without a seam, which forms a single group. Returns false if there is a seam.
bool averageSeamlessRing(std::span<const CornerTangent> cornerTangents, vec4* tangents) {
    CornerTangent group = cornerTangents[0];
    for (const CornerTangent& cornerTangent : cornerTangents.subspan(1)) {
        if (cornerTangent.handedness == 0 || cornerTangent.handedness != group.handedness ||
            cornerTangent.getVertexKey() != group.getVertexKey())
            return false;
        group.tangent += cornerTangent.tangent;
    }
    const vec4 tangent = group.getNormalizedTangent();
    for (const CornerTangent& cornerTangent : cornerTangents) tangents[cornerTangent.corner] = tangent;
    return true;
}

}  // namespace

IndexedAttribute<vec4> computeTangents(const Surface& surface, const IndexedAttribute<vec2>& uvs) {
    Array<vec4> tangents(surface.mesh.getCornerCount());
    forEachBlock(surface.topology->getPointCount(), [&](std::size_t begin, std::size_t end) {
        std::vector<CornerTangent> cornerTangents;
        for (auto point = static_cast<Index>(begin); point < end; ++point) {
            cornerTangents.clear();
            for (const Index c : surface.topology->getPointCorners(point)) {
                cornerTangents.push_back(computeCornerTangent(surface, uvs, c));
            }
            if (surface.topology->hasClosedRing(point) &&
                averageSeamlessRing(cornerTangents, tangents.data()))
                continue;
            std::ranges::sort(cornerTangents, {}, [](const CornerTangent& cornerTangent) {
                return std::pair(cornerTangent.getVertexKey(), cornerTangent.corner);
            });
            for (auto first = cornerTangents.begin(); first != cornerTangents.end();) {
                const auto last = std::find_if(first, cornerTangents.end(), [&](const CornerTangent& s) {
                    return s.getVertexKey() != first->getVertexKey();
                });
                averageVertexTangents(surface, {first, last}, tangents.data());
                first = last;
            }
        }
    });
    return {std::move(tangents), makeIota(surface.mesh.getCornerCount())};
}

}  // namespace normalscope
