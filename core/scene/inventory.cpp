#include "core/scene/inventory.h"

#include "core/base/names.h"
#include "core/base/parallel.h"

#include <ranges>
#include <set>

namespace normalscope {
namespace {

/// The singular and the plural of each item.
constexpr std::array<std::array<const char*, 2>, SceneInventory::ItemCount> kItemNames{
    {{"face", "faces"},
     {"line", "lines"},
     {"point", "points"},
     {"mesh", "meshes"},
     {"material", "materials"},
     {"texture", "textures"},
     {"skin", "skins"},
     {"morph target", "morph targets"},
     {"animation clip", "animation clips"},
     {"", "quads and polygons"},
     {"", "normals"},
     {"", "tangents"},
     {"", "UVs"},
     {"", "additional UV sets"},
     {"", "vertex colors"},
     {"", "vertex alpha"},
     {"", "smoothing groups"},
     {"", "group names"},
     {"", "node hierarchy and transforms"}}};

}  // namespace

void SceneInventory::setMaterials(std::vector<Material> writtenMaterials) {
    materials = std::move(writtenMaterials);
    counts[Materials] = materials.size();
    counts[Textures] = findUsedImages().size();
}

std::vector<Index> SceneInventory::findUsedImages() const {
    std::set<Index> images;
    for (const Material& material : materials) {
        for (const auto member : Material::kTextureMembers) images.insert((material.*member).image);
    }
    images.erase(kInvalidIndex);
    return {images.begin(), images.end()};
}

SceneInventory computeInventory(const Scene& scene) {
    using enum SceneInventory::Item;
    SceneInventory inventory{{}, scene.materials};
    auto& counts = inventory.counts;
    const auto setFlag = [&](SceneInventory::Item item, bool isPresent) {
        counts[item] |= isPresent ? 1 : 0;
    };
    for (const Mesh& mesh : scene.meshes) {
        if (!mesh.hasPrimitives()) continue;
        ++counts[Meshes];
        counts[Faces] += mesh.getFaceCount();
        counts[Lines] += mesh.lines.size() / 2;
        counts[Points] += mesh.points.size();
        counts[MorphTargets] += mesh.morphTargets.size();
        setFlag(Polygons, !mesh.isTriangleMesh());
        setFlag(Normals, !mesh.normals.empty());
        setFlag(Tangents, !mesh.tangents.empty());
        setFlag(Uvs, !mesh.uvSets.empty());
        setFlag(AdditionalUvSets, mesh.uvSets.size() > 1);
        setFlag(Colors, !mesh.colors.empty());
        constexpr float kMinOpaqueAlpha = 0.998F;
        setFlag(ColorAlpha, countIndicesIf(mesh.colors.values.size(), [&](Index i) {
                                return mesh.colors.values[i].a < kMinOpaqueAlpha;
                            }) > 0);
        setFlag(SmoothingGroups, mesh.hasSmoothingGroups());
        setFlag(GroupNames, std::ranges::any_of(mesh.submeshes, [](const Submesh& submesh) {
                    return !submesh.groupName.empty();
                }));
    }
    // Many readers put all nodes under one root.
    setFlag(Hierarchy, std::ranges::any_of(scene.nodes, [](const Node& node) {
                return (node.parent != kInvalidIndex && node.parent != 0) ||
                       node.computeLocalMatrix() != dmat4(1);
            }));
    counts[Materials] = scene.materials.size();
    counts[Textures] = scene.images.size();
    counts[Skins] = scene.skins.size();
    counts[Clips] = scene.clips.size();
    return inventory;
}

const char* getItemName(SceneInventory::Item item) {
    return kItemNames.at(item)[1];
}

std::string describeItem(SceneInventory::Item item, std::size_t count) {
    return item < SceneInventory::Polygons ? formatCount(count, kItemNames.at(item)[0], getItemName(item))
                                           : getItemName(item);
}

std::vector<std::string> listMaterialDifferences(std::span<const Material> a, std::span<const Material> b) {
    std::vector<std::string> names;
    const auto compare = [&](const char* name, auto getValue) {
        const auto differs = [&](const auto& pair) {
            const auto x = std::invoke(getValue, std::get<0>(pair));
            const auto y = std::invoke(getValue, std::get<1>(pair));
            if constexpr (std::is_same_v<decltype(x), const Texture>) {
                return x.hasImage() != y.hasImage() || (x.hasImage() && x.getWrapModes() != y.getWrapModes());
            } else {
                constexpr float kRelativeTolerance = 0.002F;
                return glm::distance(vec3(x), vec3(y)) >
                       kRelativeTolerance * std::max(1.0F, glm::length(vec3(x)));
            }
        };
        if (std::ranges::any_of(std::views::zip(a, b), differs)) names.emplace_back(name);
    };
    compare("ambient color", &Material::ambient);
    compare("diffuse color", &Material::diffuse);
    compare("specular color", &Material::specular);
    compare("emissive color", &Material::emissive);
    compare("shininess", &Material::shininess);
    compare("opacity", &Material::opacity);
    compare("metallic", &Material::metallic);
    compare("alpha cutoff", &Material::alphaCutoff);
    compare("alpha blending", &Material::usesTextureAlpha);
    compare("double-sided", &Material::isDoubleSided);
    compare("unlit", &Material::isUnlit);
    compare("transmission", [](const Material& material) { return material.getPbrSettings().transmission; });
    compare("clearcoat", [](const Material& material) { return material.getPbrSettings().clearcoat; });
    compare("emissive strength",
            [](const Material& material) { return material.getPbrSettings().emissiveStrength; });
    compare("normal map strength", [](const Material& material) {
        return material.normalMap.hasImage() ? material.normalScale : 1;
    });
    compare("anisotropy", &Material::isAnisotropic);
    compare("diffuse map or its wrap mode", &Material::diffuseMap);
    compare("normal map or its wrap mode", &Material::normalMap);
    compare("emissive map or its wrap mode", &Material::emissiveMap);
    compare("metallic-roughness map", &Material::metallicRoughnessMap);
    compare("occlusion map", &Material::occlusionMap);
    return names;
}

}  // namespace normalscope
