#include "core/geometry/shells.h"

#include "core/base/disjoint_sets.h"
#include "core/base/parallel.h"

namespace normalscope {
namespace {

struct ShellMoments {
    double area = 0;
    double oppositeWindingArea = 0;
    double flux = 0;
    dvec3 vectorArea{0};
    dvec3 weightedCentroidSum{0};
    Bounds bounds;
    std::vector<Index> boundaryCorners;

    ShellMoments& operator+=(const ShellMoments& other) {
        area += other.area;
        oppositeWindingArea += other.oppositeWindingArea;
        flux += other.flux;
        vectorArea += other.vectorArea;
        weightedCentroidSum += other.weightedCentroidSum;
        bounds += other.bounds;
        boundaryCorners.append_range(other.boundaryCorners);
        return *this;
    }
};

/// Returns the total area of triangle fans from each boundary loop's centroid. A non-manifold edge that the
/// shell traverses in both directions is not a boundary.
double computeCapArea(const Surface& surface, const Shells& shells,
                      const std::vector<Index>& boundaryCorners) {
    const Topology& topology = *surface.topology;
    struct BoundaryEdge {
        int direction = 0;
        dvec3 from{}, to{};
    };
    std::map<std::pair<Index, Index>, BoundaryEdge> boundaryEdges;
    std::map<Index, Index> localIndices;
    for (const Index c : boundaryCorners) {
        const Index next = topology.getCornerAdjacency(c).next;
        const Index a = topology.getCornerPoint(c);
        const Index b = topology.getCornerPoint(next);
        BoundaryEdge& edge = boundaryEdges[std::minmax(a, b)];
        edge = {edge.direction +
                    ((a < b) == (shells.hasOppositeWinding[topology.getCornerFace(c)] == 0) ? 1 : -1),
                surface.mesh.getCornerPosition(c), surface.mesh.getCornerPosition(next)};
        for (const Index point : {a, b})
            localIndices.try_emplace(point, static_cast<Index>(localIndices.size()));
    }
    std::erase_if(boundaryEdges, [](const auto& entry) { return entry.second.direction == 0; });

    DisjointSets loops(localIndices.size());
    for (const auto& [endpoints, edge] : boundaryEdges)
        loops.mergeSets(localIndices[endpoints.first], localIndices[endpoints.second]);
    std::vector<dvec4> centroidSums(localIndices.size(), dvec4(0));
    for (const auto& [endpoints, edge] : boundaryEdges) {
        centroidSums[loops.findRoot(localIndices[endpoints.first])] += dvec4(edge.from + edge.to, 2);
    }
    double area = 0;
    for (const auto& [endpoints, edge] : boundaryEdges) {
        const dvec4& sum = centroidSums[loops.findRoot(localIndices[endpoints.first])];
        area += glm::length(glm::cross(edge.from - dvec3(sum) / sum.w, edge.to - dvec3(sum) / sum.w)) / 2;
    }
    return area;
}

}  // namespace

Shells::Shells(const Surface& surface, const EdgeAdjacency& edges) {
    const Mesh& mesh = surface.mesh;
    const Topology& topology = *surface.topology;
    // Element 2f represents face f with its current winding, and 2f + 1 with its winding reversed.
    DisjointSets windingSets(2 * mesh.getFaceCount());
    for (Index c = 0; c < mesh.getCornerCount(); ++c) {
        const Index other = edges.oppositeCorners[c];
        if (other >= c) continue;
        const Index flipBit = topology.getCornerPoint(c) == topology.getCornerPoint(other) ? 1 : 0;
        const Index a = 2 * topology.getCornerFace(c);
        const Index b = 2 * topology.getCornerFace(other) + flipBit;
        if (windingSets.mergeSets(a, b)) windingSets.mergeSets(a + 1, b ^ 1);
    }

    faceShells.resize(mesh.getFaceCount());
    hasOppositeWinding.resize(mesh.getFaceCount());
    for (Index face = 0; face < mesh.getFaceCount(); ++face) {
        const Index root = windingSets.findRoot(2 * face);
        hasOppositeWinding[face] = root % 2;
        if (edges.faceRoles[face] != EdgeAdjacency::FaceRole::Unique) {
            faceShells[face] = kInvalidIndex;
        } else if (root / 2 == face) {
            faceShells[face] = static_cast<Index>(isOrientable.size());
            isOrientable.push_back(windingSets.findRoot(2 * face + 1) != root);
        } else {
            faceShells[face] = faceShells[root / 2];
        }
    }
    faces = groupByKey(faceShells, size());
}

ShellMetrics computeShellMetrics(const Surface& surface, const EdgeAdjacency& edges, const Shells& shells,
                                 Index shell) {
    const Mesh& mesh = surface.mesh;
    const std::span<const Index> faces = shells.faces[shell];
    const dvec3 referencePoint = mesh.getCornerPosition(mesh.getFirstCorner(faces[0]));
    const auto sum = reduceParallel<ShellMoments>(faces.size(), [&](ShellMoments& total, Index i) {
        const Index face = faces[i];
        const double area = surface.faceNormals[face].area;
        const dvec3 vectorArea = dvec3(surface.faceNormals[face].unitNormal) *
                                 (shells.hasOppositeWinding[face] != 0 ? -area : area);
        const dvec3 centroid = computeFaceCenter(mesh, face) - referencePoint;
        total.area += area;
        total.oppositeWindingArea += shells.hasOppositeWinding[face] != 0 ? area : 0;
        total.flux += glm::dot(centroid, vectorArea);
        total.vectorArea += vectorArea;
        total.weightedCentroidSum += centroid * area;
        for (Index c = mesh.getFirstCorner(face), end = mesh.getFirstCorner(face + 1); c < end; ++c) {
            total.bounds.addPoint(mesh.getCornerPosition(c));
            if (edges.isBoundary(c)) total.boundaryCorners.push_back(c);
        }
    });
    if (sum.area == 0) return {};
    const double flatness = glm::length(sum.vectorArea) / sum.area;
    // The cap area is at least the vector area's magnitude, so that bound suffices for a mostly flat shell.
    constexpr double kOpenFlatnessThreshold = 0.25;
    return {sum.area,
            sum.oppositeWindingArea,
            (sum.flux - glm::dot(sum.weightedCentroidSum / sum.area, sum.vectorArea)) / 3,
            flatness > kOpenFlatnessThreshold ? flatness * sum.area
                                              : computeCapArea(surface, shells, sum.boundaryCorners),
            flatness,
            sum.bounds};
}

}  // namespace normalscope
