#include "core/formats/gltf/gltf_features.h"

#include "core/base/parallel.h"
#include "core/formats/common/sidecar_files.h"
#include "core/formats/gltf/gltf_accessors.h"

namespace normalscope {
namespace {

constexpr const char* kMaterialsFeature = "physically based material settings";

bool isCompressionExtension(const std::string& name) {
    return name == kDracoExtension || std::ranges::contains(kMeshoptExtensions, name);
}

/// Ignores the order of keys, and what an export may renumber or rename.
std::size_t hashJson(Json value) {
    forEachMember(value, [](const std::string& key, Json& member) {
        if (key == "uri" || key == "indices") member = nullptr;
        return true;
    });
    return std::hash<std::string>()(
        nlohmann::json(value).dump(-1, ' ', false, Json::error_handler_t::replace));
}

/// Hashes the distinct pairs of position and value, which neither splitting nor reordering vertices changes.
std::size_t hashAttribute(const AccessorData& positions, const AccessorData& values) {
    const auto hashElement = [](const AccessorData& data, std::size_t i) {
        return std::hash<std::string_view>()({data.at(i), data.getElementSize()});
    };
    Array<std::size_t> hashes =
        generateArray(std::min(positions.elementCount, values.elementCount),
                      [&](Index v) { return (hashElement(positions, v) | 1) * hashElement(values, v); });
    std::ranges::sort(hashes);
    return std::accumulate(hashes.begin(), std::ranges::unique(hashes).begin(), 0UZ);
}

}  // namespace

void readGltfExtraFeatures(GltfLayout& layout, Model& model) {
    const Json& json = layout.document.json;
    for (const Json& name : getArray(json, "extensionsUsed")) {
        if (!isCompressionExtension(name.get<std::string>()))
            model.addExtraFeature("extension " + toPrintable(name.get<std::string>()));
    }
    bool hasExtras = false;
    forEachMember(json, [&](const std::string& key, const Json&) { return !(hasExtras |= key == "extras"); });
    if (hasExtras) model.addExtraFeature("extras");
    if (getMember(json, "asset").contains("copyright")) model.addExtraFeature("copyright notice");
    if (!getArray(json, "cameras").empty()) model.addExtraFeature("cameras");
    if (getArray(json, "scenes").size() > 1) model.addExtraFeature("additional scenes");
    if (!getArray(json, "materials").empty()) model.addExtraFeature(kMaterialsFeature);
    if (!layout.document.extraChunks.empty()) model.addExtraFeature(kExtraChunksFeature);

    forEachExtensionUri(json, [&](const Json& item) {
        const std::string uri = getString(item, "uri");
        if (layout.extensionFiles.contains(uri) || uri.contains("://")) return;
        // These files have no format to validate, so a hidden one is never read.
        if (const auto path = findSidecarFile(model.getDirectory(), decodeUri(uri));
            path && !isHiddenFile(*path, model.getDirectory())) {
            layout.extensionFiles[uri] = {uri, model.readSidecarFile(*path), *path};
        } else {
            model.addWarning(std::format("file {} of an extension is missing or hidden", quoteText(uri)));
        }
    });
}

FeatureDigests GltfLayout::digestExtraFeatures(const Model& model) const {
    const Json& json = document.json;
    FeatureDigests digests{
        {"copyright notice", hashJson(getMember(getMember(json, "asset"), "copyright"))},
        {"cameras", hashJson(getMember(json, "cameras"))},
        {kMaterialsFeature,
         hashJson({getMember(json, "materials"), getMember(json, "textures"), getMember(json, "samplers")})}};
    if (!document.extraChunks.empty())
        digests[kExtraChunksFeature] = std::hash<std::string_view>()(asStringView(document.extraChunks));
    forEachMember(json, [&](const std::string& key, const Json& value) {
        if (key == "extras") digests[key] += hashJson(value);
        if (key != "extensions") return key != "extras";
        for (const auto& [name, extension] : value.items()) {
            if (!isCompressionExtension(name))
                digests["extension " + toPrintable(name)] += hashJson(extension);
        }
        return false;
    });
    AccessorReader accessors(document, model.bytes.size());
    std::map<std::pair<Json, Json>, std::size_t>
        attributeHashes;  // By the accessors of the positions and the values
    for (const Json& mesh : getArray(json, "meshes")) {
        for (const Json& primitive : getArray(mesh, "primitives")) {
            const Json& attributes = getMember(primitive, "attributes");
            if (!attributes.contains("POSITION")) continue;
            accessors.decodeDraco(primitive);

            for (const auto& [name, accessor] : attributes.items()) {
                // `compareScenes` covers these.
                static constexpr std::array kComparedAttributes{"POSITION", "NORMAL", "TANGENT", "TEXCOORD_0",
                                                                "COLOR_0"};
                if (std::ranges::contains(kComparedAttributes, name)) continue;
                const auto [entry, isNew] = attributeHashes.try_emplace({attributes["POSITION"], accessor});
                if (isNew)
                    entry->second = hashAttribute(accessors.readAccessor(attributes["POSITION"]),
                                                  accessors.readAccessor(accessor));
                digests["attribute " + toPrintable(name)] += entry->second;
            }
        }
    }
    return digests;
}

}  // namespace normalscope
