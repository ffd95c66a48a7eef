#pragma once

#include "core/orientation/classification.h"
#include "core/orientation/patch_rays.h"

namespace normalscope {

/// What would disappear if a patch that shows its back were reversed, and so stopped being culled.
struct Content {
    double viewFraction = 0;    ///< The share of the patch's front rays that end on content
    double sceneFraction = 0;   ///< The share of the rest of the scene that is visible only through the patch
    bool coversGround = false;  ///< Whether the patch stands over a ground
    bool isTight = false;       ///< Whether most of the patch lies closely over its content
    bool hidesPart = false;     ///< Whether another part is visible only through the patch
    bool isOutlined =
        false;  ///< Whether the patch is a slightly larger copy of its content, or has an outline's material
};

/// Returns the content of each patch in `suspects`. Suspects that face each other, like the walls of a room,
/// share their content. `classifications` has the conclusions reached so far.
[[nodiscard]] std::vector<Content> measureContents(const PatchSet& patchSet, const PatchRays& rays,
                                                   std::span<const Index> suspects,
                                                   std::span<const Classification> classifications);

}  // namespace normalscope
