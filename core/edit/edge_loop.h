#pragma once

#include "core/edit/element_selection.h"

namespace normalscope {

/// Returns the edges of the loops through `edges`, in ascending order.
[[nodiscard]] Array<ElementId> findEdgeLoops(const Surface& surface, std::span<const ElementId> edges);

}  // namespace normalscope
