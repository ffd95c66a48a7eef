#pragma once

#include "core/edit/replace_normals.h"

namespace normalscope {

/// A sharper edge is a corner of the shape, and not a step of a bevel.
inline constexpr double kMaxBevelDegrees = 75;

struct FlatPanels {
    std::vector<NormalReplacement> replacements;
    std::vector<Index> bevelFaces;  ///< The adjacent faces that took a panel's normal
};

/// Returns the normals that shade `panelFaces` flat. A bevel that shared their normals takes the new ones, so
/// it stays smooth, and a face across a sharp edge is split from them.
[[nodiscard]] FlatPanels computeFlatPanels(const Surface& surface, std::span<const Index> panelFaces);

}  // namespace normalscope
