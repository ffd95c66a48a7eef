#include "core/image/image.h"

#include "core/base/files.h"
#include "core/base/limits.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/image/pcx.h"

#include <spng.h>
#include <stb/stb_image.h>
#include <turbojpeg.h>

#include <algorithm>
#include <climits>

namespace normalscope {
namespace {

using namespace std::string_view_literals;

template <class T>
using UniqueHandle = std::unique_ptr<T, void (*)(T*)>;
using SpngContext = UniqueHandle<spng_ctx>;

const stbi_uc* getUnsignedData(const Bytes& bytes) {
    return reinterpret_cast<const stbi_uc*>(bytes.data());
}

int getStbBufferSize(const Bytes& bytes) {
    return static_cast<int>(std::min<std::size_t>(bytes.size(), INT_MAX));
}

std::optional<glm::ivec2> readImageSize(const Bytes& bytes) {
    if (const auto size = readPcxSize(bytes)) return size;
    glm::ivec2 size(0);
    if (bytes.empty() || stbi_info_from_memory(getUnsignedData(bytes), getStbBufferSize(bytes), &size.x,
                                               &size.y, nullptr) == 0) {
        return std::nullopt;
    }
    return glm::abs(size);
}

// The decoders below require `pixels` to be allocated with the dimensions of the image.

bool decodePng(const Bytes& bytes, DecodedImage& pixels) {
    const SpngContext png(spng_ctx_new(0), spng_ctx_free);
    spng_set_png_buffer(png.get(), bytes.data(), bytes.size());
    return spng_decode_image(png.get(), pixels.rgba.data(), std::span(pixels.rgba).size_bytes(),
                             SPNG_FMT_RGBA8, SPNG_DECODE_TRNS) == 0;
}

bool decodeJpeg(const Bytes& bytes, DecodedImage& pixels) {
    const std::unique_ptr<void, int (*)(tjhandle)> jpeg(tjInitDecompress(), tjDestroy);
    return tjDecompress2(jpeg.get(), getUnsignedData(bytes), bytes.size(),
                         reinterpret_cast<std::uint8_t*>(pixels.rgba.data()), pixels.width, 0, pixels.height,
                         TJPF_RGBA, TJFLAG_STOPONWARNING) == 0;
}

bool decodeWithStb(const Bytes& bytes, DecodedImage& pixels) {
    glm::ivec2 size(0);
    const UniqueHandle<void> data(
        stbi_load_from_memory(getUnsignedData(bytes), getStbBufferSize(bytes), &size.x, &size.y, nullptr, 4),
        stbi_image_free);
    if (!data || size != glm::ivec2(pixels.width, pixels.height)) return false;
    std::copy_n(static_cast<const glm::u8vec4*>(data.get()), pixels.rgba.size(), pixels.rgba.data());
    return true;
}

}  // namespace

std::optional<std::string> detectImageFormat(const Bytes& bytes) {
    static constexpr std::array<std::pair<std::string_view, const char*>, 11> kSignatures{
        {{"\x89PNG", "png"},
         {"\xFF\xD8\xFF", "jpg"},
         {"GIF8", "gif"},
         {"DDS |", "dds"},
         {"\xABKTX 20", "ktx2"},
         {"\xABKTX 11", "ktx"},
         {"II*\0"sv, "tif"},
         {"MM\0*"sv, "tif"},
         {"v/1\x01", "exr"},
         {"#?RADIANCE", "hdr"},
         {"8BPS", "psd"}}};
    const std::string_view text = asStringView(bytes);
    for (const auto& [signature, imageFormat] : kSignatures) {
        if (text.starts_with(signature)) return imageFormat;
    }
    if (text.size() > 12 && text.starts_with("RIFF") && text.substr(8, 4) == "WEBP") return "webp";
    if (text.size() > 12 && text.substr(4, 8) == "ftypavif") return "avif";
    if (readPcxSize(bytes)) return "pcx";
    if (!readImageSize(bytes)) return std::nullopt;
    if (text.starts_with("BM")) return "bmp";
    return text.starts_with("P5") || text.starts_with("P6") ? "pnm" : "tga";
}

bool exceedsImageLimits(const Bytes& bytes) {
    const glm::vec<2, std::size_t> size = readImageSize(bytes).value_or(glm::ivec2(0));
    return std::max(size.x, size.y) > limits::kMaxImageDimension ||
           size.x * size.y > limits::kMaxImagePixelCount;
}

std::optional<DecodedImage> decodeImage(const Bytes& bytes) {
    const std::optional<glm::ivec2> size = readImageSize(bytes);
    if (!size || size->x == 0 || size->y == 0 || exceedsImageLimits(bytes)) return std::nullopt;
    const std::optional<std::string> imageFormat = detectImageFormat(bytes);
    if (imageFormat == "pcx") return decodePcx(bytes);
    DecodedImage pixels{size->x, size->y, Array<glm::u8vec4>(std::size_t(size->x) * size->y)};
    // stb_image is slower, but decodes the other formats and CMYK JPEGs.
    if ((imageFormat == "png" && decodePng(bytes, pixels)) ||
        (imageFormat == "jpg" && decodeJpeg(bytes, pixels)) || decodeWithStb(bytes, pixels))
        return pixels;
    return std::nullopt;
}

Bytes encodePng(const DecodedImage& pixels, std::string software) {
    const bool isOpaque =
        std::ranges::all_of(pixels.rgba, [](const glm::u8vec4& pixel) { return pixel.a == 255; });
    const Array<glm::u8vec3> rgb = generateArray(isOpaque ? pixels.rgba.size() : 0,
                                                 [&](Index i) { return glm::u8vec3(pixels.rgba[i]); });
    const auto data = isOpaque ? std::as_bytes(std::span(rgb)) : std::as_bytes(std::span(pixels.rgba));
    spng_ihdr header{};
    header.width = pixels.width;
    header.height = pixels.height;
    header.bit_depth = 8;
    header.color_type = isOpaque ? SPNG_COLOR_TYPE_TRUECOLOR : SPNG_COLOR_TYPE_TRUECOLOR_ALPHA;

    const SpngContext png(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free);
    spng_set_option(png.get(), SPNG_ENCODE_TO_BUFFER, 1);
    spng_set_ihdr(png.get(), &header);
    spng_text text{"Software", SPNG_TEXT, software.size(), software.data(), 0, 0, nullptr, nullptr};
    if (!software.empty()) spng_set_text(png.get(), &text, 1);
    spng_set_option(png.get(), SPNG_IMG_COMPRESSION_LEVEL, 1);
    spng_set_option(png.get(), SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_UP);
    int errorCode =
        spng_encode_image(png.get(), data.data(), data.size(), SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
    std::size_t size = 0;
    const UniqueHandle<void> encoded(
        errorCode == 0 ? spng_get_png_buffer(png.get(), &size, &errorCode) : nullptr, std::free);
    if (!encoded) throwError(ErrorCode::WriteFailed, "cannot encode a PNG: {}", spng_strerror(errorCode));
    return toBytes({static_cast<const char*>(encoded.get()), size});
}

std::optional<Image> toPngOrJpeg(const Image& image) {
    const std::optional<std::string> imageFormat = detectImageFormat(image.bytes);
    if (imageFormat == "png" || imageFormat == "jpg") return image;
    const std::optional<DecodedImage> pixels = decodeImage(image.bytes);
    if (!pixels) return std::nullopt;
    return Image{Path(image.name).replace_extension("png").string(), encodePng(*pixels)};
}

std::optional<HdrImage> decodeHdrImage(const Bytes& bytes) {
    if (stbi_is_hdr_from_memory(getUnsignedData(bytes), getStbBufferSize(bytes)) == 0 ||
        exceedsImageLimits(bytes))
        return std::nullopt;
    HdrImage image;
    const UniqueHandle<void> data(stbi_loadf_from_memory(getUnsignedData(bytes), getStbBufferSize(bytes),
                                                         &image.width, &image.height, nullptr, 3),
                                  stbi_image_free);
    if (!data || image.width == 0 || image.height == 0) return std::nullopt;
    image.rgb.assign_range(
        std::span(static_cast<const vec3*>(data.get()), std::size_t(image.width) * image.height));
    return image;
}

}  // namespace normalscope
