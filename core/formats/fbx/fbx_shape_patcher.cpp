#include "core/formats/fbx/fbx_shape_patcher.h"

#include "core/base/parallel.h"
#include "core/formats/fbx/fbx_arrays.h"

namespace normalscope {

void patchFbxShapeNormals(FbxEditor& editor, const FbxShape& shape, const Mesh& mesh,
                          const Buffer<vec3>& deltas) {
    Array<dvec4> sums(mesh.getVertexCount(), dvec4(0));
    for (Index c = 0; c < mesh.getCornerCount(); ++c) {
        if (mesh.normals.hasValue(c))
            sums[mesh.cornerVertices[c]] += dvec4(deltas[mesh.normals.indices[c]], 1);
    }
    const auto vertices = readFbxArray<std::int32_t>((*shape.record)["Indexes"]);
    const Buffer<dvec3> stored = readFbxVectors<dvec3>((*shape.record)["Normals"]);
    const Array<dvec3> means = generateArray(vertices.size(), [&](Index i) {
        const dvec4 sum = static_cast<Index>(vertices[i]) < sums.size() ? sums[vertices[i]] : dvec4(0);
        const double divisor =
            sum.w *
            (shape.vertexPercentages.size() == vertices.size() ? shape.vertexPercentages[i] / 100 : 1);
        const dvec3 storedDelta = i < stored.size() ? stored[i] : dvec3(0);
        const vec3 mean = divisor == 0 ? storedDelta : dvec3(sum) / divisor;
        return mean == vec3(storedDelta) ? storedDelta : dvec3(mean);
    });
    if (!std::ranges::equal(stored, means))
        editor.setChildArray(*shape.record, "Normals", flattenVectors(means));
}

}  // namespace normalscope
