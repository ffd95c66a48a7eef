#include "core/diagnose/reference_normals.h"

#include "core/base/parallel.h"
#include "core/diagnose/match_corners.h"
#include "core/edit/transfer.h"
#include "core/geometry/merge.h"
#include "core/normals/recompute.h"
#include "core/scene/reverse.h"

namespace normalscope {

Scene adoptReferenceNormals(const Scene& scene, const Scene& otherVersion, Task& task) {
    Scene result = fillAllMissingNormals(scene, task);
    const Mesh source = mergeMeshes(bakeScene(fillAllMissingNormals(otherVersion, task)).meshes);
    const Mesh target = mergeMeshes(bakeScene(result).meshes);
    const Array<Index> matches = matchCorners(source, target, task).corners;
    SurfaceCache cache;
    const Scene closest =
        std::ranges::contains(matches, kInvalidIndex)
            ? transferNormals(result, selectWholeMeshes(result, {}),
                              *makeSurfaceField(otherVersion, {}, dmat4(1), task), {}, {cache, task})
                  .scene
            : result;

    // A mesh with several instances is compared at its first.
    std::vector<bool> isAdopted(scene.meshes.size());
    std::size_t cornerOffset = 0;
    for (const MeshInstance& instance : evaluateInstances(scene)) {
        Mesh& mesh = result.meshes.edit(instance.mesh);
        const auto firstCorner =
            static_cast<Index>(std::exchange(cornerOffset, cornerOffset + mesh.getCornerCount()));
        if (isAdopted[instance.mesh] || mesh.getFaceCount() == 0) continue;
        isAdopted[instance.mesh] = true;
        const bool isMirrored = hasNegativeDeterminant(instance.matrix);
        Array<vec3> normals = generateArray(mesh.getCornerCount(), [&](Index c) {
            const Index corner =
                firstCorner + (isMirrored ? getReversedCorner(mesh, mesh.findCornerFace(c), c) : c);
            if (matches[corner] == kInvalidIndex) return closest.meshes[instance.mesh].normals.at(c);
            const vec3 normal = source.normals.at(matches[corner]);
            if (normal == target.normals.at(corner)) return mesh.normals.at(c);
            const dmat3 localToWorld(computeVertexMatrix(mesh, instance, mesh.cornerVertices[c]));
            return normalizeOrDefault(vec3(dvec3(normal) * localToWorld), vec3(0));
        });
        mesh.normals = {std::move(normals), makeIota(mesh.getCornerCount())};
    }
    return result;
}

}  // namespace normalscope
