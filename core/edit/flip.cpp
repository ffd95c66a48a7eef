#include "core/edit/flip.h"

#include "core/base/parallel.h"
#include "core/edit/replace_normals.h"
#include "core/geometry/shells.h"
#include "core/scene/reverse.h"

namespace normalscope {

Mesh flipFaces(const Scene& scene, const Mesh& mesh, FlipScope scope, Index face, Task& task) {
    if (mesh.isPointCloud()) {
        Mesh pointCloud = mesh;
        pointCloud.normals.values =
            generateArray(mesh.normals.values.size(), [&](Index v) { return -mesh.normals.values[v]; });
        return pointCloud;
    }
    const Surface originalSurface(mesh, task);
    const Array<Index> faceShells = scope == FlipScope::Shell
                                        ? Shells(originalSurface, EdgeAdjacency(originalSurface)).faceShells
                                        : Array<Index>();
    const FaceMask faceMask = generateArray(mesh.getFaceCount(), [&](Index f) {
        return static_cast<std::uint8_t>(scope == FlipScope::Mesh || f == face ||
                                         (scope == FlipScope::Shell && faceShells[f] == faceShells[face] &&
                                          faceShells[f] != kInvalidIndex));
    });
    return flipFaces(scene, mesh, faceMask, task);
}

Mesh flipFaces(const Scene& scene, const Mesh& mesh, const FaceMask& faceMask, Task& task) {
    const Surface flippedSurface(reverseFaces(mesh, faceMask), task);
    const IndexedAttribute<vec3>& normals = flippedSurface.mesh.normals;
    const auto dotSum = reduceParallel<double>(mesh.getCornerCount(), [&](double& sum, Index c) {
        if (faceMask[flippedSurface.topology->getCornerFace(c)] != 0) {
            sum += glm::dot(normalizeOrDefault(normals.at(c), {}),
                            flippedSurface.getCornerFaceNormal(c).unitNormal);
        }
    });
    return replaceNormals(
        scene, flippedSurface,
        collectValues<NormalReplacement>(dotSum < 0 ? mesh.getCornerCount() : 0,
                                         [&](Index c, std::vector<NormalReplacement>& out) {
                                             if (faceMask[flippedSurface.topology->getCornerFace(c)] != 0 &&
                                                 isValidDirection(normals.at(c))) {
                                                 out.push_back({c, -normals.at(c)});
                                             }
                                         }));
}

}  // namespace normalscope
