#include "core/normals/hard_edges.h"

#include "core/base/disjoint_sets.h"
#include "core/base/parallel.h"
#include "core/normals/fans.h"

namespace normalscope {

EdgeMask findSplitEdges(const Surface& surface, const EdgeAdjacency& edges,
                        const IndexedAttribute<vec3>& normals) {
    const auto isSplit = [&](const std::pair<Index, Index>& corners) {
        const vec3 a = normals.at(corners.first);
        const vec3 b = normals.at(corners.second);
        return a != b && computeSquaredLength(normalizeOrDefault(a, {}) - normalizeOrDefault(b, {})) >
                             kEqualNormalSquaredChord;
    };
    return generateArray(surface.mesh.getCornerCount(), [&](Index c) -> std::uint8_t {
        return edges.isPaired(c) &&
               std::ranges::any_of(surface.topology->getEndpointCornerPairs(c, edges.oppositeCorners[c]),
                                   isSplit);
    });
}

Array<Index> assignSmoothingGroups(const Surface& surface, const EdgeAdjacency& edges, const EdgeMask& isHard,
                                   Array<Index> masks) {
    const Mesh& mesh = surface.mesh;
    const Topology& topology = *surface.topology;
    const auto forEachEdge = [&](bool hardness, auto visit) {
        for (Index c = 0; c < mesh.getCornerCount(); ++c) {
            if (edges.isPaired(c) && (isHard[c] != 0) == hardness)
                visit(topology.getCornerFace(c), topology.getCornerFace(edges.oppositeCorners[c]));
        }
    };
    const auto findFreeBit = [](Index usedBits) { return ~usedBits & (usedBits + 1); };

    DisjointSets regions(mesh.getFaceCount());
    forEachEdge(false, [&](Index a, Index b) { regions.mergeSets(a, b); });
    std::vector<bool> isStale(mesh.getFaceCount());
    for (const bool hardness : {false, true}) {
        forEachEdge(hardness, [&](Index a, Index b) {
            if (((masks[a] & masks[b]) == 0) != hardness) isStale[regions.findRoot(a)] = true;
        });
    }
    Array<Index> faceRegions(mesh.getFaceCount(), kInvalidIndex);
    Array<Index> pointBits(topology.getPointCount(), 0);
    for (Index c = 0; c < mesh.getCornerCount(); ++c) {
        const Index face = topology.getCornerFace(c);
        if (isStale[regions.findRoot(face)])
            std::tie(faceRegions[face], masks[face]) = std::pair(regions.findRoot(face), 0U);
        pointBits[topology.getCornerPoint(c)] |= masks[face];
    }
    // One bit cannot serve a region that contains a hard edge, so the faces at such an edge are left out.
    forEachEdge(true, [&](Index a, Index b) {
        if (regions.findRoot(a) == regions.findRoot(b)) faceRegions[a] = kInvalidIndex;
    });

    // Regions that share a point get different bits, because 3ds Max also smooths across a single vertex.

    const CsrArray regionFaces = groupByKey(faceRegions, faceRegions.size());
    for (std::size_t region = 0; region < regionFaces.size(); ++region) {
        const auto forEachPoint = [&](auto visit) {
            for (const Index face : regionFaces[region]) {
                for (Index c = mesh.getFirstCorner(face); c < mesh.getFirstCorner(face + 1); ++c)
                    visit(pointBits[topology.getCornerPoint(c)]);
            }
        };
        Index usedBits = 0;
        forEachPoint([&](Index bits) { usedBits |= bits; });
        forEachPoint([&](Index& bits) { bits |= findFreeBit(usedBits); });
        for (const Index face : regionFaces[region]) masks[face] = findFreeBit(usedBits);
    }

    // Each remaining smooth edge takes a bit that no face across a hard edge has.
    forEachEdge(false, [&](Index a, Index b) {
        if ((masks[a] & masks[b]) != 0) return;
        Index usedBits = 0;
        for (const Index face : {a, b}) {
            for (Index c = mesh.getFirstCorner(face); c < mesh.getFirstCorner(face + 1); ++c) {
                if (edges.isPaired(c) && isHard[c] != 0)
                    usedBits |= masks[topology.getCornerFace(edges.oppositeCorners[c])];
            }
        }
        for (const Index face : {a, b}) masks[face] |= findFreeBit(usedBits);
    });
    return masks;
}

}  // namespace normalscope
