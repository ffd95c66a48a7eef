#pragma once

#include "core/formats/assimp/helper_protocol.h"

#include <assimp/scene.h>

namespace normalscope {

/// Completes `response` with what the file declares and Assimp applies or ignores: the unit, the up axis, and
/// Collada's names and interpolation.
void readDeclarations(const HelperRequest& request, const aiScene& source, HelperResponse& response);

}  // namespace normalscope
