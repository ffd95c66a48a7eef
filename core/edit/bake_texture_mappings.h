#pragma once

#include "core/scene/scene.h"

namespace normalscope {

/// For formats without texture transforms: applies each texture's transform to a copy of its UV set. A
/// material's first texture gets set 0. If `allowsMultipleSets` is false, textures that need another set are
/// removed. Returns whether any mapping changed.
bool bakeTextureMappings(Scene& scene, bool allowsMultipleSets);

}  // namespace normalscope
