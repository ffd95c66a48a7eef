#pragma once

#include "core/diagnose/finding.h"

#include <nlohmann/json.hpp>

namespace normalscope {

[[nodiscard]] nlohmann::ordered_json toJson(const Scene& scene, const std::vector<Finding>& findings);

/// Returns lines of text, grouped by severity and kind. `findings` must be in the order of `checkScene`.
[[nodiscard]] std::vector<std::string> formatFindings(const Scene& scene,
                                                      const std::vector<Finding>& findings);

}  // namespace normalscope
