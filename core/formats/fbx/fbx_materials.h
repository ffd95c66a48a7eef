#pragma once

#include "core/formats/fbx/fbx_objects.h"
#include "core/scene/material.h"

namespace normalscope {

class FbxEditor;

/// Reads the colors and factors of a material object, without its textures.
[[nodiscard]] Material readFbxMaterial(const FbxObject& object);

/// Writes the differences between `original` and `edited` into the properties of `object`. Returns the
/// material that the output describes.
Material patchFbxMaterial(FbxEditor& editor, const FbxObject& object, const Material& original,
                          const Material& edited);

}  // namespace normalscope
