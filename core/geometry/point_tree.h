#pragma once

#include "core/base/buffer.h"
#include "core/base/math.h"

namespace normalscope {

/// Nearest-neighbor search over a point set, using nanoflann's k-d tree. Thread-safe.
class KdTree {
public:
    explicit KdTree(Buffer<vec3> points);

    /// Finds up to `neighborIndices.size()` points nearest to `queryPosition`, sorted by distance, and writes
    /// their indices and squared distances. Returns the number of points found.
    std::size_t findNearestNeighbors(const vec3& queryPosition, std::span<Index> neighborIndices,
                                     std::span<float> squaredDistances) const;

private:
    struct Impl;
    std::shared_ptr<const Impl> impl_;
};

}  // namespace normalscope
