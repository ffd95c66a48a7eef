#include "ui/render/arrow_anchors.h"

#include "core/base/csr_array.h"
#include "core/base/parallel.h"
#include "core/geometry/measure.h"
#include "core/geometry/morton.h"

#include <bit>

namespace normalscope {

ArrowAnchors::ArrowAnchors(std::span<const vec3> positions) {
    constexpr Index kRemainderLevel = kMortonLevels + 1;
    const Array<std::uint64_t> mortonKeys = computeMortonOrder(positions);
    Array<Index> levels(positions.size());
    forEachBlock(mortonKeys.size(), [&](std::size_t begin, std::size_t end) {
        const auto getPosition = [&](std::size_t i) { return positions[static_cast<Index>(mortonKeys[i])]; };
        for (std::size_t i = begin, firstInCell = begin; i < end; ++i) {
            __builtin_prefetch(&positions[static_cast<Index>(mortonKeys[std::min(i + 32, end - 1)])]);
            const auto differingBits =
                static_cast<Index>(i == 0 ? kInvalidIndex : (mortonKeys[i] ^ mortonKeys[i - 1]) >> 32);
            levels[i] =
                kRemainderLevel - std::min<Index>(kRemainderLevel, (std::bit_width(differingBits) + 2) / 3);
            firstInCell = differingBits != 0 ? i : firstInCell;
            // Coincident vertices share a level, so that a hard edge shows all of its arrows.
            levels[i] = levels[getPosition(i) == getPosition(firstInCell) ? firstInCell : i];
        }
    });
    const CsrArray indicesByLevel = groupByKey(levels, kRemainderLevel + 1);
    sortedIndices = generateArray(
        mortonKeys.size(), [&](Index i) { return static_cast<Index>(mortonKeys[indicesByLevel.items[i]]); });
    levelEndOffsets.assign(indicesByLevel.offsets.begin() + 1, indicesByLevel.offsets.end());
    const Bounds bounds = computeBounds(positions);
    const dvec3 extent = bounds.max - bounds.min;
    rootCellSize = std::max({extent.x, extent.y, extent.z, 0.0});
}

}  // namespace normalscope
