#include "core/geometry/morton.h"

#include "core/base/csr_array.h"
#include "core/base/parallel.h"
#include "core/geometry/measure.h"

#include <array>

namespace normalscope {
namespace {

/// Inserts two zero bits between adjacent bits of the 10-bit value `bits`.
Index expandBits(Index bits) {
    bits = (bits | bits << 16) & 0x030000FF;
    bits = (bits | bits << 8) & 0x0300F00F;
    bits = (bits | bits << 4) & 0x030C30C3;
    return (bits | bits << 2) & 0x09249249;
}

constexpr int kRadixBits = 9;

/// One pass of a radix sort.
void sortByDigit(std::span<const std::uint64_t> keys, std::span<std::uint64_t> sortedKeys, int shift) {
    std::array<Index, 1 << kRadixBits> bucketOffsets{};
    for (const std::uint64_t key : keys) ++bucketOffsets[(key >> shift) % bucketOffsets.size()];
    convertCountsToOffsets(bucketOffsets);
    for (const std::uint64_t key : keys)
        sortedKeys[bucketOffsets[(key >> shift) % bucketOffsets.size()]++] = key;
}

}  // namespace

Array<std::uint64_t> computeMortonOrder(std::span<const vec3> positions) {
    const Bounds bounds = computeBounds(positions);
    const dvec3 extent = bounds.max - bounds.min;
    const double maxExtent = std::max({extent.x, extent.y, extent.z});
    const double scale = maxExtent > 0 ? ((1 << kMortonLevels) - 0.5) / maxExtent : 0;
    const Array<Index> mortonCodes = generateArray(positions.size(), [&](Index i) {
        const glm::ivec3 cell((dvec3(positions[i]) - bounds.min) * scale);
        return expandBits(cell.x) | expandBits(cell.y) << 1 | expandBits(cell.z) << 2;
    });
    // Partition by coarse cell first, so that the remaining sorts run in parallel and fit in the CPU cache.
    constexpr int kFineBits = 2 * kRadixBits;
    const int shift = mortonCodes.size() < kBlockSize ? 3 * kMortonLevels : kFineBits;
    const CsrArray cells =
        groupByKey(generateArray(mortonCodes.size(), [&](Index i) { return mortonCodes[i] >> shift; }),
                   1UZ << (3 * kMortonLevels - shift));
    Array<std::uint64_t> keys = generateArray(mortonCodes.size(), [&](Index i) {
        return std::uint64_t{mortonCodes[cells.items[i]]} << 32 | cells.items[i];
    });
    forEachJob(cells.size(), [&](std::size_t cell) {
        const std::span cellKeys(keys.data() + cells.offsets[cell], cells[cell].size());
        if (shift > kFineBits || cellKeys.size() < 64) return void(std::ranges::sort(cellKeys));
        Array<std::uint64_t> scratch(cellKeys.size());
        sortByDigit(cellKeys, scratch, 32);
        sortByDigit(scratch, cellKeys, 32 + kRadixBits);
    });
    return keys;
}

}  // namespace normalscope
