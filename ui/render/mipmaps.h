#pragma once

#include "core/image/image.h"

namespace normalscope {

/// Mip levels from full resolution down to 1 × 1. Generated on the CPU, because `glGenerateMipmap` would
/// block the window's context.
using MipChain = std::vector<DecodedImage>;

/// Returns null if `bytes` cannot be decoded. If `isBumpMap` is true, a height map becomes a normal map.
[[nodiscard]] std::shared_ptr<const MipChain> decodeMipChain(const Bytes& bytes, bool isBumpMap = false);

}  // namespace normalscope
