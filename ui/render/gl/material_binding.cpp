#include "ui/render/gl/material_binding.h"

namespace normalscope {

namespace {

/// Returns the transform from mesh UVs (v up) to image coordinates (v down), including the texture transform.
mat3 computeUvMatrix(const Texture& texture) {
    const float c = std::cos(texture.rotation);
    const float s = std::sin(texture.rotation);
    const mat3 transform(vec3(c, -s, 0) * texture.scale.x, vec3(s, c, 0) * texture.scale.y,
                         vec3(texture.offset, 1));
    return transform * mat3(1, 0, 0, 0, -1, 0, 0, 1, 1);
}

GLint toGlWrapMode(WrapMode mode) {
    return std::array{GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT}.at(static_cast<std::size_t>(mode));
}

}  // namespace

MapLayout::MapLayout(const RenderRequest& request, const Material& material, const DrawArrays& arrays,
                     bool isEnabled) {
    // The draw scene may lag behind the settings.
    const auto neededMaps = DrawRequirements::findNeededMaps(request.viewSettings);
    for (std::size_t i = 0; isEnabled && i < neededMaps.size(); ++i) {
        const auto map = Material::kTextureMembers.at(i);
        const Index uvSet = (material.*map).uvSet;
        if (!neededMaps[i] || !(material.*map).hasImage() || uvSet >= arrays.uvSets.size() ||
            !request.drawScene->findMipChain(material, map))
            continue;
        const auto slot = static_cast<std::size_t>(std::ranges::find(uvSets, uvSet) - uvSets.begin());
        if (slot == kMaxUvSetCount) continue;
        if (slot == uvSets.size()) uvSets.push_back(uvSet);
        mapMask |= 1 << i;
        uvSlots |= static_cast<int>(slot) << 2 * i;
    }
}

void bindMaterial(ShaderProgram& program, GpuResourceCache& resourceCache, const DrawScene& drawScene,
                  const Material& material, const MapLayout& layout, bool isPbr) {
    // A factor is white where its map holds the values, so a map that is not sampled needs a neutral one.
    const auto isMissing = [&](Texture Material::* map) {
        const auto bit =
            std::ranges::find(Material::kTextureMembers, map) - Material::kTextureMembers.begin();
        return (material.*map).hasImage() && (layout.mapMask >> bit & 1) == 0;
    };
    const vec3 emissive = isMissing(&Material::emissiveMap) ? vec3(0) : material.emissive;
    program.setUniform("opacity", material.opacity);
    program.setUniform("alphaCutoff", material.alphaCutoff);
    program.setUniform("usesTextureAlpha", int{material.usesTextureAlpha});
    program.setUniform("normalScale", material.normalScale);
    if (isPbr) {
        const PbrSettings pbr = material.getPbrSettings();
        const bool lacksSurfaceMap = isMissing(&Material::metallicRoughnessMap);
        program.setUniform("diffuse",
                           toLinear(material.diffuse) * (isMissing(&Material::diffuseMap) ? 0.5F : 1));
        program.setUniform("emissive", toLinear(emissive) * pbr.emissiveStrength);
        program.setUniform("reflectance", lacksSurfaceMap
                                              ? glm::min(pbr.reflectance, PbrSettings().reflectance)
                                              : pbr.reflectance);
        program.setUniform("metallic", lacksSurfaceMap ? 0 : std::clamp(material.metallic, 0.0F, 1.0F));
        program.setUniform("roughness", lacksSurfaceMap ? 0.5F : std::clamp(pbr.roughness, 0.0F, 1.0F));
        program.setUniform("occlusionStrength", pbr.occlusionStrength);
        program.setUniform("transmission", pbr.transmission);
        program.setUniform("clearcoat",
                           vec3(pbr.clearcoat, pbr.clearcoatRoughness, pbr.clearcoatNormalScale));
    } else {
        program.setUniform("diffuse", material.diffuse);
        program.setUniform("specular", material.specular);
        program.setUniform("emissive", emissive);
        program.setUniform("shininess", std::max(material.shininess, 1.0F));
    }
    if (layout.mapMask == 0) return;
    std::array<mat3, Material::kTextureMembers.size()> uvMatrices{};
    for (GLuint unit = 0; unit < uvMatrices.size(); ++unit) {
        if ((layout.mapMask >> unit & 1) == 0) continue;
        const auto map = Material::kTextureMembers.at(unit);
        uvMatrices.at(unit) = computeUvMatrix(material.*map);
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, resourceCache.getTexture(drawScene.findMipChain(material, map)));
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, toGlWrapMode((material.*map).getWrapModes()[0]));
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, toGlWrapMode((material.*map).getWrapModes()[1]));
    }
    program.setUniform("uvMatrix", uvMatrices);
}

}  // namespace normalscope
