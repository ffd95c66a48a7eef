#pragma once

#include "core/base/task.h"
#include "core/diagnose/finding.h"
#include "core/scene/scene.h"

namespace normalscope {

/// Replaces the normal maps that `findings` of the kinds in `isNormalMapKind` report. Leaves an image that
/// also serves another purpose, and an object-space map with overlapping UVs.
[[nodiscard]] Scene repairNormalMaps(Scene scene, std::span<const Finding> findings, Task& task);

/// Recomputes the tangents of `faces`, and leaves all others.
[[nodiscard]] Mesh repairTangents(const Scene& scene, const Mesh& mesh, std::span<const Index> faces,
                                  Task& task);

}  // namespace normalscope
