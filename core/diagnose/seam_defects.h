#pragma once

#include "core/diagnose/normal_defects.h"
#include "core/geometry/borders.h"
#include "core/orientation/scene_structure.h"

namespace normalscope {

/// Where the open edges of a scene meet, within and between meshes.
struct SceneSeams {
    SceneSeams(const SceneStructure& structure, Task& task);

    /// Returns the indices of the seams whose normals differ, although the surface around them is as curved
    /// and smooth.
    [[nodiscard]] Array<Index> findCracks(const SceneStructure& structure) const;

    /// Each returns corners by mesh, in ascending order.
    [[nodiscard]] std::vector<Array<Index>> listEdges(std::span<const Index> seamIndices) const;
    [[nodiscard]] std::vector<Array<Index>> listClosedEdges() const;
    [[nodiscard]] std::vector<Array<Index>> listTJunctions() const;

    std::vector<BorderedSurface> surfaces;
    Borders borders;
};

}  // namespace normalscope
