#include "core/geometry/merge.h"

#include "core/base/parallel.h"

namespace normalscope {
namespace {

template <class T, class AttributeGetter>
IndexedAttribute<T> mergeAttribute(const SharedVector<Mesh>& meshes, AttributeGetter getAttribute) {
    Array<T> values;
    Array<Index> indices;
    for (const Mesh& mesh : meshes) {
        const IndexedAttribute<T> attribute = getAttribute(mesh);
        for (Index c = 0; c < mesh.getCornerCount(); ++c) {
            indices.push_back(attribute.hasValue(c) ? static_cast<Index>(values.size()) + attribute.indices[c]
                                                    : kInvalidIndex);
        }
        values.append_range(attribute.values);
    }
    return {std::move(values), std::move(indices)};
}

}  // namespace

Mesh mergeMeshes(const SharedVector<Mesh>& meshes) {
    if (meshes.size() == 1) return meshes[0];
    Mesh mergedMesh;
    if (!meshes.empty()) mergedMesh.origin = meshes[0].origin;
    const IndexedAttribute<vec3> positions = mergeAttribute<vec3>(meshes, [&](const Mesh& mesh) {
        return mesh.makePerVertexAttribute<vec3>(generateArray(mesh.getVertexCount(), [&](Index v) {
            return vec3(dvec3(mesh.positions[v]) + (mesh.origin - mergedMesh.origin));
        }));
    });
    mergedMesh.positions = positions.values;
    mergedMesh.cornerVertices = positions.indices;
    Array<Index> faceOffsets{0};
    for (const Mesh& mesh : meshes) {
        for (Index face = 0; face < mesh.getFaceCount(); ++face) {
            faceOffsets.push_back(faceOffsets.back() + mesh.getFaceSize(face));
        }
    }
    if (faceOffsets.back() != 3 * (faceOffsets.size() - 1)) mergedMesh.faceOffsets = std::move(faceOffsets);
    mergedMesh.normals = mergeAttribute<vec3>(meshes, [](const Mesh& mesh) { return mesh.normals; });
    mergedMesh.colors = mergeAttribute<vec4>(meshes, [](const Mesh& mesh) { return mesh.colors; });
    const IndexedAttribute<vec2> uvs = mergeAttribute<vec2>(meshes, [](const Mesh& mesh) {
        return mesh.uvSets.empty() ? IndexedAttribute<vec2>{} : mesh.uvSets[0];
    });
    if (!uvs.empty()) mergedMesh.uvSets = {uvs};
    return mergedMesh;
}

}  // namespace normalscope
