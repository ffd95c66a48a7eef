#pragma once

#include "core/formats/common/source_model.h"

namespace normalscope {

/// Parses `model.bytes` into `model`.
void readPly(Model& model, Task& task);

}  // namespace normalscope
