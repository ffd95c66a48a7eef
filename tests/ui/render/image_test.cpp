#include "core/image/image.h"

#include "ui/render/image_file.h"

#include <QBuffer>

#include <gmock/gmock.h>

namespace normalscope::testing {
namespace {

/// The odd dimensions expose row padding errors.
QImage makeGradientImage() {
    QImage image(37, 21, QImage::Format_ARGB32);
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x)
            image.setPixel(x, y, qRgba(7 * x, 12 * y, 90, x < 9 ? 0 : 255));
    }
    return image;
}

Bytes encodeWithQt(const QImage& image, const char* format) {
    QBuffer buffer;
    EXPECT_TRUE(image.save(&buffer, format));
    return toBytes(buffer.data().toStdString());
}

QImage decodeWithQt(const Bytes& bytes) {
    return QImage::fromData(QByteArrayView(bytes.data(), std::ssize(bytes)));
}

TEST(Image, DecodingMatchesQtForEveryFormat) {
    for (const char* fileFormat : {"png", "jpg", "bmp"}) {
        for (const QImage::Format format :
             {QImage::Format_Mono, QImage::Format_Indexed8, QImage::Format_Grayscale8, QImage::Format_RGB888,
              QImage::Format_ARGB32, QImage::Format_RGBA64}) {
            const Bytes bytes = encodeWithQt(makeGradientImage().convertToFormat(format), fileFormat);
            const DecodedImage pixels = decodeImage(bytes).value_or(DecodedImage());
            EXPECT_EQ(pixels.width, makeGradientImage().width());
            EXPECT_TRUE(pixels.rgba == toPixels(decodeWithQt(bytes)).rgba) << fileFormat << " " << format;
        }
    }
}

TEST(Image, RejectsTruncatedPng) {
    const Bytes encoded = encodeWithQt(makeGradientImage(), "png");
    EXPECT_FALSE(decodeImage(encoded.getSlice(0, encoded.size() / 2)));
}

TEST(Image, PngEncodingIsLosslessAndOmitsUnusedAlpha) {
    for (const QImage& image :
         {makeGradientImage(), makeGradientImage().convertToFormat(QImage::Format_RGB32)}) {
        const QImage decoded = decodeWithQt(encodePng(toPixels(image)));
        EXPECT_EQ(decoded.hasAlphaChannel(), image.hasAlphaChannel());
        EXPECT_TRUE(toPixels(decoded).rgba == toPixels(image).rgba);
    }
}

}  // namespace
}  // namespace normalscope::testing
