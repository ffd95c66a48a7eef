#pragma once

#include "core/scene/reverse.h"
#include "ui/render/draw_mesh.h"

#include <map>

namespace normalscope {

/// The vertex indices of one submesh's triangles, separated by their flag in `FaceMarks`.
struct TrianglePartition {
    Buffer<Index> unmarkedIndices;
    Buffer<Index> markedIndices{};
};

/// Partitions meshes into submeshes and by their marks, and retains the results while the inputs are in use.
class TrianglePartitionCache {
public:
    /// Returns one partition per submesh, of the LOD mesh if `usesLod` is true. `markedFaces` may be empty.
    [[nodiscard]] std::vector<TrianglePartition> getPartitions(const DrawMesh& drawMesh, bool usesLod,
                                                               const FaceMask& markedFaces);
    /// Evicts the entries that have not been used for several calls of this function.
    void evictUnusedEntries();

private:
    struct Entry {
        Buffer<Index> indices;  ///< Retained, like `markedFaces`, so that the key's addresses are not reused
        FaceMask markedFaces;
        std::vector<TrianglePartition> partitions;
        int age = 0;
    };

    std::map<std::pair<const Index*, const std::uint8_t*>, Entry> entries_;
};

}  // namespace normalscope
