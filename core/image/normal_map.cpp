#include "core/image/normal_map.h"

#include "core/base/parallel.h"
#include "core/scene/material.h"

namespace normalscope {

namespace {

using Decoding = NormalMapStatistics::Decoding;

/// Returns the component of a normal that each byte stands for.
const std::array<float, 256>& getDecodingTable(std::size_t decoding) {
    static const auto tables = [] {
        std::array<std::array<float, 256>, Decoding::DecodingCount> result{};
        for (std::size_t byte = 0; byte < 256; ++byte) {
            const vec3 value(static_cast<float>(byte) / 255);
            result[Decoding::Plain][byte] = 2 * value.x - 1;
            result[Decoding::RemoveGamma][byte] = 2 * toLinear(value).x - 1;
            result[Decoding::ApplyGamma][byte] = 2 * toSrgb(value).x - 1;
        }
        return result;
    }();
    return tables.at(decoding);
}

vec3 decodeTexel(const glm::u8vec4& texel, const std::array<float, 256>& table) {
    return {table[texel.r], table[texel.g], table[texel.b]};
}

void addColorSample(NormalMapStatistics& statistics, const glm::u8vec4& texel) {
    constexpr int kTolerance = 6;
    const auto [darkest, brightest] = std::minmax({texel.r, texel.g, texel.b});
    if (brightest <= kTolerance) return;
    ++statistics.sampleCount;
    statistics.colorSum += vec3(texel) / 255.0F;
    if (brightest - darkest <= kTolerance) ++statistics.grayCount;
    if (texel.b <= kTolerance) ++statistics.noBlueCount;
    for (std::size_t decoding = 0; decoding < Decoding::DecodingCount; ++decoding) {
        const vec3 normal = decodeTexel(texel, getDecodingTable(decoding));
        if (std::abs(computeSquaredLength(normal) - 1) > 0.15F) continue;
        ++statistics.unitCounts.at(decoding);
        if (decoding == Decoding::Plain && normal.z < -0.2F) ++statistics.backwardCount;
    }
}

/// Compares the two cross derivatives on 2 × 2 boxes of 2^`scale` texels, from `corner` on.
void addCurlSample(NormalMapStatistics& statistics, const DecodedImage& image, const glm::ivec2& corner,
                   int scale) {
    // Smaller differences count less, because rounding and compression cause most of them.
    constexpr float kSquaredNoise = 1000;
    const int boxSize = 1 << scale;
    if (corner.x + 2 * boxSize > image.width || corner.y + 2 * boxSize > image.height) return;
    glm::ivec2 differences(0);
    for (int y = 0; y < 2 * boxSize; ++y) {
        const glm::u8vec4* row = &image.rgba[std::size_t(corner.y + y) * image.width + corner.x];
        for (int x = 0; x < boxSize; ++x)
            differences += glm::ivec2((y < boxSize ? 1 : -1) * (row[x].r + row[x + boxSize].r),
                                      row[x + boxSize].g - row[x].g);
    }
    const vec2 derivatives = vec2(differences) / static_cast<float>(boxSize * boxSize);
    const float energy = computeSquaredLength(derivatives);
    statistics.curlSum[scale] += 2 * derivatives.x * derivatives.y / (energy + kSquaredNoise);
    statistics.curlWeight[scale] += energy / (energy + kSquaredNoise);
}

}  // namespace

NormalMapStatistics& NormalMapStatistics::operator+=(const NormalMapStatistics& other) {
    sampleCount += other.sampleCount;
    grayCount += other.grayCount;
    backwardCount += other.backwardCount;
    noBlueCount += other.noBlueCount;
    colorSum += other.colorSum;
    for (std::size_t i = 0; i < DecodingCount; ++i) unitCounts.at(i) += other.unitCounts.at(i);
    curlSum += other.curlSum;
    curlWeight += other.curlWeight;
    curlSquaredSum += other.curlSquaredSum;
    return *this;
}

bool NormalMapStatistics::looksLikeNormalMap() const {
    const vec3 mean = colorSum / sampleCount;
    return mean.b > 0.7F && mean.b > std::max(mean.r, mean.g) + 0.12F && std::abs(mean.r - mean.g) < 0.25F;
}

NormalMapKind NormalMapStatistics::classify() const {
    constexpr float kMinCorrelation = 0.23F;
    constexpr float kMinSignificance = 3.5F;
    if (sampleCount == 0) return NormalMapKind::Undecided;
    const auto isMostly = [&](float count, float fraction) { return count > fraction * sampleCount; };
    if (isMostly(grayCount, 0.98F)) return NormalMapKind::Height;
    if (isMostly(noBlueCount, 0.98F)) return NormalMapKind::TwoChannel;
    if (isMostly(backwardCount, 0.12F) && isMostly(unitCounts[Plain], 0.8F))
        return NormalMapKind::ObjectSpace;
    if (!isMostly(unitCounts[Plain], 0.5F) && isMostly(unitCounts[RemoveGamma], 0.8F))
        return NormalMapKind::GammaEncoded;
    if (!isMostly(unitCounts[Plain], 0.5F) && isMostly(unitCounts[ApplyGamma], 0.8F))
        return NormalMapKind::GammaDecoded;
    // The strongest significant correlation of each sign. The blocks count as independent observations.
    float positive = 0;
    float negative = 0;
    for (int scale = 0; scale < vec4::length(); ++scale) {
        if (std::abs(curlSum[scale]) <= kMinSignificance * std::sqrt(curlSquaredSum[scale])) continue;
        positive = std::max(positive, curlSum[scale] / curlWeight[scale]);
        negative = std::max(negative, -curlSum[scale] / curlWeight[scale]);
    }
    // A map that was composed from sources in both conventions has both signs.
    if (!looksLikeNormalMap() ||
        std::max(positive, negative) < std::max(kMinCorrelation, 2 * std::min(positive, negative)))
        return NormalMapKind::Undecided;
    return positive > negative ? NormalMapKind::OpenGl : NormalMapKind::DirectX;
}

NormalMapAnalysis::NormalMapAnalysis(const DecodedImage& image) {
    constexpr int kMaxBlockCount = 128;
    constexpr int kMinBlockSize = 4;
    constexpr int kMaxSamplesPerSide = 8;
    const glm::ivec2 size(image.width, image.height);
    blockCounts = glm::clamp(size / kMinBlockSize, 1, kMaxBlockCount);
    blocks.resize(std::size_t(blockCounts.x) * blockCounts.y);
    forEachJob(blockCounts.y, [&](std::size_t row) {
        for (int column = 0; column < blockCounts.x; ++column) {
            const glm::ivec2 begin = glm::ivec2(column, row) * size / blockCounts;
            const glm::ivec2 end = glm::ivec2(column + 1, row + 1) * size / blockCounts;
            NormalMapStatistics block;
            for (int scale = 0; scale < vec4::length(); ++scale) {
                // An odd stride does not stay in phase with the blocks of JPEG.
                const glm::ivec2 stride = glm::max(
                    (size / blockCounts / kMaxSamplesPerSide << std::max(scale - 1, 0)) | 1, 1 << scale);
                const glm::ivec2 first = (begin + stride - 1) / stride * stride;
                for (int y = first.y; y < end.y; y += stride.y) {
                    for (int x = first.x; x < end.x; x += stride.x) {
                        if (scale == 0) addColorSample(block, image.rgba[std::size_t(y) * image.width + x]);
                        addCurlSample(block, image, {x, y}, scale);
                    }
                }
            }
            block.curlSquaredSum = block.curlSum * block.curlSum;
            blocks[row * blockCounts.x + column] = block;
        }
    });
}

NormalMapStatistics NormalMapAnalysis::sumBlocks(std::span<const std::uint8_t> isUsed) const {
    NormalMapStatistics sum;
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        if (isUsed.empty() || isUsed[i] != 0) sum += blocks[i];
    }
    return sum;
}

DecodedImage convertHeightMap(const DecodedImage& heights) {
    constexpr float kRelativeHeight = 0.02F;
    const float slopeScale = kRelativeHeight * static_cast<float>(heights.width) / (2 * 255);
    const auto getHeight = [&](int x, int y) {
        const glm::u8vec4& texel =
            heights.rgba[std::size_t(std::clamp(y, 0, heights.height - 1)) * heights.width +
                         std::clamp(x, 0, heights.width - 1)];
        return glm::dot(vec3(texel), vec3(0.2126F, 0.7152F, 0.0722F));
    };
    return {heights.width, heights.height, generateArray(heights.rgba.size(), [&](Index i) {
                const auto [y, x] =
                    std::pair(static_cast<int>(i / heights.width), static_cast<int>(i % heights.width));
                return encodeNormal(
                    glm::normalize(vec3(slopeScale * vec2(getHeight(x - 1, y) - getHeight(x + 1, y),
                                                          getHeight(x, y + 1) - getHeight(x, y - 1)),
                                        1)));
            })};
}

DecodedImage convertToNormalMap(DecodedImage image, NormalMapKind kind) {
    if (kind == NormalMapKind::Height) return convertHeightMap(image);
    const auto& table = getDecodingTable(kind == NormalMapKind::GammaEncoded   ? Decoding::RemoveGamma
                                         : kind == NormalMapKind::GammaDecoded ? Decoding::ApplyGamma
                                                                               : Decoding::Plain);
    forEachIndex(image.rgba.size(), [&](Index i) {
        vec3 normal = decodeTexel(image.rgba[i], table);

        if (kind == NormalMapKind::TwoChannel)
            normal.z = std::sqrt(std::max(0.0F, 1 - computeSquaredLength(vec2(normal))));
        image.rgba[i] = encodeNormal(normal, image.rgba[i].a);
    });
    return image;
}

}  // namespace normalscope
