#pragma once

// Conversions between glTF and scene conventions: materials, and top-left and bottom-left UV origins.

#include "core/formats/gltf/gltf_document.h"

namespace normalscope {

[[nodiscard]] Buffer<vec2> flipV(const Buffer<vec2>& uvs);

/// Returns the scene image index for each glTF image, or `kInvalidIndex`.
[[nodiscard]] std::vector<Index> readGltfImages(const GltfDocument& document, Model& model);

[[nodiscard]] Material readGltfMaterial(const Json& root, const Json& json,
                                        const std::vector<Index>& sceneImageIndices);

/// Writes to `json` the properties of `material` that differ from `original`, or all if `original` is null.
/// `getGltfImageIndex` maps a scene image index to a glTF image index or `kInvalidIndex`.
void writeGltfMaterial(Json& root, Json& json, const Material& material, const Material* original,
                       const std::function<Index(Index)>& getGltfImageIndex);

}  // namespace normalscope
