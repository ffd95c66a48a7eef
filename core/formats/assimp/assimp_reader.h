#pragma once

#include "core/formats/common/source_model.h"

namespace normalscope {

/// Imports `model.path` into `model` with Assimp, in a child process.
void readWithAssimp(Model& model, Task& task);

/// Like `readWithAssimp`, for formats that store no normals or whose normals Assimp decodes incorrectly.
void readWithAssimpNormals(Model& model, Task& task);

}  // namespace normalscope
