#pragma once

#include "core/base/task.h"
#include "core/formats/common/export_plan.h"

namespace normalscope {

/// Completes the report of `plan` with the edits that reached the output, and with the differences between
/// the inventories of `edited` and of the output. A patch also keeps the model's extra features, unless the
/// report lists them as lost.
void completeReport(const Model& model, const Scene& edited, bool isPatch, ExportPlan& plan, Task& task);

}  // namespace normalscope
