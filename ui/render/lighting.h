#pragma once

#include "core/base/math.h"
#include "core/base/names.h"

#include <vector>

namespace normalscope {

enum class LightKind : std::uint8_t { Directional, Point, Spot };
constexpr auto getEnumNames(LightKind /*tag*/) {
    return makeNameList("directional", "point", "spot");
}

inline constexpr std::size_t kMaxLightCount = 8;

/// Positions are relative to the model's center and in units of its radius, so presets are scale-independent.
struct Light {
    LightKind kind = LightKind::Directional;
    bool isEnabled = true;
    bool followsCamera = true;
    float azimuth = 0;    ///< Degrees to the right of the front
    float elevation = 0;  ///< Degrees above the horizon
    float distance = 3;
    float coneHalfAngle = 20;  ///< Half-angle of a spot light's cone, in degrees
    vec3 ambient{0};
    vec3 diffuse{0.6F};
    vec3 specular{0.6F};

    bool operator==(const Light&) const = default;
};

using Lighting = std::vector<Light>;

/// Returns the unit vector for `azimuth` and `elevation` in degrees, with x right, y up and z front.
[[nodiscard]] inline dvec3 computeDirection(double azimuth, double elevation) {
    const double a = glm::radians(azimuth);
    const double e = glm::radians(elevation);
    return {std::sin(a) * std::cos(e), std::sin(e), std::cos(a) * std::cos(e)};
}

}  // namespace normalscope
