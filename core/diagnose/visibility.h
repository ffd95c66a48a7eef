#pragma once

#include "core/diagnose/finding.h"
#include "core/orientation/orientation.h"

namespace normalscope {

/// Sets the `visibleFraction` of each finding, and lowers winding and direction errors that are too small or
/// too hidden to see to warnings.
///
/// A point counts by the share of directions from which it is seen: from outside, through culled enclosures,
/// or from a room. An enclosure counts for no more than its content, so that a sky dome does not dwarf the
/// scene.
void rankByVisibility(const SceneStructure& structure, const SceneOrientation& orientation,
                      std::span<Finding> findings, Task& task);

}  // namespace normalscope
