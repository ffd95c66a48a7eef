#pragma once

#include "core/formats/gltf/gltf_json.h"

namespace normalscope {

/// Returns, for each accessor of `root`, whether anything else may read its bytes.
[[nodiscard]] std::vector<bool> findAliasedAccessors(const Json& root);

}  // namespace normalscope
