#include "core/scene/scene.h"

#include <glm/gtc/quaternion.hpp>

namespace normalscope {

dmat4 Node::computeLocalMatrix() const {
    if (matrix) return *matrix;
    const dmat4 rotationMatrix = glm::mat4_cast(glm::normalize(rotation));
    return {rotationMatrix[0] * scale.x, rotationMatrix[1] * scale.y, rotationMatrix[2] * scale.z,
            dvec4(translation, 1)};
}

void Scene::addMeshNode(Mesh mesh) {
    Node& node = nodes.append();
    node.name = mesh.name;
    node.mesh = static_cast<Index>(meshes.size());
    meshes.append(std::move(mesh));
}

const Material& Scene::getMaterial(Index index) const {
    static const Material defaultMaterial;
    return index == kInvalidIndex ? defaultMaterial : materials[index];
}

Material& Scene::addDefaultMaterial() {
    meshes.editEach([&](Mesh& mesh) {
        for (Submesh& submesh : mesh.submeshes)
            submesh.material = std::min(submesh.material, static_cast<Index>(materials.size()));
    });
    return materials.emplace_back(Material{.name = "default"});
}

void Scene::completeMaterials() {
    const auto lacksMaterial = [](const Mesh& mesh) {
        return std::ranges::contains(mesh.submeshes, kInvalidIndex, &Submesh::material);
    };
    if (!materials.empty() && std::ranges::any_of(meshes, lacksMaterial)) addDefaultMaterial();
}

bool isEdited(const Mesh& before, const Mesh& after) {
    return !before.normals.sharesStorage(after.normals) || !before.tangents.sharesStorage(after.tangents) ||
           !before.cornerVertices.sharesStorage(after.cornerVertices);
}

bool isAnyMeshEdited(const Scene& before, const Scene& after) {
    return !std::ranges::equal(before.meshes, after.meshes,
                               [](const Mesh& a, const Mesh& b) { return !isEdited(a, b); });
}

bool isContentEdited(const Scene& before, const Scene& after) {
    return isAnyMeshEdited(before, after) || before.materials != after.materials ||
           !std::ranges::equal(before.images, after.images, &Bytes::sharesStorage, &Image::bytes,
                               &Image::bytes);
}

bool isEdited(const Scene& before, const Scene& after) {
    const auto hasSameOverrides = [](const Mesh& a, const Mesh& b) {
        return a.lockedNormals.sharesStorage(b.lockedNormals) &&
               a.edgeOverrides.sharesStorage(b.edgeOverrides);
    };
    return isContentEdited(before, after) ||
           !std::ranges::equal(before.meshes, after.meshes, hasSameOverrides);
}

std::vector<dmat4> computeWorldMatrices(const SharedVector<Node>& nodes) {
    std::vector<dmat4> worldMatrices;
    worldMatrices.reserve(nodes.size());
    for (const Node& node : nodes) {
        worldMatrices.push_back(node.parent == kInvalidIndex
                                    ? node.computeLocalMatrix()
                                    : worldMatrices[node.parent] * node.computeLocalMatrix());
    }
    return worldMatrices;
}

std::vector<std::string> getMeshDisplayNames(const Scene& scene) {
    std::vector<std::string> names;
    names.reserve(scene.meshes.size());
    for (const Mesh& mesh : scene.meshes) names.push_back(mesh.name);
    for (const Node& node : scene.nodes) {
        if (node.mesh != kInvalidIndex && names[node.mesh].empty()) names[node.mesh] = node.name;
    }
    for (std::size_t m = 0; m < names.size(); ++m) {
        if (names[m].empty()) names[m] = "Mesh " + std::to_string(m);
    }
    return names;
}

}  // namespace normalscope
