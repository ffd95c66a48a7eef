#pragma once

#include <optional>
#include <string>

namespace normalscope {

/// Whether PrusaSlicer, Bambu Studio or OrcaSlicer stores painting in the triangle attribute `name`.
[[nodiscard]] bool isPaintAttribute(std::string_view name);

/// Returns the encoding that paints the same regions once the triangle's first and third vertices are
/// swapped. Returns nothing if `code` is malformed.
[[nodiscard]] std::optional<std::string> reversePaint(std::string_view code);

}  // namespace normalscope
