#include "core/formats/gltf/gltf_index_extensions.h"

namespace normalscope {
namespace {

constexpr const char* kOutlineExtension = "CESIUM_primitive_outline";

/// An unknown extension is classified by its keys.
bool dependsOnIndices(const std::string& name, const Json& extension) {
    if (name == kOutlineExtension || name == kDracoExtension) return false;
    const auto isImplicit = [](const Json& set) {
        return !set.contains("attribute") && !set.contains("texture");
    };
    bool isDependent =
        name == "FB_ngon_encoding" || name == "EXT_mesh_primitive_edge_visibility" ||
        (name == "EXT_mesh_features" && std::ranges::any_of(getMember(extension, "featureIds"), isImplicit));
    forEachMember(extension, [&](const std::string& key, const Json&) {
        const std::string lowerCaseKey = toLowerCase(key);
        isDependent |= lowerCaseKey.contains("indices") || lowerCaseKey.contains("accessor") ||
                       lowerCaseKey == "attributes" || lowerCaseKey == "bufferview";
        return key != "extras";
    });
    return isDependent;
}

}  // namespace

void IndexExtensionPatcher::patchPrimitive(Json& primitive, const Buffer<Index>& indices,
                                           std::span<const Index> sourceVertices) {
    removeInvalidated(primitive);
    const Json& outline = getMember(getExtensionObject(primitive, kOutlineExtension), "indices");
    if (outline.is_null()) return;
    std::map<std::pair<Index, Index>, std::pair<Index, Index>> newEdges;
    for (std::size_t c = 0; c < indices.size(); ++c) {
        const Index start = indices[c];
        const Index end = indices[c % 3 == 2 ? c - 2 : c + 1];
        newEdges.try_emplace({sourceVertices[start], sourceVertices[end]}, start, end);
        newEdges.try_emplace({sourceVertices[end], sourceVertices[start]}, end, start);
    }
    Array<Index> lines = copyToArray(sourceAccessors_.readAccessor(outline).toIndices());
    for (std::size_t i = 0; i + 1 < lines.size(); i += 2) {
        if (const auto edge = newEdges.find({lines[i], lines[i + 1]}); edge != newEdges.end())
            std::tie(lines[i], lines[i + 1]) = edge->second;
    }
    primitive["extensions"][kOutlineExtension]["indices"] = builder_.setIndices(
        kInvalidIndex, std::move(lines), GltfBuilder::BufferUsage::Indices, sourceVertices.size());
}

void IndexExtensionPatcher::removeInvalidated(Json& owner) {
    const Json extensions = getMember(owner, "extensions");
    for (const auto& [name, extension] : extensions.items()) {
        if (!dependsOnIndices(name, extension)) continue;
        removeExtension(owner, name.c_str());
        removedNames_.insert(name);
    }
}

void IndexExtensionPatcher::finish(ExportReport& report) {
    for (const std::string& name : removedNames_) {
        undeclareIfUnused(builder_.getJson(), name.c_str());
        report.lostFeatures.push_back(
            std::format("extension {} (of the meshes whose indices changed)", toPrintable(name)));
    }
}

}  // namespace normalscope
