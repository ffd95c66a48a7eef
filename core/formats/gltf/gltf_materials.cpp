#include "core/formats/gltf/gltf_materials.h"

#include "core/base/parallel.h"
#include "core/formats/common/image_loader.h"
#include "core/formats/gltf/gltf_uri.h"

#include <glm/gtc/color_space.hpp>

namespace normalscope {
namespace {

constexpr const char* kSpecularExtension = "KHR_materials_specular";
constexpr const char* kSpecularGlossinessExtension = "KHR_materials_pbrSpecularGlossiness";
constexpr const char* kTextureTransformExtension = "KHR_texture_transform";
constexpr const char* kClearcoatExtension = "KHR_materials_clearcoat";
constexpr const char* kTransmissionExtension = "KHR_materials_transmission";
constexpr const char* kEmissiveStrengthExtension = "KHR_materials_emissive_strength";
constexpr const char* kMetallicRoughnessKey = "pbrMetallicRoughness";
/// The glTF constant of each `WrapMode`.
constexpr std::array kWrapModeCodes{10497, 33071, 33648};

WrapMode readWrapMode(const Json& code) {
    for (std::size_t i = 0; i < kWrapModeCodes.size(); ++i) {
        if (code == kWrapModeCodes.at(i)) return static_cast<WrapMode>(i);
    }
    return WrapMode::Repeat;
}

Texture readTexture(const Json& root, const Json& textureInfo, const std::vector<Index>& sceneImageIndices) {
    Texture texture;
    if (textureInfo.is_null()) return texture;
    const Json& json = getArrayItem(root, "textures", getMember(textureInfo, "index"));
    for (const Json* owner : {&json, &getExtensionObject(json, "EXT_texture_webp"),
                              &getExtensionObject(json, "KHR_texture_basisu")}) {
        if (!texture.hasImage() && owner->contains("source")) {
            texture.image = sceneImageIndices[validateArrayIndex(root, "images", (*owner)["source"])];
        }
    }
    if (json.contains("sampler")) {
        const Json& sampler = getArrayItem(root, "samplers", json["sampler"]);
        texture.setWrapModes(
            {readWrapMode(getMember(sampler, "wrapS")), readWrapMode(getMember(sampler, "wrapT"))});
    }
    const Json& transform = getExtensionObject(textureInfo, kTextureTransformExtension);
    texture.uvSet = static_cast<Index>(getSize(transform, "texCoord", getSize(textureInfo, "texCoord", 0)));
    texture.offset = getVector(transform, "offset", vec2(0));
    texture.scale = getVector(transform, "scale", vec2(1));
    texture.rotation = static_cast<float>(getNumber(transform, "rotation", 0));
    return texture;
}

void writeTexture(Json& root, Json& owner, const char* key, const Texture& texture, Index imageIndex) {
    if (imageIndex == kInvalidIndex) {
        owner.erase(key);
        return;
    }
    Json json{{"source", imageIndex}};
    if (const WrapModes modes = texture.getWrapModes(); modes != Texture().getWrapModes()) {
        json["sampler"] = appendArrayItem(root, "samplers",
                                          {{"wrapS", kWrapModeCodes.at(static_cast<std::size_t>(modes[0]))},
                                           {"wrapT", kWrapModeCodes.at(static_cast<std::size_t>(modes[1]))}});
    }
    Json& textureInfo = owner[key];
    textureInfo["index"] = appendArrayItem(root, "textures", json);
    if (texture.uvSet != 0) textureInfo["texCoord"] = texture.uvSet;
    if (!texture.hasTransform()) return;
    textureInfo["extensions"][kTextureTransformExtension] = {
        {"offset", toJson(texture.offset)}, {"rotation", texture.rotation}, {"scale", toJson(texture.scale)}};
    declareExtension(root, kTextureTransformExtension);
}

float readFactor(const Json& object, const char* key, double defaultValue) {
    constexpr double kMaxMagnitude = 1e6;
    return static_cast<float>(
        std::clamp(getNumber(object, key, defaultValue), -kMaxMagnitude, kMaxMagnitude));
}

PbrSettings readPbrSettings(const Json& json) {
    const Json& specularGlossiness = getExtensionObject(json, kSpecularGlossinessExtension);
    const Json& specular = getExtensionObject(json, kSpecularExtension);
    const Json& clearcoat = getExtensionObject(json, kClearcoatExtension);
    const float ior = std::abs(readFactor(getExtensionObject(json, "KHR_materials_ior"), "ior", 1.5));
    const vec3 reflectance =
        std::pow((ior - 1) / (ior + 1), 2.0F) * getVector(specular, "specularColorFactor", vec3(1));
    const bool isSpecularGlossiness = !specularGlossiness.is_null();
    return {.roughness = isSpecularGlossiness
                             ? 1 - readFactor(specularGlossiness, "glossinessFactor", 1)
                             : readFactor(getMember(json, kMetallicRoughnessKey), "roughnessFactor", 1),
            .isSpecularGlossiness = isSpecularGlossiness,
            .reflectance = isSpecularGlossiness
                               ? getVector(specularGlossiness, "specularFactor", vec3(1))
                               : glm::min(reflectance, 1.0F) * readFactor(specular, "specularFactor", 1),
            .occlusionStrength = readFactor(getMember(json, "occlusionTexture"), "strength", 1),
            .emissiveStrength =
                readFactor(getExtensionObject(json, kEmissiveStrengthExtension), "emissiveStrength", 1),
            .clearcoat = readFactor(clearcoat, "clearcoatFactor", 0),
            .clearcoatRoughness = readFactor(clearcoat, "clearcoatRoughnessFactor", 0),
            .clearcoatNormalScale = readFactor(getMember(clearcoat, "clearcoatNormalTexture"), "scale", 1),
            .transmission =
                readFactor(getExtensionObject(json, kTransmissionExtension), "transmissionFactor", 0)};
}

/// Writes the settings of the material extensions that differ from `original`.
void writeExtensionFactors(Json& root, Json& json, const PbrSettings& settings, const PbrSettings& original) {
    for (const auto& [extension, key, member] :
         {std::tuple(kEmissiveStrengthExtension, "emissiveStrength", &PbrSettings::emissiveStrength),
          {kClearcoatExtension, "clearcoatFactor", &PbrSettings::clearcoat},
          {kClearcoatExtension, "clearcoatRoughnessFactor", &PbrSettings::clearcoatRoughness},
          {kTransmissionExtension, "transmissionFactor", &PbrSettings::transmission}}) {
        if (settings.*member == original.*member) continue;
        json["extensions"][extension][key] = settings.*member;
        declareExtension(root, extension);
    }
}

}  // namespace

Buffer<vec2> flipV(const Buffer<vec2>& uvs) {
    return generateArray(uvs.size(), [&](Index i) { return vec2(uvs[i].x, 1 - uvs[i].y); });
}

std::vector<Index> readGltfImages(const GltfDocument& document, Model& model) {
    ImageLoader loader(model);
    std::vector<Index> sceneImageIndices;
    for (const Json& image : getArray(document.json, "images")) {
        const std::string uri = getString(image, "uri");
        const std::optional<Bytes> embeddedBytes =
            image.contains("bufferView")
                ? document.bufferViews[validateArrayIndex(document.json, "bufferViews", image["bufferView"])]
                : decodeDataUri(uri);
        const std::string name = image.contains("name") ? getString(image, "name")
                                                        : std::format("{}_{}", model.path.stem().string(),
                                                                      sceneImageIndices.size());
        sceneImageIndices.push_back(embeddedBytes ? loader.embed(name, *embeddedBytes)
                                                  : loader.load(model.getDirectory(), decodeUri(uri)));
    }
    return sceneImageIndices;
}

Material readGltfMaterial(const Json& root, const Json& json, const std::vector<Index>& sceneImageIndices) {
    const Json& specularGlossiness = getExtensionObject(json, kSpecularGlossinessExtension);
    const Json& pbr = getMember(json, kMetallicRoughnessKey);
    const vec4 color = specularGlossiness.is_null() ? getVector(pbr, "baseColorFactor", vec4(1))
                                                    : getVector(specularGlossiness, "diffuseFactor", vec4(1));
    const std::string alphaMode = getString(json, "alphaMode");

    Material material;
    material.name = getString(json, "name");
    material.ambient = material.diffuse = toSrgb(color);
    material.setPbrSettings(readPbrSettings(json));
    material.specular *=
        getVector(getExtensionObject(json, kSpecularExtension), "specularColorFactor", vec3(1));
    material.emissive = toSrgb(getVector(json, "emissiveFactor", vec3(0)));

    material.metallic =
        specularGlossiness.is_null() ? static_cast<float>(getNumber(pbr, "metallicFactor", 1)) : 0;
    material.usesTextureAlpha = alphaMode == "BLEND";
    material.opacity = material.usesTextureAlpha ? color.a : 1;
    material.alphaCutoff = alphaMode == "MASK" ? static_cast<float>(getNumber(json, "alphaCutoff", 0.5)) : 0;
    material.isDoubleSided = getMember(json, "doubleSided") == true;
    material.isUnlit = !getExtensionObject(json, "KHR_materials_unlit").is_null();

    material.isAnisotropic = !getExtensionObject(json, "KHR_materials_anisotropy").is_null();
    material.diffuseMap =
        readTexture(root,
                    specularGlossiness.is_null() ? getMember(pbr, "baseColorTexture")
                                                 : getMember(specularGlossiness, "diffuseTexture"),
                    sceneImageIndices);
    material.normalMap = readTexture(root, getMember(json, "normalTexture"), sceneImageIndices);
    material.normalScale = readFactor(getMember(json, "normalTexture"), "scale", 1);
    const auto readMap = [&](const Json& owner, const char* key) {
        return readTexture(root, getMember(owner, key), sceneImageIndices);
    };
    const Json& clearcoat = getExtensionObject(json, kClearcoatExtension);
    material.emissiveMap = readMap(json, "emissiveTexture");
    material.metallicRoughnessMap = specularGlossiness.is_null()
                                        ? readMap(pbr, "metallicRoughnessTexture")
                                        : readMap(specularGlossiness, "specularGlossinessTexture");
    material.occlusionMap = readMap(json, "occlusionTexture");
    material.clearcoatMap = readMap(clearcoat, "clearcoatTexture");
    material.clearcoatRoughnessMap = readMap(clearcoat, "clearcoatRoughnessTexture");
    material.clearcoatNormalMap = readMap(clearcoat, "clearcoatNormalTexture");
    material.transmissionMap =
        readMap(getExtensionObject(json, kTransmissionExtension), "transmissionTexture");
    // Tangents follow the UV set of whichever normal map there is.
    if (!json.contains("normalTexture")) material.normalMap.uvSet = material.clearcoatNormalMap.uvSet;
    return material;
}

void writeGltfMaterial(Json& root, Json& json, const Material& material, const Material* original,
                       const std::function<Index(Index)>& getGltfImageIndex) {
    const auto isFieldChanged = [&](auto field) {
        return original == nullptr || original->*field != material.*field;
    };
    const auto writeTextureIfChanged = [&](Json& owner, const char* key, Texture Material::* field) {
        if (isFieldChanged(field)) {
            writeTexture(
                root, owner, key, material.*field,
                (material.*field).hasImage() ? getGltfImageIndex((material.*field).image) : kInvalidIndex);
        }
    };
    if (original == nullptr && !material.name.empty()) json["name"] = material.name;
    const bool usesSpecularGlossiness = !getExtensionObject(json, kSpecularGlossinessExtension).is_null();
    Json pbr = usesSpecularGlossiness ? getExtensionObject(json, kSpecularGlossinessExtension)
                                      : json.value(kMetallicRoughnessKey, Json::object());
    const PbrSettings settings = material.getPbrSettings();
    const PbrSettings originalSettings = original != nullptr ? original->getPbrSettings() : PbrSettings();
    const float roughness = settings.roughness;
    const char* colorKey = usesSpecularGlossiness ? "diffuseFactor" : "baseColorFactor";
    if (isFieldChanged(&Material::diffuse) || isFieldChanged(&Material::opacity)) {
        const vec4 previousColor = getVector(pbr, colorKey, vec4(1));
        pbr[colorKey] = toJson(vec4(
            isFieldChanged(&Material::diffuse) ? toLinear(material.diffuse) : vec3(previousColor),
            isFieldChanged(&Material::opacity) ? std::clamp(material.opacity, 0.0F, 1.0F) : previousColor.a));
    }
    if (original == nullptr || roughness != originalSettings.roughness) {
        pbr[usesSpecularGlossiness ? "glossinessFactor" : "roughnessFactor"] =
            usesSpecularGlossiness ? 1 - roughness : roughness;
    }
    if (isFieldChanged(&Material::metallic) && !usesSpecularGlossiness)
        pbr["metallicFactor"] = std::clamp(material.metallic, 0.0F, 1.0F);
    if (usesSpecularGlossiness && settings.reflectance != originalSettings.reflectance)
        pbr["specularFactor"] = toJson(settings.reflectance);
    writeTextureIfChanged(pbr,
                          usesSpecularGlossiness ? "specularGlossinessTexture" : "metallicRoughnessTexture",
                          &Material::metallicRoughnessMap);
    writeTextureIfChanged(pbr, usesSpecularGlossiness ? "diffuseTexture" : "baseColorTexture",
                          &Material::diffuseMap);
    if (!pbr.empty())
        (usesSpecularGlossiness ? json["extensions"][kSpecularGlossinessExtension]
                                : json[kMetallicRoughnessKey]) = pbr;

    writeExtensionFactors(root, json, settings, originalSettings);
    if (isFieldChanged(&Material::emissive) && (original != nullptr || material.emissive != vec3(0))) {
        json["emissiveFactor"] = toJson(toLinear(material.emissive));
    }
    if (isFieldChanged(&Material::opacity) && (material.opacity < 1 || material.usesTextureAlpha)) {
        json["alphaMode"] = "BLEND";
        json.erase("alphaCutoff");
    } else if (original == nullptr && material.alphaCutoff > 0) {
        json["alphaMode"] = "MASK";
        json["alphaCutoff"] = material.alphaCutoff;
    }
    if (original == nullptr && material.isDoubleSided) json["doubleSided"] = true;
    writeTextureIfChanged(json, "normalTexture", &Material::normalMap);
    writeTextureIfChanged(json, "emissiveTexture", &Material::emissiveMap);
    writeTextureIfChanged(json, "occlusionTexture", &Material::occlusionMap);
    if (json.contains("normalTexture") &&
        material.normalScale != readFactor(json["normalTexture"], "scale", 1))
        json["normalTexture"]["scale"] = material.normalScale;
    if (json.contains("occlusionTexture") &&
        settings.occlusionStrength != readFactor(json["occlusionTexture"], "strength", 1))
        json["occlusionTexture"]["strength"] = settings.occlusionStrength;
}

}  // namespace normalscope
