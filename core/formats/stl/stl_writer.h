#pragma once

#include "core/formats/common/export_plan.h"

namespace normalscope {

/// Writes the triangles of a baked scene, each with its geometric normal.
SceneInventory writeStl(const Scene& scene, ExportPlan& plan, Task& task);

}  // namespace normalscope
