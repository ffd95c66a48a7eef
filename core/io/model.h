#pragma once

#include "core/formats/assimp/helper_path.h"
#include "core/formats/common/source_model.h"

namespace normalscope {

/// Throws `Error` with the cause and the line number or byte offset. The message omits the file name.
[[nodiscard]] Model readModel(const Path& path, Task& task);

/// Parses `bytes` from memory. `path` determines the format and the directory of sidecar files.
[[nodiscard]] Model readModel(const Path& path, Bytes bytes, Task& task);

}  // namespace normalscope
