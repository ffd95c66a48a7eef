#pragma once

#include "core/formats/gltf/gltf_layout.h"

namespace normalscope {

enum class PrimitiveMode : std::uint8_t {
    Points,
    Lines,
    LineLoop,
    LineStrip,
    Triangles,
    TriangleStrip,
    TriangleFan
};

[[nodiscard]] PrimitiveMode getPrimitiveMode(const Json& primitive);

/// Reads every mesh into `model`, whose materials are read already, and into `layout.meshes`.
void readGltfMeshes(const AccessorReader& accessors, GltfLayout& layout, Model& model, Task& task);

}  // namespace normalscope
