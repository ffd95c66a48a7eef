#pragma once

#include "core/orientation/scene_structure.h"

namespace normalscope {

/// Returns, for each mesh, the rotation or reflection of all its stored normals that fits its faces far
/// better than they do as stored, if there is one. Plain negation is left to the check for inverted normals.
[[nodiscard]] std::vector<std::optional<mat3>> findNormalCorrections(const SceneStructure& structure);

}  // namespace normalscope
