#pragma once

#include "core/formats/common/image_loader.h"
#include "core/formats/fbx/fbx_objects.h"

#include <unordered_map>

namespace normalscope {

class ExportPlan;
class FbxEditor;

/// The texture objects of a file, with their embedded or external images.
class FbxTextures {
public:
    /// Adds every image to the scene of `model`.
    FbxTextures(const FbxGraph& graph, Model& model);

    /// Assigns the texture or layered texture `object`, which is connected to `property`, to the matching map
    /// of `material`. Returns false if there is no such map.
    bool assignTexture(Material& material, std::string_view property, const FbxObject& object,
                       std::span<const FbxRecord* const> uvLayers) const;

    /// Writes the replaced images, and plans copies of the external ones that the output would not otherwise
    /// find.
    void exportImages(FbxEditor& editor, const Model& model, const Scene& edited, ExportPlan& plan) const;

private:
    struct Entry {
        Index image = kInvalidIndex;
        std::string reference;  ///< Of an external image
    };

    const FbxGraph& graph_;
    std::unordered_map<const FbxObject*, Entry> entries_;
};

/// The textures that a version 6 model assigns to its polygons instead of to its materials.
class FbxLayerTextures {
public:
    explicit FbxLayerTextures(const FbxObject& model);

    /// Returns the textures of `polygon`, with the properties that version 7 would connect them to.
    [[nodiscard]] std::vector<FbxConnection> findTextures(Index polygon) const;

private:
    std::vector<const FbxObject*> textures_;
    std::map<std::string_view, Buffer<std::int32_t>> indicesByProperty_;
};

}  // namespace normalscope
