#pragma once

#include "core/base/task.h"
#include "core/scene/scene.h"

namespace normalscope {

/// Whether every edge joins exactly two faces, within each mesh or else across the meshes in the rest pose.
/// Winding within a mesh does not matter.
[[nodiscard]] bool isWatertight(Scene scene, Task& task);

}  // namespace normalscope
