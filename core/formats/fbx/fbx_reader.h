#pragma once

#include "core/formats/common/source_model.h"

namespace normalscope {

void readFbx(Model& model, Task& task);

}  // namespace normalscope
