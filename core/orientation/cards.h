#pragma once

#include "core/orientation/patch_rays.h"

namespace normalscope {

/// Sets `Patch::isCard` on the loose sheets of foliage or hair that neither their material nor their normals
/// reveal.
void markCardClusters(PatchSet& patchSet, const PatchRays& rays);

}  // namespace normalscope
