#pragma once

#include "core/formats/gltf/gltf_builder.h"

namespace normalscope {

/// Adds a mesh with one primitive per submesh and returns its index, or `kInvalidIndex` if it has no
/// primitives. Adds the number of vertices created by splitting to `duplicatedVertexCount`.
Index writeGltfMesh(const Scene& scene, const Mesh& sourceMesh, GltfBuilder& builder,
                    std::size_t& duplicatedVertexCount, ExportReport& report, Task& task);

}  // namespace normalscope
