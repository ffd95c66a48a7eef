#pragma once

#include "core/formats/gltf/gltf_builder.h"
#include "core/formats/gltf/gltf_layout.h"

namespace normalscope {

/// Writes the normals, tangents and winding order of the edited meshes to the document copy in `builder`.
void patchGltfMeshes(const GltfLayout& layout, const Model& model, const Scene& editedScene,
                     GltfBuilder& builder, ExportReport& report);

}  // namespace normalscope
