#include "core/image/pcx.h"

#include "core/base/parallel.h"

namespace normalscope {
namespace {

constexpr std::size_t kHeaderSize = 128;
constexpr std::size_t kPaletteSize = 768;
constexpr std::size_t kPlaneCountOffset = 65;
constexpr std::size_t kRowStrideOffset = 66;

Array<std::uint8_t> decodeRle(std::string_view encoded, std::size_t expectedSize) {
    constexpr std::uint8_t kRunMarker = 0xC0;
    Array<std::uint8_t> data;
    for (std::size_t offset = 0; offset < encoded.size() && data.size() < expectedSize; ++offset) {
        const auto byte = static_cast<std::uint8_t>(encoded[offset]);
        if (byte < kRunMarker) {
            data.push_back(byte);
        } else if (++offset < encoded.size()) {
            data.insert(data.end(), static_cast<std::size_t>(byte - kRunMarker),
                        static_cast<std::uint8_t>(encoded[offset]));
        }
    }
    return data;
}

}  // namespace

std::optional<glm::ivec2> readPcxSize(const Bytes& bytes) {
    if (bytes.size() <= kHeaderSize || bytes[0] != '\n' || bytes[2] != 1 || bytes[3] != 8) {
        return std::nullopt;
    }
    const glm::ivec4 window = loadUnaligned<glm::u16vec4>(&bytes[4]);
    const glm::ivec2 size(window[2] - window[0] + 1, window[3] - window[1] + 1);
    const char planeCount = bytes[kPlaneCountOffset];
    const bool isValid = size.x > 0 && size.y > 0 &&
                         size.x <= loadUnaligned<std::uint16_t>(&bytes[kRowStrideOffset]) &&
                         (planeCount == 1 || planeCount == 3 || planeCount == 4);
    return isValid ? std::optional(size) : std::nullopt;
}

std::optional<DecodedImage> decodePcx(const Bytes& bytes) {
    const std::optional<glm::ivec2> size = readPcxSize(bytes);
    if (!size) return std::nullopt;
    const std::size_t planeCount = static_cast<std::uint8_t>(bytes[kPlaneCountOffset]);
    const std::size_t rowStride = loadUnaligned<std::uint16_t>(&bytes[kRowStrideOffset]);
    const std::size_t paletteSize = planeCount == 1 ? kPaletteSize : 0;
    if (bytes.size() < kHeaderSize + paletteSize) return std::nullopt;
    const std::size_t expectedSize = rowStride * planeCount * size->y;
    const Array<std::uint8_t> data = decodeRle(
        asStringView(bytes).substr(kHeaderSize, bytes.size() - kHeaderSize - paletteSize), expectedSize);
    if (data.size() < expectedSize) return std::nullopt;

    const std::size_t width = size->x;
    return DecodedImage{
        size->x, size->y, generateArray(width * size->y, [&](std::size_t i) {
            const std::uint8_t* sample = &data[i / width * rowStride * planeCount + i % width];
            if (planeCount == 1) {
                return glm::u8vec4(
                    loadUnaligned<glm::vec<3, std::uint8_t>>(bytes.end() - kPaletteSize + 3UZ * *sample),
                    255);
            }
            return glm::u8vec4(sample[0], sample[rowStride], sample[2 * rowStride],
                               planeCount == 4 ? sample[3 * rowStride] : 255);
        })};
}

}  // namespace normalscope
