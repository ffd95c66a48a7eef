#include "core/base/files.h"
#include "core/formats/common/export_plan.h"
#include "core/formats/common/sidecar_files.h"
#include "core/formats/gltf/gltf_materials.h"
#include "core/formats/gltf/gltf_mesh_patcher.h"
#include "core/image/image.h"

namespace normalscope {
namespace {

void patchMaterials(const GltfLayout& layout, const Scene& originalScene, const Scene& editedScene,
                    GltfBuilder& builder, ExportPlan& plan) {
    const auto getGltfImageIndex = [&](Index sceneImageIndex) {
        const auto existingImage = std::ranges::find(layout.sceneImageIndices, sceneImageIndex);
        return existingImage != layout.sceneImageIndices.end()
                   ? static_cast<Index>(existingImage - layout.sceneImageIndices.begin())
                   : builder.addImage(editedScene.images[sceneImageIndex], plan);
    };
    for (Index m = 0; m < editedScene.materials.size(); ++m) {
        const Material* originalMaterial =
            m < originalScene.materials.size() ? &originalScene.materials[m] : nullptr;
        const Material& editedMaterial = editedScene.materials[m];
        if (originalMaterial != nullptr && *originalMaterial == editedMaterial) continue;
        Json json = originalMaterial != nullptr ? builder.getJson()["materials"][m] : Json::object();
        writeGltfMaterial(builder.getJson(), json, editedMaterial, originalMaterial, getGltfImageIndex);
        builder.getJson()["materials"][m] = json;
        // glTF has no ambient color.
        plan.inventory.materials[m].ambient = editedMaterial.diffuse;
    }
    if (editedScene.materials.size() == originalScene.materials.size()) return;
    // Assigns the added material to every primitive without one.
    for (Json& mesh : builder.getJson()["meshes"]) {
        for (Json& primitive : mesh["primitives"]) {
            if (!primitive.contains("material")) primitive["material"] = editedScene.materials.size() - 1;
        }
    }
}

/// Gives each replaced image its new content, under the same index, so that all its users follow.
void patchImages(const GltfLayout& layout, const Scene& originalScene, const Scene& editedScene,
                 GltfBuilder& builder, ExportPlan& plan) {
    for (std::size_t i = 0; i < layout.sceneImageIndices.size(); ++i) {
        const Index sceneIndex = layout.sceneImageIndices[i];
        if (sceneIndex == kInvalidIndex || !isImageReplaced(originalScene, editedScene, sceneIndex)) continue;
        Json json = builder.getJson()["images"][i];
        builder.releaseBufferViews(json);
        for (const char* key : {"uri", "bufferView", "mimeType"}) json.erase(key);
        const Index added = builder.addImage(editedScene.images[sceneIndex], plan);
        Json& images = builder.getJson()["images"];
        images[added].update(json);
        images[i] = images[added];
        images.erase(added);
    }
}

void exportFile(Json& item, const Image& file, ExportPlan& plan) {
    if (!plan.keepsReferences())
        setUri(item, plan.copyOrReference(normalizePath(decodeUri(getString(item, "uri"))), file));
}

void exportExternalFiles(const GltfLayout& layout, const Scene& scene, const Scene& editedScene,
                         GltfBuilder& builder, ExportPlan& plan) {
    for (std::size_t i = 0; i < layout.sceneImageIndices.size(); ++i) {
        Json json = builder.getJson()["images"][i];
        if (layout.sceneImageIndices[i] == kInvalidIndex || !hasExternalUri(json) ||
            isImageReplaced(scene, editedScene, layout.sceneImageIndices[i]))
            continue;
        const Image& image = scene.images[layout.sceneImageIndices[i]];
        if (isGlbOutput(plan) && !layout.document.isBinary && plan.requestCopy(image.sourcePath)) {
            const std::string imageFormat = detectImageFormat(image.bytes).value_or("");
            json.erase("uri");
            json["bufferView"] = builder.addBufferView(image.bytes);
            json["mimeType"] = "image/" + (imageFormat == "jpg" ? "jpeg" : imageFormat);
        } else {
            exportFile(json, image, plan);
        }
        builder.getJson()["images"][i] = json;
    }
    if (layout.extensionFiles.empty()) return;
    forEachExtensionUri(builder.getJson(), [&](Json& item) {
        if (const auto file = layout.extensionFiles.find(getString(item, "uri"));
            file != layout.extensionFiles.end())
            exportFile(item, file->second, plan);
    });
}

}  // namespace

void GltfLayout::patch(const Model& model, const Scene& editedScene, ExportPlan& plan, Task& task) const {
    GltfBuilder builder(document);
    patchGltfMeshes(*this, model, editedScene, builder, plan.report);
    task.throwIfCancelled();
    patchMaterials(*this, model.scene, editedScene, builder, plan);
    patchImages(*this, model.scene, editedScene, builder, plan);
    exportExternalFiles(*this, model.scene, editedScene, builder, plan);
    if (!document.extraChunks.empty() && !isGlbOutput(plan))
        plan.report.lostFeatures.emplace_back(kExtraChunksFeature);
    builder.finish(plan, document.json, model.bytes);
}

}  // namespace normalscope
