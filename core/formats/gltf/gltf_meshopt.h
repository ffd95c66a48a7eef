#pragma once

#include "core/formats/gltf/gltf_json.h"

namespace normalscope {

/// Decodes buffer view `viewIndex`, whose extension object is `compression`.
[[nodiscard]] Bytes decodeMeshopt(const Json& compression, const Bytes& compressedBytes,
                                  std::size_t viewIndex);

/// Compresses `bytes` without loss, by the "mode" and "byteStride" in `compression`. The mode "TRIANGLES" may
/// rotate the corners of a triangle.
[[nodiscard]] Bytes encodeMeshopt(const Json& compression, const Bytes& bytes);

}  // namespace normalscope
