#include "core/edit/transform_normals.h"

#include "core/base/parallel.h"
#include "core/normals/mesh_tangents.h"

namespace normalscope {

Mesh transformNormals(const Scene& scene, Mesh mesh, const mat3& matrix, Task& task) {
    const auto transformValues = [&](Buffer<vec3>& values) {
        values = generateArray(values.size(), [&](Index i) { return matrix * values[i]; });
    };
    transformValues(mesh.normals.values);
    for (MorphTarget& morphTarget : mesh.morphTargets) transformValues(morphTarget.normals);
    return mesh.tangents.empty() ? mesh : recomputeTangents(scene, Surface(mesh, task));
}

}  // namespace normalscope
