#pragma once

#include "core/formats/assimp/helper_protocol.h"

namespace normalscope {

/// Returns the Collada document of `request` with the references that Assimp misreads made explicit, or
/// nothing if it has none: joints whose sid repeats, and the UV sets of textures.
[[nodiscard]] Bytes resolveColladaReferences(const HelperRequest& request);

}  // namespace normalscope
