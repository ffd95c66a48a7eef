#include "ui/document/edits.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/image/image.h"
#include "core/normals/corner_values.h"
#include "core/normals/recompute.h"
#include "core/scene/reverse.h"

#include <ranges>

namespace normalscope::edits {
namespace {

Image readImageFile(const Path& path) {
    const Bytes bytes = readFile(path);
    if (!detectImageFormat(bytes) || exceedsImageLimits(bytes))
        throwError("{}: unrecognized image format, or the image dimensions exceed the limit",
                   quoteText(path.string()));
    return {path.filename().string(), bytes};
}

Material& getOrAddMaterial(Scene& scene, Index materialIndex) {
    return materialIndex < scene.materials.size() ? scene.materials[materialIndex]
                                                  : scene.addDefaultMaterial();
}

}  // namespace

Edit makeRecomputeEdit(const Document& document, const NormalSettingsRequest& request,
                       const MeshSelection& meshes) {
    const auto applyEdit = [=, originalScene = document.getOriginalScene(),
                            cache = document.getSurfaceCache()](Scene scene, Task& task) {
        // HardEdgeRule::Stored derives hard edges from the original normals, so restore those first.
        for (std::size_t m = 0; m < scene.meshes.size() && request.hardEdgeRule == HardEdgeRule::Stored;
             ++m) {
            if (!isMeshSelected(meshes, m) || scene.meshes[m].getFaceCount() == 0) continue;
            Mesh& mesh = scene.meshes.edit(m);
            Mesh stored = reverseFaces(originalScene->meshes[m], mesh.reversedFaces);
            if (!mesh.lockedNormals.empty()) stored = fillMissingNormals(stored, task);
            Surface surface = cache->getSurface(m, mesh, task);
            surface.mesh.normals = stored.normals;
            for (auto [target, storedTarget] :
                 std::views::zip(surface.mesh.morphTargets, stored.morphTargets))
                target.normals = storedTarget.normals;
            copyLockedNormals(mesh, surface);
            mesh = std::move(surface.mesh);
        }
        return recomputeNormals(scene, {request, meshes, cache.get()}, task);
    };
    return {QObject::tr("Recompute normals"), applyEdit,
            "recompute " + QString::number(std::hash<MeshSelection>()(meshes)), true};
}

Edit makeRestoreEdit(const Document& document, const MeshSelection& meshes) {
    return {QObject::tr("Restore stored normals"),
            [=, originalScene = document.getOriginalScene()](Scene scene, Task&) {
                for (std::size_t m = 0; m < scene.meshes.size(); ++m) {
                    if (isMeshSelected(meshes, m)) {
                        Mesh& mesh = scene.meshes.edit(m);
                        mesh.submeshes = std::exchange(mesh, originalScene->meshes[m]).submeshes;
                    }
                }
                return scene;
            }};
}

bool canFlip(const Selection& selection, FlipScope extent) {
    return extent == FlipScope::Mesh ? !selection.isEmpty()
                                     : selection.getPick().value_or(PickResult()).face != kInvalidIndex;
}

Edit makeFlipEdit(const Selection& selection, FlipScope extent) {
    const PickResult pick = selection.getPick().value_or(PickResult());
    const MeshSelection meshes = selection.getSelectedMeshes();
    return {QObject::tr("Flip"), [=](Scene scene, Task& task) {
                for (std::size_t m = 0; m < scene.meshes.size(); ++m) {
                    const bool isTarget = extent == FlipScope::Mesh ? meshes[m] : m == pick.mesh;
                    if (isTarget && (scene.meshes[m].getFaceCount() > 0 || scene.meshes[m].isPointCloud())) {
                        scene.meshes.set(
                            m, normalscope::flipFaces(scene, scene.meshes[m], extent, pick.face, task));
                    }
                }
                return scene;
            }};
}

Edit makeMaterialEdit(Index materialIndex, const Material& material) {
    const auto applyEdit = [=](Scene scene, Task&) {
        Material unnamed = material;
        unnamed.name.clear();
        if (materialIndex >= scene.materials.size() && unnamed == Material()) return scene;
        Material& editedMaterial = getOrAddMaterial(scene, materialIndex);
        const Material previous = std::exchange(editedMaterial, material);
        editedMaterial.name = previous.name;
        editedMaterial.isBumpMap = previous.isBumpMap;
        for (const auto map : Material::kTextureMembers) editedMaterial.*map = previous.*map;
        return scene;
    };
    return {QObject::tr("Change material"), applyEdit, "material " + QString::number(materialIndex), true};
}

Edit makeSkinEdit(const Path& imagePath) {
    return {QObject::tr("Change skin"), [=](Scene scene, Task&) {
                if (scene.materials.empty()) scene.addDefaultMaterial().diffuse = vec3(1);
                scene.materials[0].diffuseMap.image = 0;
                scene.images.resize(std::max(scene.images.size(), 1UZ));
                scene.images[0] = readImageFile(imagePath);
                scene.images[0].sourcePath = imagePath;
                return scene;
            }};
}

Edit makeTextureEdit(Index materialIndex, Texture Material::* map, const Path& imagePath) {
    return {QObject::tr("Change texture"), [=](Scene scene, Task&) {
                Material& material = getOrAddMaterial(scene, materialIndex);
                // A black factor would hide the map.
                if (map == &Material::emissiveMap && !imagePath.empty() && material.emissive == vec3(0))
                    material.emissive = vec3(1);
                Texture& texture = material.*map;
                texture.image = imagePath.empty() ? kInvalidIndex : static_cast<Index>(scene.images.size());
                if (imagePath.empty()) return scene;
                scene.images.push_back(readImageFile(imagePath));
                return scene;
            }};
}

}  // namespace normalscope::edits
