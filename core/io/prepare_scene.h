#pragma once

#include "core/base/task.h"
#include "core/formats/common/export_plan.h"

namespace normalscope {

/// Rewrites what the format of `plan` cannot store into what it can, and adds those changes to its report.
[[nodiscard]] Scene prepareScene(Scene scene, ExportPlan& plan, Task& task);

}  // namespace normalscope
