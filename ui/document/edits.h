#pragma once

#include "core/edit/flip.h"
#include "core/normals/normal_settings.h"
#include "ui/document/selection.h"

/// Factories for all scene edits that the GUI can submit.
namespace normalscope::edits {

[[nodiscard]] Edit makeRecomputeEdit(const Document& document, const NormalSettingsRequest& request,
                                     const MeshSelection& meshes);
/// Restores the normals and winding of the original scene.
[[nodiscard]] Edit makeRestoreEdit(const Document& document, const MeshSelection& meshes);
/// Flips the picked face, its shell, or the selected meshes, according to `extent`.
[[nodiscard]] Edit makeFlipEdit(const Selection& selection, FlipScope extent);
[[nodiscard]] bool canFlip(const Selection& selection, FlipScope extent);
/// `materialIndex` may equal the material count, which denotes the default material of faces that have none.
/// Keeps the material's name and maps.
[[nodiscard]] Edit makeMaterialEdit(Index materialIndex, const Material& material);
/// Replaces the one texture of an MD2 model.
[[nodiscard]] Edit makeSkinEdit(const Path& imagePath);
[[nodiscard]] Edit makeTextureEdit(Index materialIndex, Texture Material::* map, const Path& imagePath);

}  // namespace normalscope::edits
