#pragma once

#include "core/geometry/surface.h"

namespace normalscope {

/// Computes one MikkTSpace tangent per corner (Mikkelsen, "Simulation of Wrinkled Surfaces Revisited", 2008)
/// from the mesh's normals and `uvs`. The w component is the bitangent sign.
[[nodiscard]] IndexedAttribute<vec4> computeTangents(const Surface& surface,
                                                     const IndexedAttribute<vec2>& uvs);

[[nodiscard]] inline vec3 computeBitangent(const vec3& normal, const vec4& tangent) {
    return glm::cross(normal, vec3(tangent)) * (tangent.w < 0 ? -1.0F : 1.0F);
}

}  // namespace normalscope
