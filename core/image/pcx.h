#pragma once

#include "core/image/image.h"

namespace normalscope {

/// Returns the dimensions of a PCX image with 1, 3 or 4 planes of 8 bits, or `nullopt` for other data.
[[nodiscard]] std::optional<glm::ivec2> readPcxSize(const Bytes& bytes);

/// Returns `nullopt` if the image is truncated.
[[nodiscard]] std::optional<DecodedImage> decodePcx(const Bytes& bytes);

}  // namespace normalscope
