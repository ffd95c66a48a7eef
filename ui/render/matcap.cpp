#include "ui/render/matcap.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/scene/material.h"

namespace normalscope {

namespace {

/// In linear light.
struct MatcapMaterial {
    vec3 albedo;
    vec3 reflectance;
    float highlightExponent;
};

/// Light wraps around the whole sphere and is compressed softly, so no region is flat or clipped.
vec3 shadeMatcap(const MatcapMaterial& material, const vec3& normal) {
    const vec3 keyDirection = glm::normalize(vec3(-0.5F, 0.62F, 0.6F));
    const vec3 reflection = glm::reflect(vec3(0, 0, -1), normal);
    const float key = std::pow(0.5F + 0.5F * glm::dot(normal, keyDirection), 3.0F);
    const vec3 fill = vec3(0.16F, 0.22F, 0.34F) *
                      std::pow(std::max(glm::dot(normal, vec3(0.8F, -0.5F, 0.33F)), 0.0F), 2.0F);
    const float sky = glm::mix(0.3F + 0.2F * reflection.y, 1.1F - 0.7F * reflection.y,
                               glm::smoothstep(-0.08F, 0.08F, reflection.y));
    const float highlight =
        3 * std::pow(std::max(glm::dot(reflection, keyDirection), 0.0F), material.highlightExponent);
    const vec3 radiance = material.albedo * (0.04F + 1.3F * key + fill) +
                          material.reflectance * (sky + highlight + 0.15F * reflection.x);
    return toSrgb(radiance / (1.0F + 0.8F * radiance));
}

}  // namespace

std::shared_ptr<const MipChain> loadMatcap(const Path& source) {
    constexpr int kSize = 256;
    constexpr std::array<MatcapMaterial, kBuiltInMatcaps.size()> kMaterials{
        {{{0.62F, 0.5F, 0.42F}, vec3(0.03F), 8},
         {{0.5F, 0.1F, 0.05F}, vec3(0.1F), 30},
         {vec3(0.05F), vec3(0.55F), 60},
         {{0.1F, 0.45F, 0.25F}, vec3(0.13F), 90}}};
    const auto index = static_cast<std::size_t>(std::ranges::find(kBuiltInMatcaps, source.string()) -
                                                kBuiltInMatcaps.begin());
    if (index == kBuiltInMatcaps.size()) {
        auto levels = std::filesystem::is_regular_file(source) ? decodeMipChain(readFile(source)) : nullptr;
        if (!levels)
            throwError("the matcap {} is neither a built-in one nor an image file",
                       quoteText(source.string()));
        return levels;
    }
    return std::make_shared<const MipChain>(MipChain{
        {kSize, kSize, generateArray(std::size_t{kSize} * kSize, [&](Index i) {
             const vec2 p = (2.0F * vec2(i % kSize, kSize - 1 - i / kSize) + 1.0F) / float{kSize} - 1.0F;
             const vec3 normal = glm::normalize(vec3(p, std::sqrt(std::max(1 - glm::dot(p, p), 0.0F))));
             return glm::u8vec4(255.0F * shadeMatcap(kMaterials.at(index), normal) + 0.5F, 255);
         })}});
}

}  // namespace normalscope
