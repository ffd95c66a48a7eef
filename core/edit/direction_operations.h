#pragma once

#include "core/edit/element_selection.h"

#include <glm/gtc/quaternion.hpp>

// Operations that aim the selected normals in world space, and lock them. With a mirror plane, the other side
// gets the mirror image of the operation.

namespace normalscope {

/// Throws `Error` if `direction` is zero.
[[nodiscard]] Scene setDirection(const Scene& scene, const ElementSelection& selection,
                                 const dvec3& direction, const EditContext& context);
[[nodiscard]] Scene rotateNormals(const Scene& scene, const ElementSelection& selection,
                                  const glm::dquat& rotation, const EditContext& context);
/// Points the normals toward `position`, or away from it if `pointsAway` is true.
[[nodiscard]] Scene aimNormals(const Scene& scene, const ElementSelection& selection, const dvec3& position,
                               bool pointsAway, const EditContext& context);
/// Negates the normals and keeps the winding.
[[nodiscard]] Scene negateNormals(const Scene& scene, const ElementSelection& selection,
                                  const EditContext& context);

/// In world space. With a mirror plane, it describes the leading side.
struct SelectionSummary {
    Bounds bounds;
    dvec3 meanNormal{0};  ///< Zero if the normals cancel
};
[[nodiscard]] SelectionSummary summarizeSelection(const Scene& scene, const ElementSelection& selection,
                                                  const EditContext& context);

}  // namespace normalscope
