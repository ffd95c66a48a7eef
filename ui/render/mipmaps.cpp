#include "ui/render/mipmaps.h"

#include "core/base/parallel.h"
#include "core/image/normal_map.h"
#include "ui/render/image_file.h"

namespace normalscope {
namespace {

/// Returns an empty image if `bytes` cannot be decoded.
DecodedImage decodeBaseLevel(const Bytes& bytes) {
    if (std::optional<DecodedImage> pixels = decodeImage(bytes)) return std::move(*pixels);
    // Fall back to Qt, which supports WebP and TIFF.
    return toPixels(QImage::fromData(QByteArrayView(bytes.data(), std::ssize(bytes))));
}

/// Returns the rounded mean of exactly four texels.
glm::u8vec4 averageTexels(auto... texels) {
    // SWAR: sums two alternate channels at a time, which leaves 8 bits for each carry.
    constexpr std::uint32_t kEvenChannelMask = 0x00FF'00FF;
    const auto averageChannelPair = [&](int shift) {
        return (((std::bit_cast<std::uint32_t>(texels) >> shift & kEvenChannelMask) + ... + 0x0002'0002) >>
                    2 &
                kEvenChannelMask)
               << shift;
    };
    return std::bit_cast<glm::u8vec4>(averageChannelPair(0) | averageChannelPair(8));
}

/// Applies a 2 × 2 box filter. For an odd dimension, skips one row or column near the center.
DecodedImage downsampleImage(const DecodedImage& source) {
    const auto getSourceCoordinate = [](int i, int dimension) {
        return 2 * std::size_t(i) + (dimension % 2 != 0 && 4 * i >= dimension ? 1 : 0);
    };
    DecodedImage destination{std::max(source.width / 2, 1), std::max(source.height / 2, 1), {}};
    destination.rgba.resize(std::size_t(destination.width) * destination.height);
    forEachJob(destination.height, [&](std::size_t y) {
        const glm::u8vec4* upperRow =
            &source.rgba[getSourceCoordinate(static_cast<int>(y), source.height) * source.width];
        const glm::u8vec4* lowerRow = upperRow + (source.height > 1 ? source.width : 0);
        glm::u8vec4* destinationRow = &destination.rgba[y * destination.width];
        for (int x = 0, sourceWidth = source.width, destinationWidth = destination.width;
             x < destinationWidth; ++x) {
            const std::size_t left = getSourceCoordinate(x, sourceWidth);
            const std::size_t right = left + (sourceWidth > 1 ? 1 : 0);
            destinationRow[x] =
                averageTexels(upperRow[left], upperRow[right], lowerRow[left], lowerRow[right]);
        }
    });
    return destination;
}

}  // namespace

std::shared_ptr<const MipChain> decodeMipChain(const Bytes& bytes, bool isBumpMap) {
    MipChain levels;
    levels.push_back(decodeBaseLevel(bytes));
    if (levels[0].rgba.empty()) return nullptr;
    if (isBumpMap && isHeightMap(levels[0])) levels[0] = convertHeightMap(levels[0]);
    while (levels.back().rgba.size() > 1) levels.push_back(downsampleImage(levels.back()));
    return std::make_shared<const MipChain>(std::move(levels));
}

}  // namespace normalscope
