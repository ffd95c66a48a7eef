#pragma once

#include "core/edit/element_selection.h"
#include "core/normals/normal_settings.h"

// Operations that derive the selected normals from the surface. Tangents and morph normals follow.

namespace normalscope {

/// Sets the selected edges to `state`, which is `Hard` or `Soft`. Each fan that this splits or joins is
/// recomputed with `weighting`, and unlocked. Throws `Error` for a hard edge in a keyframed mesh.
[[nodiscard]] Scene setEdgeState(const Scene& scene, const ElementSelection& selection, EdgeOverride state,
                                 Weighting weighting, const EditContext& context);

/// Like `recomputeNormals`, for the selected normals that are not locked.
[[nodiscard]] Scene recomputeSelection(const Scene& scene, const ElementSelection& selection,
                                       const NormalSettingsRequest& request, const EditContext& context);

/// Applies `computeFlatPanels` to the selected faces, and locks the normals.
[[nodiscard]] Scene setFromFaces(const Scene& scene, const ElementSelection& selection,
                                 const EditContext& context);

/// Reverses the winding of the selected faces.
[[nodiscard]] Scene flipSelectedFaces(const Scene& scene, const ElementSelection& selection,
                                      const EditContext& context);

/// Unlocking also removes the overrides of the selected edges.
[[nodiscard]] Scene setLocked(const Scene& scene, const ElementSelection& selection, bool isLocked,
                              const EditContext& context);

/// Gives the selection the normals, tangents and winding of `original`, and unlocks it.
[[nodiscard]] Scene restoreSelection(const Scene& scene, const ElementSelection& selection,
                                     const Scene& original, const EditContext& context);

}  // namespace normalscope
