#pragma once

#include "core/base/buffer.h"
#include "core/base/math.h"

namespace normalscope {

/// Arrow anchor points sorted by octree level: the prefix up to each level has one point per occupied cell.
/// Decimation by level is therefore spatially uniform and stable under camera motion.
struct ArrowAnchors {
    Array<Index> sortedIndices;
    /// End offset of each level in `sortedIndices`. The last level holds the remaining points of the leaf
    /// cells.
    Array<Index> levelEndOffsets;
    double rootCellSize = 0;  ///< Edge length of the level 0 cell

    explicit ArrowAnchors(std::span<const vec3> positions);
};

}  // namespace normalscope
