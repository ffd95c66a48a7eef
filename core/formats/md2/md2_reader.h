#pragma once

#include "core/formats/common/source_model.h"

namespace normalscope {

/// Parses `model.bytes` as MD2 into `model`. The first frame is the rest pose; each frame is a morph target.
void readMd2(Model& model, Task& task);

/// Returns the clip name for each of `frameNames`: `run3` maps to `run`, and `pain203` to `pain2`.
[[nodiscard]] std::vector<std::string> getMd2ClipNames(const std::vector<std::string>& frameNames);

}  // namespace normalscope
