#pragma once

#include "core/base/buffer.h"
#include "core/base/files.h"
#include "core/base/math.h"

#include <array>
#include <optional>
#include <string>

namespace normalscope {

/// The encoded contents of an image file.
struct Image {
    std::string name;  ///< File name, including the extension
    Bytes bytes;
    Path sourcePath{};  ///< Empty if the image is embedded or was added by the user
};

enum class WrapMode : std::uint8_t { Repeat, ClampToEdge, MirroredRepeat };

/// The wrap modes along u and v.
using WrapModes = std::array<WrapMode, 2>;

/// A material's reference to an image. The UV transform applies scale, rotation, then offset, with v
/// pointing down as in glTF.
struct Texture {
    Index image = kInvalidIndex;
    Index uvSet = 0;
    vec2 offset{0};
    vec2 scale{1};
    float rotation = 0;
    bool isRepeating = true;
    /// Overrides `isRepeating` where the axes differ or the image is mirrored.
    std::optional<WrapModes> wrapModes{};

    [[nodiscard]] WrapModes getWrapModes() const {
        const WrapMode mode = isRepeating ? WrapMode::Repeat : WrapMode::ClampToEdge;
        return wrapModes.value_or(WrapModes{mode, mode});
    }
    void setWrapModes(const WrapModes& modes) {
        isRepeating = modes[0] != WrapMode::ClampToEdge;
        wrapModes.reset();
        if (modes != getWrapModes()) wrapModes = modes;
    }
    [[nodiscard]] bool hasImage() const { return image != kInvalidIndex; }
    [[nodiscard]] bool hasTransform() const { return offset != vec2(0) || scale != vec2(1) || rotation != 0; }
    /// Applies the transform to a mesh's `uv`. In both, v points up.
    [[nodiscard]] vec2 transformUv(const vec2& uv) const {
        if (!hasTransform()) return uv;
        const vec2 scaled = scale * vec2(uv.x, 1 - uv.y);
        const float sine = std::sin(rotation);
        const float cosine = std::cos(rotation);
        return {offset.x + cosine * scaled.x + sine * scaled.y,
                1 - (offset.y - sine * scaled.x + cosine * scaled.y)};
    }
    bool operator==(const Texture&) const = default;
};

/// The settings of glTF's material model that the other members of `Material` lack.
struct PbrSettings {
    float roughness = 1;  ///< 1 - glossiness, if `isSpecularGlossiness`
    bool isSpecularGlossiness = false;
    /// Linear. The reflectance at normal incidence: of the surface if `isSpecularGlossiness`, and otherwise
    /// of its dielectric part.
    vec3 reflectance{0.04F};
    float occlusionStrength = 1;
    float emissiveStrength = 1;
    float clearcoat = 0;
    float clearcoatRoughness = 0;
    float clearcoatNormalScale = 1;
    float transmission = 0;

    bool operator==(const PbrSettings&) const = default;
};

/// A material with sRGB colors. A PBR material also has the Phong settings that approximate it.
struct Material {
    std::string name;
    vec3 ambient{0.8F};
    vec3 diffuse{0.8F};
    vec3 specular{0.25F};
    vec3 emissive{0};
    float shininess = 40;
    float opacity = 1;
    float metallic = 0;
    float alphaCutoff = 0;  ///< Texels with alpha below this value are discarded
    bool usesTextureAlpha = false;
    bool isDoubleSided = false;
    bool isUnlit = false;

    bool isAnisotropic = false;  ///< Its highlight follows the tangents
    Texture diffuseMap{};
    Texture normalMap{};
    Texture emissiveMap{};
    float normalScale = 1;   ///< Multiplies x and y of the normal map
    bool isBumpMap = false;  ///< Whether `normalMap` may be a height map instead, as its content decides
    std::optional<PbrSettings> pbr{};
    Texture metallicRoughnessMap{};  ///< Or specular and glossiness
    Texture occlusionMap{};
    Texture clearcoatMap{};
    Texture clearcoatRoughnessMap{};
    Texture clearcoatNormalMap{};
    Texture transmissionMap{};

    /// Whether it refracts like glass, whatever its `opacity`.
    [[nodiscard]] bool isTransmissive() const { return pbr && pbr->transmission > 0; }
    /// Returns `pbr`, or the settings that approximate the Phong ones.
    [[nodiscard]] PbrSettings getPbrSettings() const;
    /// Sets `pbr`, and the Phong settings that approximate it.
    void setPbrSettings(const PbrSettings& settings);
    /// Clears the settings that neither MTL nor Collada has. An emissive map with a black factor has no
    /// effect.
    void reduceToPhong();

    static constexpr std::array kPhongTextureMembers{&Material::diffuseMap, &Material::normalMap,
                                                     &Material::emissiveMap};
    /// Starts with `kPhongTextureMembers`.
    static constexpr std::array kTextureMembers{&Material::diffuseMap,
                                                &Material::normalMap,
                                                &Material::emissiveMap,
                                                &Material::metallicRoughnessMap,
                                                &Material::occlusionMap,
                                                &Material::clearcoatMap,
                                                &Material::clearcoatRoughnessMap,
                                                &Material::clearcoatNormalMap,
                                                &Material::transmissionMap};

    bool operator==(const Material&) const = default;
};

[[nodiscard]] vec3 toSrgb(const vec3& linear);
[[nodiscard]] vec3 toLinear(const vec3& srgb);

/// Returns the Phong highlight intensity for `roughness`, which decreases as the highlight spreads.
[[nodiscard]] float computeSpecularIntensity(float roughness);
/// Returns the roughness with about the same highlight width as the Phong exponent `shininess`.
[[nodiscard]] float convertShininessToRoughness(float shininess);

}  // namespace normalscope
