#pragma once

#include "core/formats/gltf/gltf_builder.h"

namespace normalscope {

/// Compresses the plain accessors of the triangle list `primitive`, which no other primitive may use.
/// Attributes are quantized as in `sourceBytes`, the Draco data of `sourceExtension`, so that unedited values
/// stay the same. Recomputed normals get more bits.
void compressDracoPrimitive(GltfBuilder& builder, Json& primitive, const Json& sourceExtension,
                            const Bytes& sourceBytes, bool hasRecomputedNormals);

}  // namespace normalscope
