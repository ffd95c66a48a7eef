#pragma once

#include "core/formats/fbx/fbx_document.h"

namespace normalscope {

// Each appends the records of `document.bytes` to the root in `document.records`.

void parseBinaryFbx(FbxDocument& document, Task& task);
void parseAsciiFbx(FbxDocument& document, Task& task);

}  // namespace normalscope
