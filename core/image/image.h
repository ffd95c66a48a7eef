#pragma once

#include "core/base/math.h"
#include "core/scene/material.h"

#include <optional>

namespace normalscope {

/// Decoded RGBA pixels, top row first.
struct DecodedImage {
    int width = 0;
    int height = 0;
    Array<glm::u8vec4> rgba;
};

/// Linear RGB pixels, top row first.
struct HdrImage {
    int width = 0;
    int height = 0;
    Array<vec3> rgb;
};

/// Decodes a Radiance image.
[[nodiscard]] std::optional<HdrImage> decodeHdrImage(const Bytes& bytes);

/// Detects the image format from the content of `bytes`. Returns its file extension, or `nullopt` if unknown.
[[nodiscard]] std::optional<std::string> detectImageFormat(const Bytes& bytes);

/// Whether the dimensions in the image header exceed `limits`.
[[nodiscard]] bool exceedsImageLimits(const Bytes& bytes);

/// Decodes PNG, JPEG, BMP, TGA, GIF, PSD and PCX.
[[nodiscard]] std::optional<DecodedImage> decodeImage(const Bytes& bytes);

/// Uses the fastest compression level, and omits the alpha channel if all pixels are opaque.
/// A non-empty `software` is stored in a text chunk with the keyword "Software".
[[nodiscard]] Bytes encodePng(const DecodedImage& pixels, std::string software = {});

/// Returns a PNG or JPEG `image` unchanged and transcodes others to PNG, for compatibility. Returns
/// `nullopt` if decoding fails.
[[nodiscard]] std::optional<Image> toPngOrJpeg(const Image& image);

}  // namespace normalscope
