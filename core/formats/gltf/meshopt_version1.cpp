#include "core/formats/gltf/meshopt_version1.h"

#include "core/base/buffer.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace normalscope {
namespace {

constexpr std::size_t kMeshoptGroupSize = 16;
constexpr std::size_t kMeshoptBlockSize = 256;

/// Reads zeros past the end, which `isValid` then reports.
struct DeltaReader {
    std::string_view input;
    std::size_t offset = 0;

    [[nodiscard]] std::uint8_t getByte(std::size_t index) const {
        return index < input.size() ? static_cast<std::uint8_t>(input[index]) : 0;
    }
    [[nodiscard]] unsigned getTwoBits(std::size_t firstByte, std::size_t index) const {
        return getByte(firstByte + index / 4) >> (index % 4 * 2) & 3;
    }
    [[nodiscard]] bool isValid() const { return offset == input.size(); }

    void readGroup(unsigned bitCount, std::uint8_t* deltas) {
        const std::size_t packedOffset = std::exchange(offset, offset + 2UZ * bitCount);
        const unsigned sentinel = (1U << bitCount) - 1;
        for (unsigned i = 0; i < kMeshoptGroupSize && bitCount > 0; ++i) {
            const unsigned shift = bitCount == 1 ? i % 8 : 8 - bitCount - i * bitCount % 8;
            const unsigned value = getByte(packedOffset + i * bitCount / 8) >> shift & sentinel;
            deltas[i] =
                value == sentinel && bitCount < 8 ? getByte(offset++) : static_cast<std::uint8_t>(value);
        }
    }

    /// Returns the deltas of one byte of `count` elements.
    std::array<std::uint8_t, kMeshoptBlockSize> readDataBlock(unsigned controlMode, std::size_t count) {
        std::array<std::uint8_t, kMeshoptBlockSize> deltas{};
        for (std::size_t i = 0; controlMode == 3 && i < count; ++i) deltas[i] = getByte(offset++);
        if (controlMode >= 2) return deltas;
        const std::size_t groupCount = (count + kMeshoptGroupSize - 1) / kMeshoptGroupSize;
        const std::size_t headerOffset = std::exchange(offset, offset + (groupCount + 3) / 4);
        constexpr std::array<unsigned, 5> kBitCounts{0, 1, 2, 4, 8};
        for (std::size_t group = 0; group < groupCount; ++group)
            readGroup(kBitCounts[controlMode + getTwoBits(headerOffset, group)],
                      &deltas[group * kMeshoptGroupSize]);
        return deltas;
    }
};

/// Applies `delta` to the four bytes `previous`.
std::uint32_t applyChannelDelta(std::uint8_t channelMode, std::uint32_t previous, std::uint32_t delta) {
    if (channelMode % 16 == 2) return previous ^ std::rotr(delta, channelMode / 16);
    const unsigned laneBitCount = channelMode == 0 ? 8 : 16;
    const std::uint32_t laneMask = (1U << laneBitCount) - 1;
    std::uint32_t result = 0;
    for (unsigned shift = 0; shift < 32; shift += laneBitCount) {
        const std::uint32_t zigzag = delta >> shift & laneMask;
        result |= (((previous >> shift) + (zigzag % 2 == 0 ? zigzag / 2 : ~(zigzag / 2))) & laneMask)
                  << shift;
    }
    return result;
}

template <class Component>
void decodeYCoCg(std::span<char> colors) {
    using Signed = std::make_signed_t<Component>;
    for (std::size_t offset = 0; offset < colors.size(); offset += 4 * sizeof(Component)) {
        auto color = loadUnaligned<std::array<Component, 4>>(&colors[offset]);
        const int maxValue = std::max((1 << std::bit_width(color[3])) - 1, 1);
        const auto [y, co, cg, alpha] =
            std::array<int, 4>{color[0], std::bit_cast<Signed>(color[1]), std::bit_cast<Signed>(color[2]),
                               color[3] & maxValue / 2};
        std::ranges::transform(
            std::array{y + co - cg, y + cg, y - co - cg, 2 * alpha + alpha % 2}, color.begin(),
            [&](int value) {
                return static_cast<Component>(std::lround(static_cast<double>(value) *
                                                          std::numeric_limits<Component>::max() / maxValue));
            });
        std::memcpy(&colors[offset], color.data(), sizeof color);
    }
}

}  // namespace

bool decodeMeshoptAttributesV1(std::string_view input, std::size_t stride, std::span<char> output) {
    const std::size_t channelCount = stride / 4;
    const std::size_t paddedTailSize = std::max<std::size_t>(stride + channelCount, 24);
    if (input.size() <= paddedTailSize) return false;
    const std::string_view tail = input.substr(input.size() - stride - channelCount);
    DeltaReader reader{input.substr(1, input.size() - 1 - paddedTailSize)};
    const std::size_t maxBlockSize =
        std::min(8192 / stride / kMeshoptGroupSize * kMeshoptGroupSize, kMeshoptBlockSize);
    for (std::size_t first = 0, elementCount = output.size() / stride; first < elementCount;
         first += maxBlockSize) {
        const std::size_t count = std::min(maxBlockSize, elementCount - first);
        const std::size_t controlOffset = std::exchange(reader.offset, reader.offset + channelCount);
        for (std::size_t channel = 0; channel < channelCount; ++channel) {
            const auto mode = static_cast<std::uint8_t>(tail[stride + channel]);
            if (mode > 1 && mode % 16 != 2) return false;
            std::array<std::array<std::uint8_t, kMeshoptBlockSize>, 4> deltas{};
            for (std::size_t byte = 0; byte < 4; ++byte)
                deltas[byte] = reader.readDataBlock(reader.getTwoBits(controlOffset + channel, byte), count);
            auto value = loadUnaligned<std::uint32_t>(
                first == 0 ? &tail[4 * channel] : &output[(first - 1) * stride + 4 * channel]);
            for (std::size_t i = 0; i < count; ++i) {
                value = applyChannelDelta(mode, value,
                                          std::bit_cast<std::uint32_t>(std::array{
                                              deltas[0][i], deltas[1][i], deltas[2][i], deltas[3][i]}));
                std::memcpy(&output[(first + i) * stride + 4 * channel], &value, sizeof value);
            }
        }
    }
    return reader.isValid();
}

void decodeMeshoptColorFilter(std::span<char> colors, std::size_t stride) {
    stride == 4 ? decodeYCoCg<std::uint8_t>(colors) : decodeYCoCg<std::uint16_t>(colors);
}

}  // namespace normalscope
