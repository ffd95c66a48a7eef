#pragma once

#include "core/orientation/classification.h"
#include "core/orientation/patches.h"
#include "core/scene/reverse.h"

namespace normalscope {

struct SceneOrientation {
    PatchSet patchSet;
    std::vector<Classification> classifications;  ///< Per patch
    /// Per patch, whether its corrected front faces the open or a room, as opposed to the inside of a solid.
    std::vector<bool> facesAir;
    FaceMask flippedFaces;  ///< Per scene-wide face, whether it must be reversed
};

/// Finds the faces whose back is the side that a viewer sees, unless reversing them would hide something.
///
/// Rays from both sides of each patch measure which side is exposed (Takayama, Jacobson, Kavan and
/// Sorkine-Hornung, "A Simple Method for Correcting Facet Orientations in Polygon Meshes Based on Ray
/// Casting", 2014). A patch that shows its back is reversed only if no content lies in front of it; otherwise
/// the viewer is meant to look through it, and the test repeats for what is inside. Where the scene describes
/// solids, hidden shells alternate between solid and cavity.
[[nodiscard]] SceneOrientation computeOrientation(const SceneStructure& structure, Task& task);

}  // namespace normalscope
