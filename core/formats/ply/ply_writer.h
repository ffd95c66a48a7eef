#pragma once

#include "core/formats/common/export_plan.h"

namespace normalscope {

/// Writes a baked scene as one mesh.
SceneInventory writePly(const Scene& scene, ExportPlan& plan, Task& task);

}  // namespace normalscope
