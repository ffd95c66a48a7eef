#pragma once

#include "core/scene/scene.h"

namespace normalscope {

/// Final check after every reader. Throws `Error` unless positions are finite, the scene is within
/// `limits`, and its nodes, skins and clips are valid.
void validateScene(const Scene& scene);

}  // namespace normalscope
