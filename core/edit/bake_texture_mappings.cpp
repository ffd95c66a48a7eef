#include "core/edit/bake_texture_mappings.h"

#include "core/base/parallel.h"

namespace normalscope {
namespace {

/// A `Texture` without its image and wrap modes.
using TextureMapping = Texture;

/// Returns the distinct mappings of `material`, and makes each texture refer to its index among them.
std::vector<TextureMapping> extractMappings(Material& material, bool allowsMultipleSets) {
    std::vector<TextureMapping> mappings;
    for (const auto member : Material::kPhongTextureMembers) {
        Texture& texture = material.*member;
        if (!texture.hasImage()) continue;
        const TextureMapping mapping{kInvalidIndex, texture.uvSet, texture.offset, texture.scale,
                                     texture.rotation};
        const auto index = static_cast<Index>(std::ranges::find(mappings, mapping) - mappings.begin());
        const bool fits = allowsMultipleSets || index == 0;
        if (fits && index == mappings.size()) mappings.push_back(mapping);
        texture = fits ? Texture{.image = texture.image,
                                 .uvSet = index,
                                 .isRepeating = texture.isRepeating,
                                 .wrapModes = texture.wrapModes}
                       : Texture();
    }
    return mappings;
}

/// Returns one UV per corner, by the mapping of its submesh.
IndexedAttribute<vec2> mapUvs(const Mesh& mesh, std::span<const TextureMapping> submeshMappings) {
    Array<vec2> uvs(mesh.getCornerCount(), vec2(0));
    for (std::size_t s = 0; s < mesh.submeshes.size(); ++s) {
        const TextureMapping& mapping = submeshMappings[s];
        if (mapping.uvSet >= mesh.uvSets.size()) continue;
        for (Index c = mesh.getFirstCorner(mesh.submeshes[s].firstFace);
             c < mesh.getFirstCorner(mesh.getSubmeshEnd(s)); ++c)
            uvs[c] = mapping.transformUv(mesh.uvSets[mapping.uvSet].at(c));
    }
    return {std::move(uvs), makeIota(mesh.getCornerCount())};
}

}  // namespace

bool bakeTextureMappings(Scene& scene, bool allowsMultipleSets) {
    std::vector<std::vector<TextureMapping>> materialMappings;
    materialMappings.reserve(scene.materials.size());
    for (Material& material : scene.materials)
        materialMappings.push_back(extractMappings(material, allowsMultipleSets));
    bool hasChanged = false;
    scene.meshes.editEach([&](Mesh& mesh) {
        std::vector<IndexedAttribute<vec2>> uvSets = mesh.uvSets;
        for (Index set = 0; set < Material::kPhongTextureMembers.size(); ++set) {
            const TextureMapping identity{.uvSet = set};
            std::vector<TextureMapping> mappings;
            for (const Submesh& submesh : mesh.submeshes) {
                const bool usesSet =
                    submesh.material != kInvalidIndex && set < materialMappings[submesh.material].size();
                mappings.push_back(usesSet ? materialMappings[submesh.material][set] : identity);
            }
            if (std::ranges::all_of(mappings,
                                    [&](const TextureMapping& mapping) { return mapping == identity; }))
                continue;
            hasChanged = true;
            if (mesh.uvSets.empty() || mesh.getFaceCount() == 0) continue;
            uvSets.resize(std::max<std::size_t>(uvSets.size(), set + 1), mesh.uvSets[0]);
            uvSets[set] = mapUvs(mesh, mappings);
            // A set that gives way to another one, such as that of a lightmap, moves to the end.
            if (set < mesh.uvSets.size() &&
                std::ranges::any_of(
                    mappings, [&](const TextureMapping& mapping) { return mapping.uvSet != set; }))
                uvSets.push_back(mesh.uvSets[set]);
        }
        mesh.uvSets = std::move(uvSets);
    });
    return hasChanged;
}

}  // namespace normalscope
