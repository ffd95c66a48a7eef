#pragma once

#include "core/base/buffer.h"

#include <algorithm>

namespace normalscope {

/// Calls `callback(begin, end)` for consecutive slices of [0, `count`) with at most `maxSliceSize` elements.
void forEachSlice(std::size_t count, std::size_t maxSliceSize, const auto& callback) {
    for (std::size_t begin = 0; begin < count; begin += maxSliceSize)
        callback(begin, std::min(count, begin + maxSliceSize));
}

/// Calls `callback(slice)` for consecutive slices of `items` with at most `maxSliceSize` elements.
template <class T>
void forEachSlice(const Buffer<T>& items, std::size_t maxSliceSize, const auto& callback) {
    forEachSlice(items.size(), maxSliceSize,
                 [&](std::size_t begin, std::size_t end) { callback(items.getSlice(begin, end - begin)); });
}

}  // namespace normalscope
