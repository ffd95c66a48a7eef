#pragma once

#include "core/formats/gltf/gltf_accessors.h"
#include "core/formats/gltf/gltf_uri.h"

namespace normalscope {

/// Maps the primitives of a glTF mesh to vertex and corner ranges of a `Mesh`.
struct GltfMeshLayout {
    struct Primitive {
        Index primitiveIndex;
        Index firstCorner;
        Index cornerCount;
    };
    /// Primitives that share their attribute accessors, and therefore their vertices.
    struct VertexSet {
        Index firstVertex;
        Index vertexCount;
        std::vector<Primitive> primitives;
    };

    std::vector<VertexSet> vertexSets;
};

inline constexpr const char* kExtraChunksFeature = "additional GLB chunks";

/// Calls `visit(object)` for each object in an extension of `root` that names a file.
template <class Value, class Visitor>
void forEachExtensionUri(Value& root, const Visitor& visit) {
    const auto visitMember = [&](const std::string& key, Value& value) {
        if (key != "extras" && hasExternalUri(value)) visit(value);
        for (std::size_t i = 0; value.is_array() && i < value.size(); ++i) {
            if (hasExternalUri(value[i])) visit(value[i]);
        }
        return key != "extras";
    };
    if (!root.contains("extensionsUsed")) return;
    forEachMember(root, [&](const std::string& key, Value& value) {
        if (key == "extensions") forEachMember(value, visitMember);
        return key != "extensions" && key != "extras";
    });
}

/// Maps a scene to its source glTF document. Mesh and material indices are the same in both.
struct GltfLayout final : Model::Patcher {
    GltfDocument document;
    std::vector<GltfMeshLayout> meshes;
    std::vector<Index> sceneImageIndices;  ///< Scene image index for each glTF image, or `kInvalidIndex`

    std::map<std::string, Image> extensionFiles;  ///< The files that extensions name, by URI

    [[nodiscard]] FeatureDigests digestExtraFeatures(const Model& model) const override;
    void patch(const Model& model, const Scene& editedScene, ExportPlan& plan, Task& task) const override;
};

}  // namespace normalscope
