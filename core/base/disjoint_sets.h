#pragma once

#include "core/base/buffer.h"

#include <algorithm>
#include <numeric>

namespace normalscope {

/// Union-find. The root of a set is its smallest element, regardless of the merge order.
class DisjointSets {
public:
    explicit DisjointSets(std::size_t elementCount = 0) { reset(elementCount); }

    void reset(std::size_t elementCount) {
        parents_.resize(elementCount);
        std::ranges::iota(parents_, Index{0});
    }
    Index findRoot(Index element) {
        while (parents_[element] != element) element = parents_[element] = parents_[parents_[element]];
        return element;
    }
    /// Merges the sets that contain `a` and `b`. Returns whether they were distinct.
    bool mergeSets(Index a, Index b) {
        a = findRoot(a);
        b = findRoot(b);
        parents_[std::max(a, b)] = std::min(a, b);
        return a != b;
    }

private:
    Array<Index> parents_;
};

}  // namespace normalscope
