#pragma once

#include "core/base/task.h"
#include "core/scene/scene.h"

namespace normalscope {

/// Statistics of the per-corner differences between two sets of normals.
struct NormalDifference {
    std::size_t comparedCount = 0;
    std::size_t changedCount =
        0;  ///< Normals that differ by more than 0.02°, which exceeds file rounding errors
    float maxSquaredChord = 0;  ///< Squared distance between unit normals

    /// `a` and `b` are unit vectors, or zero for an invalid normal, which counts as 180° from any valid one.
    /// Returns the squared chord between them.
    float addNormalPair(const vec3& a, const vec3& b);
    NormalDifference& operator+=(const NormalDifference& other);
    [[nodiscard]] double getMaxDegrees() const;
};

/// Compares the normals of mesh `before` with those of its edited version `after`, where both have normals.
[[nodiscard]] NormalDifference compareEditedNormals(const Mesh& before, const Mesh& after);

struct SceneComparison {
    NormalDifference normals;
    double meanDegrees = 0;
    std::vector<std::string> otherDifferences;  ///< Descriptions of differences other than normals
};

/// Compares two scenes in world space. Corners are matched by position, so vertex splits, element order and
/// file format do not affect the result. Missing normals are generated as for display.
[[nodiscard]] SceneComparison compareScenes(const Scene& a, const Scene& b, Task& task);

}  // namespace normalscope
