#pragma once

#include "core/formats/fbx/fbx_editor.h"

namespace normalscope {

// Each returns the bytes of `document` with `changes` applied. Replacing the values of a record removes its
// children.

[[nodiscard]] Bytes writeBinaryFbx(const FbxDocument& document, const FbxEditor::Changes& changes);
[[nodiscard]] Bytes writeAsciiFbx(const FbxDocument& document, const FbxEditor::Changes& changes);

}  // namespace normalscope
