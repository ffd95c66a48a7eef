#pragma once

#include "core/formats/common/source_model.h"

namespace normalscope {

void read3mf(Model& model, Task& task);

}  // namespace normalscope
