#include "ui/render/triangle_partition.h"

#include "core/base/parallel.h"

namespace normalscope {
namespace {

FaceMask markTriangles(const Mesh& mesh, const FaceMask& markedFaces) {
    if (mesh.isTriangleMesh()) return markedFaces;
    Array<std::uint8_t> flags(mesh.getTriangleCount());
    forEachIndex(mesh.getFaceCount(), [&](Index face) {
        std::fill_n(flags.data() + mesh.getFirstTriangle(face), mesh.getFaceSize(face) - 2,
                    markedFaces[face]);
    });
    return flags;
}

/// An LOD triangle has no source face, so it is marked if one of its vertices belongs to a marked face.
FaceMask markLodTriangles(const Mesh& mesh, const Buffer<Index>& lodIndices, const FaceMask& markedFaces) {
    Array<std::uint8_t> vertexFlags(mesh.getVertexCount(), 0);
    for (Index face = 0; face < markedFaces.size(); ++face) {
        if (markedFaces[face] == 0) continue;
        for (Index c = mesh.getFirstCorner(face); c < mesh.getFirstCorner(face + 1); ++c)
            vertexFlags[mesh.cornerVertices[c]] = 1;
    }
    return generateArray(lodIndices.size() / 3, [&](Index triangle) {
        const Index* vertices = &lodIndices[3 * std::size_t{triangle}];
        return static_cast<std::uint8_t>(vertexFlags[vertices[0]] | vertexFlags[vertices[1]] |
                                         vertexFlags[vertices[2]]);
    });
}

Buffer<Index> selectTriangles(const Buffer<Index>& indices, const FaceMask& flags,
                              std::uint8_t selectedFlag) {
    return collectValues<Index>(flags.size(), [&](Index triangle, std::vector<Index>& out) {
        if (flags[triangle] == selectedFlag)
            out.append_range(std::span(&indices[3 * std::size_t{triangle}], 3));
    });
}

}  // namespace

std::vector<TrianglePartition> TrianglePartitionCache::getPartitions(const DrawMesh& drawMesh, bool usesLod,
                                                                     const FaceMask& markedFaces) {
    const Mesh& mesh = drawMesh.mesh;
    const Buffer<Index>& indices =
        usesLod ? drawMesh.lodMesh->triangleIndices : drawMesh.arrays.triangleIndices;
    std::vector<TrianglePartition> partitions;
    for (std::size_t s = 0, begin = 0; s < mesh.submeshes.size(); ++s) {
        const std::size_t end = usesLod ? drawMesh.lodMesh->submeshEndOffsets[s]
                                        : 3 * std::size_t{mesh.getFirstTriangle(mesh.getSubmeshEnd(s))};
        partitions.push_back({indices.getSlice(begin, end - begin)});
        begin = end;
    }
    if (markedFaces.empty()) return partitions;

    Entry& entry = entries_[{indices.data(), markedFaces.data()}];
    if (entry.partitions.empty()) {
        const FaceMask markedTriangles =
            usesLod ? markLodTriangles(mesh, indices, markedFaces) : markTriangles(mesh, markedFaces);
        for (std::size_t firstTriangle = 0; TrianglePartition& partition : partitions) {
            const Buffer<Index> submeshIndices = partition.unmarkedIndices;
            const FaceMask flags = markedTriangles.getSlice(firstTriangle, submeshIndices.size() / 3);
            partition = {selectTriangles(submeshIndices, flags, 0),
                         selectTriangles(submeshIndices, flags, 1)};
            firstTriangle += flags.size();
        }
        entry = {indices, markedFaces, std::move(partitions)};
    }
    entry.age = 0;
    return entry.partitions;
}

void TrianglePartitionCache::evictUnusedEntries() {
    // The panes of a split view, and draft and full-quality frames, alternate.
    constexpr int kMaxAge = 16;
    for (auto& [key, entry] : entries_) ++entry.age;
    std::erase_if(entries_, [](const auto& keyAndEntry) { return keyAndEntry.second.age > kMaxAge; });
}

}  // namespace normalscope
