#pragma once

#include "core/base/parallel.h"
#include "core/scene/mesh.h"

namespace normalscope {

/// A type-erased attribute for `splitVertices`. Values are compared bytewise.
struct SplitKey {
    template <class T>
    SplitKey(const IndexedAttribute<T>& attribute)
        : values(asBytes(attribute.values)), elementSize(sizeof(T)), indices(attribute.indices) {}
    /// For `values` addressed by another attribute's `indices`, such as morph target normals.
    template <class T>
    SplitKey(const Buffer<T>& values, const Buffer<Index>& indices)
        : SplitKey(IndexedAttribute<T>{values, indices}) {}

    Bytes values;
    std::size_t elementSize;
    Buffer<Index> indices;
};

/// The vertices required to store one value of each attribute per vertex, as on a GPU. Original vertices
/// keep their indices, and duplicates are appended.
struct VertexSplit {
    std::size_t originalVertexCount = 0;
    Buffer<Index> duplicatedVertices;  ///< Original vertex index of each duplicate
    Buffer<Index> cornerVertices;      ///< Shared with the mesh if there are no duplicates
    /// One corner per vertex, or `kInvalidIndex`. Empty if all attributes were already per-vertex.
    Buffer<Index> vertexCorners;
    Buffer<Index> originalCornerVertices;

    [[nodiscard]] std::size_t size() const { return originalVertexCount + duplicatedVertices.size(); }
    [[nodiscard]] Index getOriginalVertex(std::size_t vertex) const {
        return vertex < originalVertexCount ? static_cast<Index>(vertex)
                                            : duplicatedVertices[vertex - originalVertexCount];
    }

    /// Returns `vertexValues` with the values of the duplicated vertices appended.
    template <class T>
    [[nodiscard]] Buffer<T> appendDuplicates(const Buffer<T>& vertexValues) const {
        if (duplicatedVertices.empty() || vertexValues.empty()) return vertexValues;
        return generateArray(size(), [&](Index v) { return vertexValues[getOriginalVertex(v)]; });
    }

    /// Returns the value of `attribute` at each vertex, or `fallback` where no corner provides one.
    template <class T>
    [[nodiscard]] Buffer<T> toPerVertex(const IndexedAttribute<T>& attribute, T fallback = T(0)) const {
        if (attribute.empty()) return {};
        if (attribute.indices.sharesStorage(originalCornerVertices) &&
            attribute.values.size() == originalVertexCount) {
            return appendDuplicates(attribute.values);
        }
        return generateArray(size(), [&](Index v) {
            return vertexCorners[v] == kInvalidIndex ? fallback : attribute.at(vertexCorners[v], fallback);
        });
    }

    /// Like `toPerVertex`, but a vertex without a corner normal keeps its value from `storedNormals`.
    [[nodiscard]] Buffer<vec3> toPerVertexNormals(const IndexedAttribute<vec3>& normals,
                                                  const IndexedAttribute<vec3>& storedNormals = {}) const;
};

/// Duplicates each vertex whose corners differ in any of `keys`.
[[nodiscard]] VertexSplit splitVertices(const Mesh& mesh, std::vector<SplitKey> keys);

/// Returns the keys for normals and tangents, including those of morph targets.
[[nodiscard]] std::vector<SplitKey> getNormalSplitKeys(const Mesh& mesh);

/// Returns the keys for all attributes.
[[nodiscard]] std::vector<SplitKey> getAllSplitKeys(const Mesh& mesh);

}  // namespace normalscope
