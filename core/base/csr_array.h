#pragma once

#include "core/base/buffer.h"

namespace normalscope {

/// Item indices partitioned into groups, in compressed sparse row (CSR) layout.
struct CsrArray {
    Array<Index> offsets;  ///< Start of each group in `items`, followed by the item count
    Array<Index> items;

    [[nodiscard]] std::size_t size() const { return offsets.size() - 1; }
    std::span<const Index> operator[](std::size_t group) const {
        return {items.data() + offsets[group], items.data() + offsets[group + 1]};
    }
};

/// Assigns item i to group `keys[i]`, skipping keys equal to `kInvalidIndex`. The items of each group are
/// in ascending order.
[[nodiscard]] CsrArray groupByKey(std::span<const Index> keys, std::size_t groupCount);

}  // namespace normalscope
