#include "core/geometry/surface.h"

#include "core/base/parallel.h"

namespace normalscope {

Surface::Surface(const Mesh& sourceMesh, Task& task)
    : Surface(sourceMesh, std::make_shared<Topology>(sourceMesh, task)) {}

Surface::Surface(Mesh sourceMesh, std::shared_ptr<const Topology> existingTopology, bool isPrecomputed)
    : mesh(std::move(sourceMesh)), topology(std::move(existingTopology)), faceNormals(mesh, isPrecomputed) {}

Surface Surface::createLazy(const Mesh& sourceMesh, Task& task) {
    return {sourceMesh, std::make_shared<Topology>(sourceMesh, task), false};
}

Surface Surface::copyWithPositions(Buffer<vec3> positions) const {
    // Omit the morph targets: copying them for each keyframe would cost more than computing the normals.
    Mesh posedMesh;
    posedMesh.positions = std::move(positions);
    posedMesh.cornerVertices = mesh.cornerVertices;
    posedMesh.faceOffsets = mesh.faceOffsets;
    posedMesh.normals = mesh.normals;
    posedMesh.smoothingGroups = mesh.smoothingGroups;
    posedMesh.smoothingMasks = mesh.smoothingMasks;
    posedMesh.edgeOverrides = mesh.edgeOverrides;
    posedMesh.isKeyframed = mesh.isKeyframed;
    return {std::move(posedMesh), topology, false};
}

Surface applyMorphTarget(const Surface& surface, const MorphTarget& morphTarget) {
    const Buffer<vec3>& restPositions = surface.mesh.positions;
    if (morphTarget.positions.empty()) return surface;
    return surface.copyWithPositions(generateArray(
        restPositions.size(), [&](Index v) { return restPositions[v] + morphTarget.positions[v]; }));
}

Surface SurfaceCache::getSurface(std::size_t meshIndex, const Mesh& mesh, Task& task) {
    std::unique_lock lock(mutex_);
    if (const auto cacheEntry = surfaces_.find(meshIndex); cacheEntry != surfaces_.end()) {
        Surface surface = cacheEntry->second;
        if (surface.mesh.positions.sharesStorage(mesh.positions) &&
            surface.mesh.cornerVertices.sharesStorage(mesh.cornerVertices)) {
            surface.mesh = mesh;
            return surface;
        }
    }
    lock.unlock();
    const Surface surface = Surface::createLazy(mesh, task);
    lock.lock();
    return surfaces_.insert_or_assign(meshIndex, surface).first->second;
}

}  // namespace normalscope
