#include "core/scene/material.h"

#include <glm/gtc/color_space.hpp>

#include <algorithm>
#include <span>

namespace normalscope {

vec3 toSrgb(const vec3& linear) {
    return glm::convertLinearToSRGB(linear, 2.4F);
}

vec3 toLinear(const vec3& srgb) {
    return glm::clamp(glm::convertSRGBToLinear(srgb), 0.0F, 1.0F);
}

float computeSpecularIntensity(float roughness) {
    const double glossiness = 1 - std::clamp<double>(roughness, 0, 1);
    return static_cast<float>(0.04 + 0.66 * glossiness * glossiness);
}

float convertShininessToRoughness(float shininess) {
    return static_cast<float>(std::pow(2 / std::max<double>(shininess, 2), 0.25));
}

PbrSettings Material::getPbrSettings() const {
    return pbr.value_or(PbrSettings{.roughness = convertShininessToRoughness(shininess)});
}

void Material::setPbrSettings(const PbrSettings& settings) {
    constexpr double kMinRoughness = 0.2;
    if (!pbr)
        specular = vec3(computeSpecularIntensity(settings.roughness));
    else if (pbr->roughness != settings.roughness)
        specular *= computeSpecularIntensity(settings.roughness) / computeSpecularIntensity(pbr->roughness);
    shininess = static_cast<float>(2 / std::pow(std::clamp<double>(settings.roughness, kMinRoughness, 1), 4));
    pbr = settings;
}

void Material::reduceToPhong() {
    alphaCutoff = 0;
    usesTextureAlpha = isUnlit = isAnisotropic = false;
    pbr.reset();
    // The factor only scales the map.
    if (metallicRoughnessMap.hasImage()) metallic = 0;
    for (const auto member : std::span(kTextureMembers).subspan(kPhongTextureMembers.size()))
        this->*member = {};
    if (emissive == vec3(0)) emissiveMap = {};
}

}  // namespace normalscope
