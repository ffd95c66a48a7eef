#pragma once

// Operations on a whole glTF document. They process the items of its top-level arrays in parallel.

#include "core/formats/gltf/gltf_json.h"

namespace normalscope {

/// Throws `Json::exception`, or `Error` if the nesting is too deep.
[[nodiscard]] Json parseJson(std::string_view text);
/// Returns the text of `root`, without white space, in consecutive pieces. Frees each item once it is
/// written.
[[nodiscard]] std::vector<std::string> serializeJson(Json root);
[[nodiscard]] Json copyJson(const Json& root);
void destroyArrayItems(Json& root);

}  // namespace normalscope
