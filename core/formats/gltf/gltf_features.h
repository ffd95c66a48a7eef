#pragma once

#include "core/formats/gltf/gltf_layout.h"

namespace normalscope {

/// Lists in `model` what the document holds beyond the scene, and reads the files that its extensions name.
void readGltfExtraFeatures(GltfLayout& layout, Model& model);

}  // namespace normalscope
