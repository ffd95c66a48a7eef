#pragma once

#include "core/formats/common/source_model.h"

namespace normalscope {

/// Parses `model.bytes` as STL into `model`, with one mesh per solid. STL is unindexed, so corners are
/// welded. A zero facet normal is replaced with the geometric normal implied by the winding.
void readStl(Model& model, Task& task);

}  // namespace normalscope
