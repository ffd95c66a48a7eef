#include "core/edit/neighborhood.h"

#include "core/base/parallel.h"

namespace normalscope {

Neighborhood extractNeighborhood(const Surface& surface, std::span<const Index> corners) {
    const Mesh& source = surface.mesh;
    const Topology& topology = *surface.topology;
    std::vector<bool> isVisited(topology.getPointCount());
    std::vector<bool> isIncluded(source.getFaceCount());
    for (const Index corner : corners) {
        const Index point = topology.getCornerPoint(corner);
        if (isVisited[point]) continue;
        isVisited[point] = true;
        for (const Index c : topology.getPointCorners(point)) isIncluded[topology.getCornerFace(c)] = true;
    }
    const Array<Index> faces = findIndicesIf(isIncluded.size(), [&](Index face) { return isIncluded[face]; });
    Array<Index> sourceCorners;
    Array<Index> faceOffsets{0};
    for (const Index face : faces) {
        sourceCorners.append_range(
            std::views::iota(source.getFirstCorner(face), source.getFirstCorner(face + 1)));
        faceOffsets.push_back(static_cast<Index>(sourceCorners.size()));
    }
    const auto findIndex = [](const Array<Index>& sorted, Index value) {
        return static_cast<Index>(std::ranges::lower_bound(sorted, value) - sorted.begin());
    };
    const auto gatherPerCorner = [&]<class T>(const Buffer<T>& values,
                                              const Buffer<Index>& indices) -> Buffer<T> {
        const IndexedAttribute<T> attribute{values, indices};
        return generateArray(values.empty() ? 0 : sourceCorners.size(),
                             [&](Index c) { return attribute.at(sourceCorners[c]); });
    };

    Mesh mesh;
    mesh.positions = gatherPerCorner(source.positions, source.cornerVertices);
    mesh.cornerVertices = makeIota(sourceCorners.size());
    if (!source.isTriangleMesh()) mesh.faceOffsets = std::move(faceOffsets);
    mesh.normals = source.normals;
    mesh.tangents = source.tangents;
    mesh.uvSets = source.uvSets;
    mesh.forEachAttribute([&](auto& attribute) {
        if (attribute.empty()) return;
        attribute = {gatherPerCorner(attribute.values, attribute.indices),
                     generateArray(sourceCorners.size(), [&](Index c) {
                         return attribute.hasValue(sourceCorners[c]) ? c : kInvalidIndex;
                     })};
    });
    for (const MorphTarget& target : source.morphTargets) {
        mesh.morphTargets.push_back({{},
                                     gatherPerCorner(target.positions, source.cornerVertices),
                                     gatherPerCorner(target.normals, source.normals.indices),
                                     gatherPerCorner(target.tangents, source.tangents.indices)});
    }
    if (!source.reversedFaces.empty()) mesh.reversedFaces = gatherValues(source.reversedFaces, faces);
    mesh.submeshes = source.submeshes;
    for (Submesh& submesh : mesh.submeshes) submesh.firstFace = findIndex(faces, submesh.firstFace);
    return {std::move(mesh),
            generateArray(corners.size(), [&](Index i) { return findIndex(sourceCorners, corners[i]); })};
}

}  // namespace normalscope
