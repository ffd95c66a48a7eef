#include "core/formats/fbx/fbx_textures.h"

#include "core/formats/common/export_plan.h"
#include "core/formats/common/sidecar_files.h"
#include "core/formats/fbx/fbx_editor.h"
#include "core/formats/fbx/fbx_layers.h"

#include <QByteArray>

namespace normalscope {
namespace {

/// Returns the relative and the absolute path that a texture or video names.
std::array<std::string_view, 2> getImagePaths(const FbxRecord& record) {
    return {record["RelativeFilename"].label,
            record["FileName"] ? record["FileName"].label : record["Filename"].label};
}

Bytes readEmbeddedImage(const FbxRecord& content) {
    const FbxDocument& document = *content.document;
    if (document.isBinary) {
        const std::string_view data = content.getValue().text;
        return data.empty() ? Bytes()
                            : document.bytes.getSlice(data.data() - document.bytes.data(), data.size());
    }
    std::string data;
    FbxValueReader reader(content);
    for (FbxValue value = reader.readValue(); value.type != FbxValue::Type::Missing;
         value = reader.readValue())
        data.append_range(
            QByteArray::fromBase64(QByteArray::fromRawData(value.text.data(), std::ssize(value.text))));
    return toBytes(data);
}

void replaceImage(FbxEditor& editor, const FbxObject& texture, const Image& image, bool isEmbedded,
                  ExportPlan& plan) {
    const std::string path = isEmbedded ? image.name : plan.addSidecarFile(image.name, image.bytes).string();
    std::vector<const FbxObject*> objects = texture.findSources("Video");
    objects.push_back(&texture);
    for (const FbxObject* object : objects) {
        const FbxRecord& record = *object->record;
        for (const char* name : {"RelativeFilename", "FileName", "Filename"}) {
            if (record[name]) editor.setChildValues(record, name, {path});
        }
        if (isEmbedded && record["Content"] && !readEmbeddedImage(record["Content"]).empty())
            editor.setValues(record["Content"], editor.encodeBlob(asStringView(image.bytes)));
    }
}

Texture Material::* findMap(std::string_view property) {
    static const std::map<std::string_view, Texture Material::*> maps{
        {"DiffuseColor", &Material::diffuseMap},     {"baseColor", &Material::diffuseMap},
        {"base_color_map", &Material::diffuseMap},   {"baseColorMap", &Material::diffuseMap},
        {"normalMap", &Material::normalMap},         {"emissionMap", &Material::emissiveMap},
        {"TEX_color_map", &Material::diffuseMap},    {"NormalMap", &Material::normalMap},
        {"normalCamera", &Material::normalMap},      {"norm_map", &Material::normalMap},
        {"TEX_normal_map", &Material::normalMap},    {"EmissiveColor", &Material::emissiveMap},
        {"emissionColor", &Material::emissiveMap},   {"emit_color_map", &Material::emissiveMap},
        {"TEX_emissive_map", &Material::emissiveMap}};
    // Maya and 3ds Max prefix the properties of their own shaders.
    const auto entry = maps.find(property.substr(property.rfind('|') + 1));
    return entry == maps.end() ? nullptr : entry->second;
}

Texture readTextureMapping(const FbxObject& object, Index image, std::span<const FbxRecord* const> uvLayers) {
    const FbxProperties& properties = object.properties;
    const auto uvSet = std::ranges::find(uvLayers, properties.getValue("UVSet").text,
                                         [](const FbxRecord* layer) { return (*layer)["Name"].label; });
    const vec2 translation = properties.getVector("Translation");
    Texture texture{.image = image,
                    .uvSet = uvSet == uvLayers.end() ? 0 : static_cast<Index>(uvSet - uvLayers.begin()),
                    .scale = properties.getVector("Scaling", dvec3(1)),
                    .rotation = static_cast<float>(glm::radians(properties.getVector("Rotation").z))};
    // The file's v points up.
    texture.offset = {translation.x - std::sin(texture.rotation) * texture.scale.y,
                      1 - std::cos(texture.rotation) * texture.scale.y - translation.y};
    const auto readWrapMode = [&](const char* name) {
        return properties.getNumber(name, 0) == 0 ? WrapMode::Repeat : WrapMode::ClampToEdge;
    };
    texture.setWrapModes({readWrapMode("WrapModeU"), readWrapMode("WrapModeV")});
    return texture;
}

}  // namespace

FbxTextures::FbxTextures(const FbxGraph& graph, Model& model) : graph_(graph) {
    ImageLoader loader(model);
    // Of the videos that name one file, only the first has its content.
    std::map<std::array<std::string_view, 2>, Index> embeddedImages;
    for (const FbxObject& video : graph.findObjects("Video")) {
        const auto paths = getImagePaths(*video.record);
        const Bytes bytes =
            (*video.record)["Content"] ? readEmbeddedImage((*video.record)["Content"]) : Bytes();
        if (bytes.empty()) continue;
        const auto previous = embeddedImages.find(paths);
        const bool isRepeated =
            previous != embeddedImages.end() && previous->second != kInvalidIndex &&
            asStringView(model.scene.images[previous->second].bytes) == asStringView(bytes);
        entries_[&video].image = embeddedImages[paths] =
            isRepeated ? previous->second : loader.embed(paths[paths[0].empty() ? 1 : 0], bytes);
    }
    for (const FbxObject& texture : graph.findObjects("Texture")) {
        const std::vector<const FbxObject*> videos = texture.findSources("Video");
        const FbxObject* video = videos.empty() ? &texture : videos[0];
        const auto paths = getImagePaths(*texture.record);
        const auto videoPaths = getImagePaths(*video->record);
        Entry entry;
        if (entries_.contains(video)) {
            entry = entries_[video];
        } else if (embeddedImages.contains(videoPaths)) {
            entry.image = embeddedImages[videoPaths];
        } else {
            for (const std::string_view path : {paths[0], videoPaths[0], paths[1], videoPaths[1]}) {
                if (path.empty()) continue;
                const bool exists = findSidecarFile(model.getDirectory(), path).has_value();
                if (exists || entry.reference.empty()) entry.reference = path;
                if (exists) break;
            }
            if (!entry.reference.empty()) entry.image = loader.load(model.getDirectory(), entry.reference);
        }
        entries_[&texture] = entry;
    }
}

bool FbxTextures::assignTexture(Material& material, std::string_view property, const FbxObject& object,
                                std::span<const FbxRecord* const> uvLayers) const {
    const std::vector<const FbxObject*> layers = object.findSources("Texture");
    const FbxObject& source = object.kind == "LayeredTexture" && !layers.empty() ? *layers[0] : object;
    const Index image = entries_.contains(&source) ? entries_.at(&source).image : kInvalidIndex;
    if (image == kInvalidIndex) return true;
    if (property.starts_with("Transparen") && image == material.diffuseMap.image)
        return material.usesTextureAlpha = true;
    const auto map = findMap(property);
    if (map == nullptr || (material.*map).hasImage()) return map != nullptr && (material.*map).image == image;
    material.*map = readTextureMapping(source, image, uvLayers);
    // A texture replaces the color.
    if (map == &Material::diffuseMap) material.diffuse = vec3(1);
    if (map == &Material::emissiveMap) material.emissive = vec3(1);
    return true;
}

void FbxTextures::exportImages(FbxEditor& editor, const Model& model, const Scene& edited,
                               ExportPlan& plan) const {
    for (const FbxObject& texture : graph_.findObjects("Texture")) {
        const Entry& entry = entries_.at(&texture);
        if (entry.image != kInvalidIndex && isImageReplaced(model.scene, edited, entry.image)) {
            replaceImage(editor, texture, edited.images[entry.image], entry.reference.empty(), plan);
            continue;
        }
        if (entry.image == kInvalidIndex || entry.reference.empty() || plan.keepsReferences()) continue;
        const Image& image = model.scene.images[entry.image];
        const Path relativePath =
            image.sourcePath.lexically_relative(model.getDirectory()).lexically_normal();
        const Path outputPath = plan.copyOrReference(relativePath, image);
        if (outputPath == relativePath) continue;
        const std::optional<Path> found =
            findSidecarFile(std::filesystem::absolute(plan.getPath()).parent_path(), entry.reference);
        if (found && isSameFile(*found, image.sourcePath) && !plan.requestCopy(image.sourcePath)) continue;

        // The stored path would lead to no file, or to another one.
        std::vector<const FbxObject*> objects = texture.findSources("Video");
        objects.push_back(&texture);
        for (const FbxObject* object : objects)
            editor.setChildValues(*object->record, "RelativeFilename", {outputPath.string()});
        const std::string change = std::format("path of texture {}, to {}", quoteText(entry.reference),
                                               quoteText(outputPath.string()));
        if (!std::ranges::contains(plan.report.changes, change)) plan.report.changes.push_back(change);
    }
}

FbxLayerTextures::FbxLayerTextures(const FbxObject& model) : textures_(model.findSources("Texture")) {
    constexpr std::string_view kPrefix = "LayerElement";
    for (const FbxRecord& layer : *model.record) {
        if (!layer.name.starts_with(kPrefix) || !layer["TextureId"]) continue;
        const std::string_view name = layer.name.substr(kPrefix.size());
        indicesByProperty_.emplace(name == "Texture"               ? "DiffuseColor"
                                   : name.starts_with("Emissive_") ? "EmissiveColor"
                                                                   : name.substr(0, name.find("Textures")),
                                   readFbxArray<std::int32_t>(layer["TextureId"]));
    }
}

std::vector<FbxConnection> FbxLayerTextures::findTextures(Index polygon) const {
    std::vector<FbxConnection> links;
    for (const auto& [property, indices] : indicesByProperty_) {
        const Index texture =
            indices.empty() ? kInvalidIndex : indices[polygon < indices.size() ? polygon : 0];
        if (texture < textures_.size()) links.push_back({textures_[texture], property});
    }
    return links;
}

}  // namespace normalscope
