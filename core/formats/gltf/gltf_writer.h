#pragma once

#include "core/formats/common/export_plan.h"

namespace normalscope {

/// Writes `scene` with its node hierarchy, skins, morph targets and animation clips.
SceneInventory writeGltf(const Scene& scene, ExportPlan& plan, Task& task);

}  // namespace normalscope
