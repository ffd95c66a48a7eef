#include "ui/render/image_file.h"

#include "core/base/atomic_file.h"
#include "core/base/text.h"
#include "core/formats/common/export_plan.h"

#include <QBuffer>
#include <QFile>
#include <QImageReader>

namespace normalscope {

constexpr const char* kSoftwareName = "Normalscope render";

bool isRenderedImage(const Path& path) {
    return QImageReader(QFile::decodeName(path.c_str())).text("Software") == kSoftwareName;
}

void validateImagePath(const Path& path) {
    const std::string extension = getFileExtension(path);
    if (extension != "png" && extension != "jpg" && extension != "jpeg") {
        throwError(ErrorCode::InvalidArgument,
                   "cannot write {}: the image file extension must be .png or .jpg",
                   quoteText(path.string()));
    }
}

DecodedImage toPixels(const QImage& image) {
    const QImage rgba = image.convertToFormat(QImage::Format_RGBA8888);
    const auto* texels = reinterpret_cast<const glm::u8vec4*>(rgba.constBits());
    return {rgba.width(), rgba.height(), {texels, texels + rgba.sizeInBytes() / 4}};
}

QByteArray encodeImage(const QImage& image, const std::string& extension) {
    if (extension == "png") return QByteArrayView(encodePng(toPixels(image), kSoftwareName)).toByteArray();
    constexpr int kJpegQuality = 85;
    QBuffer buffer;
    if (!image.save(&buffer, extension.c_str(), kJpegQuality))
        throwError(ErrorCode::InvalidArgument, "cannot encode the image as {}", extension);
    return buffer.data();
}

void writeImage(const Path& path, const QImage& image) {
    validateImagePath(path);
    writeFile(path, encodeImage(image, getFileExtension(path)).toStdString());
}

}  // namespace normalscope
