#pragma once

#include "core/formats/common/export_plan.h"

namespace normalscope {

/// Writes a static scene as Collada 1.4.1.
SceneInventory writeCollada(const Scene& source, ExportPlan& plan, Task& task);

}  // namespace normalscope
