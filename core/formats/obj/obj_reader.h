#pragma once

#include "core/formats/common/source_model.h"

namespace normalscope {

/// Parses `model.bytes` into `model`. Each `o` statement starts a mesh. If there is none, each `g` group
/// becomes a mesh, provided that no two groups share a vertex.
void readObj(Model& model, Task& task);

}  // namespace normalscope
