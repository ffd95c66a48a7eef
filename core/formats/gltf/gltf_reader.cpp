#include "core/formats/gltf/gltf_reader.h"

#include "core/formats/gltf/gltf_features.h"
#include "core/formats/gltf/gltf_materials.h"
#include "core/formats/gltf/gltf_meshes.h"
#include "core/formats/gltf/gltf_nodes.h"

namespace normalscope {
namespace {

void readSceneContent(GltfLayout& layout, Model& model, Task& task) {
    const Json& json = layout.document.json;
    layout.sceneImageIndices = readGltfImages(layout.document, model);
    model.scene.materials.reserve(getArray(json, "materials").size());
    for (const Json& material : getArray(json, "materials")) {
        model.scene.materials.push_back(readGltfMaterial(json, material, layout.sceneImageIndices));
    }

    AccessorReader accessors(layout.document, model.bytes.size());
    readGltfMeshes(accessors, layout, model, task);
    readGltfNodes(json, accessors, model.scene);
    readGltfExtraFeatures(layout, model);
}

}  // namespace

void readGltf(Model& model, Task& task) {
    try {
        std::optional<GltfDocument> document = loadGltfDocument(model);
        if (!document) throw ObsoleteFormatVersion();
        const auto layout = std::make_shared<GltfLayout>();
        layout->document = std::move(*document);
        readSceneContent(*layout, model, task);
        model.patcher = layout;
    } catch (const Json::exception& error) {
        const std::string_view message = error.what();
        constexpr std::size_t kMaxMessageLength = 240;
        throwError("invalid JSON: {}", toPrintable(message.substr(message.find(' ') + 1, kMaxMessageLength)));
    }
}

}  // namespace normalscope
