#pragma once

#include "core/formats/common/source_model.h"

namespace normalscope {

/// Parses `model.bytes` into `model`. Each glTF mesh becomes one `Mesh`, with one submesh per primitive.
void readGltf(Model& model, Task& task);

}  // namespace normalscope
