#pragma once

#include "core/formats/common/source_model.h"

namespace normalscope {

/// Parses `model.bytes` as OFF into `model`.
void readOff(Model& model, Task& task);

}  // namespace normalscope
