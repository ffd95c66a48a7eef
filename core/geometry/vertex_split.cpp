#include "core/geometry/vertex_split.h"

#include "core/base/csr_array.h"
#include "core/geometry/face_normals.h"

#include <cstring>

namespace normalscope {
namespace {

int compareCorners(const std::vector<SplitKey>& keys, Index a, Index b) {
    for (const SplitKey& key : keys) {
        const Index i = key.indices[a];
        const Index j = key.indices[b];
        if (i == j) continue;
        if (i == kInvalidIndex || j == kInvalidIndex) return i < j ? -1 : 1;
        const int order =
            std::memcmp(&key.values[i * key.elementSize], &key.values[j * key.elementSize], key.elementSize);
        if (order != 0) return order;
    }
    return 0;
}

Array<Index> findFirstCorners(const Mesh& mesh) {
    Array<Index> firstCorners = makeFilledArray(mesh.getVertexCount(), kInvalidIndex);
    const Index* vertices = mesh.cornerVertices.data();
    for (std::size_t c = mesh.getCornerCount(); c-- > 0;) firstCorners[vertices[c]] = static_cast<Index>(c);
    return firstCorners;
}

}  // namespace

Buffer<vec3> VertexSplit::toPerVertexNormals(const IndexedAttribute<vec3>& normals,
                                             const IndexedAttribute<vec3>& storedNormals) const {
    if (storedNormals.values.size() != originalVertexCount || vertexCorners.empty()) {
        return toPerVertex(normals, kFallbackNormal);
    }
    return generateArray(size(), [&](Index v) {
        const vec3& storedNormal = storedNormals.values[getOriginalVertex(v)];
        return vertexCorners[v] == kInvalidIndex ? storedNormal : normals.at(vertexCorners[v], storedNormal);
    });
}

VertexSplit splitVertices(const Mesh& mesh, std::vector<SplitKey> keys) {
    VertexSplit split{mesh.getVertexCount(), {}, mesh.cornerVertices, {}, mesh.cornerVertices};
    std::erase_if(keys, [&](const SplitKey& key) {
        return key.values.empty() || (key.indices.sharesStorage(mesh.cornerVertices) &&
                                      key.values.size() == key.elementSize * mesh.getVertexCount());
    });
    if (keys.empty()) return split;

    // Each vertex keeps the attributes of its first corner. Corners that differ need a duplicate vertex.
    Array<Index> vertexCorners = findFirstCorners(mesh);
    const Array<Index> conflictingCorners = findIndicesIf(mesh.getCornerCount(), [&](Index c) {
        return compareCorners(keys, c, vertexCorners[mesh.cornerVertices[c]]) != 0;
    });
    if (!conflictingCorners.empty()) {
        CsrArray cornersByVertex =
            groupByKey(gatherValues(mesh.cornerVertices, conflictingCorners), mesh.getVertexCount());
        Array<Index>& sortedCorners = cornersByVertex.items;
        forEachIndex(sortedCorners.size(),
                     [&](Index i) { sortedCorners[i] = conflictingCorners[sortedCorners[i]]; });
        forEachIndex(cornersByVertex.size(), [&](Index v) {
            std::sort(sortedCorners.data() + cornersByVertex.offsets[v],
                      sortedCorners.data() + cornersByVertex.offsets[v + 1], [&](Index a, Index b) {
                          return std::pair(compareCorners(keys, a, b), a) < std::pair(0, b);
                      });
        });
        const Array<Index> runOffsets = findIndicesIf(sortedCorners.size(), [&](Index i) {
            return i == cornersByVertex.offsets[mesh.cornerVertices[sortedCorners[i]]] ||
                   compareCorners(keys, sortedCorners[i - 1], sortedCorners[i]) != 0;
        });

        Array<Index> cornerVertices = copyToArray(mesh.cornerVertices);
        vertexCorners.resize(mesh.getVertexCount() + runOffsets.size());
        split.duplicatedVertices = generateArray(runOffsets.size(), [&](Index duplicateIndex) {
            const auto vertex = static_cast<Index>(mesh.getVertexCount() + duplicateIndex);
            const std::size_t end = duplicateIndex + 1 < runOffsets.size() ? runOffsets[duplicateIndex + 1]
                                                                           : sortedCorners.size();
            for (std::size_t i = runOffsets[duplicateIndex]; i < end; ++i)
                cornerVertices[sortedCorners[i]] = vertex;
            vertexCorners[vertex] = sortedCorners[runOffsets[duplicateIndex]];
            return mesh.cornerVertices[vertexCorners[vertex]];
        });
        split.cornerVertices = std::move(cornerVertices);
    }
    split.vertexCorners = std::move(vertexCorners);
    return split;
}

std::vector<SplitKey> getNormalSplitKeys(const Mesh& mesh) {
    std::vector<SplitKey> keys{mesh.normals, mesh.tangents};
    for (const MorphTarget& morphTarget : mesh.morphTargets) {
        keys.emplace_back(morphTarget.normals, mesh.normals.indices);
        keys.emplace_back(morphTarget.tangents, mesh.tangents.indices);
    }
    return keys;
}

std::vector<SplitKey> getAllSplitKeys(const Mesh& mesh) {
    std::vector<SplitKey> keys = getNormalSplitKeys(mesh);
    keys.emplace_back(mesh.colors);
    keys.append_range(mesh.uvSets);
    return keys;
}

}  // namespace normalscope
