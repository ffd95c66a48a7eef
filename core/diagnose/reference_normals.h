#pragma once

#include "core/base/task.h"
#include "core/scene/scene.h"

namespace normalscope {

/// Returns `scene` with the normals of `otherVersion`, which has faces and the same world coordinates. A
/// corner takes the normal of the corner that `compareScenes` pairs it with, or else that of the closest
/// surface point.
[[nodiscard]] Scene adoptReferenceNormals(const Scene& scene, const Scene& otherVersion, Task& task);

}  // namespace normalscope
