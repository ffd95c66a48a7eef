#pragma once

#include "core/base/files.h"
#include "core/image/image.h"

#include <QImage>

namespace normalscope {

[[nodiscard]] DecodedImage toPixels(const QImage& image);

/// Throws `Error` unless the extension is that of PNG or JPEG.
void validateImagePath(const Path& path);
[[nodiscard]] QByteArray encodeImage(const QImage& image, const std::string& extension);
void writeImage(const Path& path, const QImage& image);

/// Returns whether `path` is a PNG that `writeImage` wrote.
[[nodiscard]] bool isRenderedImage(const Path& path);

}  // namespace normalscope
