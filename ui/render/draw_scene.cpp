#include "ui/render/draw_scene.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/diagnose/reference_normals.h"
#include "core/geometry/measure.h"
#include "core/normals/recompute.h"
#include "ui/render/matcap.h"

namespace normalscope {
namespace {

/// The triangle count that a software renderer draws well within 50 ms.
constexpr std::size_t kLodTriangleBudget = 14'000;

std::pair<Index, bool> getMipChainKey(const Material& material, Texture Material::* map) {
    return {(material.*map).image, map == &Material::normalMap && material.isBumpMap};
}

/// Returns the images that `requirements` need and that `drawScene` has not decoded, and removes the stale
/// ones.
std::vector<std::pair<Index, bool>> updateMipChainKeys(DrawScene& drawScene, const Scene& scene,
                                                       const DrawRequirements& requirements) {
    std::erase_if(drawScene.mipChains, [&](const auto& entry) {
        return entry.first.first >= scene.images.size() ||
               isImageReplaced(*drawScene.scene, scene, entry.first.first);
    });
    std::vector<bool> isUsed(scene.materials.size());
    for (const Mesh& mesh : scene.meshes) {
        for (const Submesh& submesh : mesh.submeshes) {
            if (submesh.material != kInvalidIndex) isUsed[submesh.material] = true;
        }
    }
    std::vector<std::pair<Index, bool>> keys;
    for (std::size_t m = 0; m < scene.materials.size(); ++m) {
        for (std::size_t i = 0; isUsed[m] && i < Material::kTextureMembers.size(); ++i) {
            const auto key = getMipChainKey(scene.materials[m], Material::kTextureMembers.at(i));
            if (requirements.neededMaps[i] && key.first != kInvalidIndex &&
                drawScene.mipChains.try_emplace(key).second)
                keys.push_back(key);
        }
    }
    // The slowest images start first.
    std::ranges::sort(keys, std::greater(),
                      [&](const auto& key) { return scene.images[key.first].bytes.size(); });
    return keys;
}

/// `previous` has the same original scene, or none.
std::shared_ptr<const Scene> makeDeviationScene(const DrawScene& previous,
                                                const std::shared_ptr<const Scene>& original,
                                                const Scene& current, const DrawRequirements& requirements,
                                                Task& task) {
    const bool hasOtherVersion = requirements.otherVersion &&
                                 std::ranges::any_of(requirements.otherVersion->meshes, &Mesh::getFaceCount);
    if (!requirements.needsDeviation || (!hasOtherVersion && isAnyMeshEdited(*original, current)))
        return original;
    if (previous.deviationScene && previous.deviationScene != original &&
        previous.requirements.otherVersion == requirements.otherVersion)
        return previous.deviationScene;
    return std::make_shared<const Scene>(
        hasOtherVersion ? adoptReferenceNormals(*original, *requirements.otherVersion, task)
                        : recomputeNormals(*original, {}, task));
}

/// Builds the comparison or the attachment of `parent`, with its display settings.
std::shared_ptr<const DrawScene> buildSecondaryScene(const DrawScene& parent,
                                                     const std::shared_ptr<const Scene>& scene,
                                                     const std::shared_ptr<const DrawScene>& previous,
                                                     Task& task) {
    if (!scene) return nullptr;
    DrawRequirements requirements = parent.requirements;
    requirements.needsDeviation = requirements.needsComparison = false;
    requirements.otherVersion = nullptr;
    if (scene == requirements.attachment) requirements.attachment = nullptr;
    return buildDrawScene(scene, scene, requirements, task,
                          previous && previous->originalScene == scene ? *previous : parent);
}

}  // namespace

std::shared_ptr<const MipChain> DrawScene::findMipChain(const Material& material,
                                                        Texture Material::* map) const {
    const auto entry = mipChains.find(getMipChainKey(material, map));
    return entry == mipChains.end() ? nullptr : entry->second;
}

std::vector<std::string> DrawScene::listWarnings() const {
    std::vector<std::string> warnings;
    for (const auto& [key, mipChain] : mipChains) {
        if (!mipChain)
            warnings.push_back(std::format("texture {} cannot be decoded, so a neutral value is shown",
                                           quoteText(scene->images[key.first].name)));
    }
    return warnings;
}

bool DrawScene::needsLod() const {
    return triangleCount > 4 * kLodTriangleBudget;
}

Bounds computeInstanceBounds(const DrawScene& drawScene, const MeshInstance& instance) {
    const DrawMesh& drawMesh = drawScene.meshes[instance.mesh];
    return (instance.isDeformed() ? computeBounds(deformPositions(drawMesh.mesh, instance)) : drawMesh.bounds)
        .getTransformed(instance.matrix);
}

std::shared_ptr<const DrawScene> buildDrawScene(const std::shared_ptr<const Scene>& originalScene,
                                                const std::shared_ptr<const Scene>& currentScene,
                                                const DrawRequirements& requirements, Task& task,
                                                const DrawScene& previousDrawScene) {
    task.beginStage("Preparing draw data");
    DrawScene drawScene = previousDrawScene.originalScene == originalScene ? previousDrawScene : DrawScene();
    drawScene.instances = evaluateInstances(*currentScene);
    drawScene.triangleCount = 0;
    for (const MeshInstance& instance : drawScene.instances) {
        drawScene.triangleCount += currentScene->meshes[instance.mesh].getTriangleCount();
    }
    const double lodRatio =
        drawScene.needsLod() ? double{kLodTriangleBudget} / static_cast<double>(drawScene.triangleCount) : 1;

    drawScene.meshes.resize(currentScene->meshes.size());
    const std::shared_ptr<const Scene> deviationScene =
        makeDeviationScene(drawScene, originalScene, *currentScene, requirements, task);
    const bool hasNewReference = std::exchange(drawScene.deviationScene, deviationScene) != deviationScene;
    const auto prepareMesh = [&](std::size_t m) {
        DrawMesh& drawMesh = drawScene.meshes[m];
        if (hasNewReference) {
            drawMesh.referenceMesh = {};
            drawMesh.arrays.deviationAngles = {};
        }
        drawMesh.update(*currentScene, currentScene->meshes[m], deviationScene->meshes[m], requirements,
                        lodRatio, task);
    };
    if (requirements.matcap != drawScene.requirements.matcap)
        drawScene.matcap = requirements.matcap.empty() ? nullptr : loadMatcap(requirements.matcap);
    const std::vector<std::pair<Index, bool>> imageKeys =
        updateMipChainKeys(drawScene, *currentScene, requirements);
    // All share one job list, because decoding an image is slow and single-threaded.
    forEachJob(1 + imageKeys.size() + drawScene.meshes.size(), [&](std::size_t i) {
        if (i < imageKeys.size())
            drawScene.mipChains.at(imageKeys[i]) =
                decodeMipChain(currentScene->images[imageKeys[i].first].bytes, imageKeys[i].second);
        else if (i > imageKeys.size())
            prepareMesh(i - imageKeys.size() - 1);
        else if (requirements.environment != drawScene.requirements.environment)
            drawScene.environment =
                requirements.environment.empty() ? nullptr : loadEnvironment(requirements.environment);
    });

    drawScene.bounds = {};
    for (const MeshInstance& instance : drawScene.instances)
        drawScene.bounds += computeInstanceBounds(drawScene, instance);
    drawScene.scene = currentScene;
    drawScene.originalScene = originalScene;
    drawScene.requirements = requirements;
    const auto previousComparison = std::exchange(drawScene.comparison, nullptr);
    drawScene.attachment =
        buildSecondaryScene(drawScene, requirements.attachment, drawScene.attachment, task);
    if (requirements.needsComparison)
        drawScene.comparison = buildSecondaryScene(
            drawScene, requirements.otherVersion ? requirements.otherVersion : originalScene,
            previousComparison, task);
    return std::make_shared<const DrawScene>(std::move(drawScene));
}

}  // namespace normalscope
