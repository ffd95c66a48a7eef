#include "core/edit/normal_map_edits.h"

#include "core/geometry/triangulate.h"

#include <format>
#include <map>

namespace normalscope {

std::vector<std::vector<NormalMapUser>> findNormalMapUsers(const Scene& scene) {
    std::vector<std::vector<NormalMapUser>> users(scene.images.size());
    for (Index m = 0; m < scene.meshes.size(); ++m) {
        const Mesh& mesh = scene.meshes[m];
        for (std::size_t s = 0; s < mesh.submeshes.size(); ++s) {
            const NormalMapUser user{m, &scene.getMaterial(mesh.submeshes[s].material),
                                     mesh.submeshes[s].firstFace, mesh.getSubmeshEnd(s)};
            const Texture& map = user.material->normalMap;
            if (map.image < users.size() && !user.material->isUnlit && user.firstFace < user.endFace &&
                map.uvSet < mesh.uvSets.size() &&
                mesh.uvSets[map.uvSet].hasValue(mesh.getFirstCorner(user.firstFace)))
                users[map.image].push_back(user);
        }
    }
    return users;
}

bool appendUserTriangles(const Mesh& mesh, const NormalMapUser& user, const glm::ivec2& size,
                         std::vector<TexelTriangle>& triangles, std::vector<std::array<Index, 3>>& corners) {
    const Texture& map = user.material->normalMap;
    const auto getUv = [&](Index c) { return map.transformUv(mesh.uvSets[map.uvSet].at(c)); };
    std::vector<Index> faceCorners;
    for (Index face = user.firstFace; face < user.endFace; ++face) {
        faceCorners.resize(3UZ * (mesh.getFaceSize(face) - 2));
        triangulateFace(mesh, face, faceCorners.data());
        for (std::size_t i = 0; i < faceCorners.size(); i += 3) {
            const auto [a, b, c] =
                corners.emplace_back(std::array{faceCorners[i], faceCorners[i + 1], faceCorners[i + 2]});
            if (!appendTexelTriangles({getUv(a), getUv(b), getUv(c)}, static_cast<Index>(corners.size() - 1),
                                      map.getWrapModes(), size, triangles))
                return false;
        }
    }
    return true;
}

bool isOnlyNormalMap(const Scene& scene, Index image) {
    return std::ranges::all_of(scene.materials, [&](const Material& material) {
        return std::ranges::all_of(Material::kTextureMembers, [&](auto member) {
            return member == &Material::normalMap || (material.*member).image != image ||
                   (member == &Material::clearcoatNormalMap && material.normalMap == material.*member);
        });
    });
}

Image makeDerivedImage(const Image& original, const char* suffix, const DecodedImage& pixels) {
    return {std::format("{}-{}.png", Path(original.name).stem().string(), suffix), encodePng(pixels)};
}

Scene convertHeightMaps(Scene scene) {
    std::map<Index, Index> convertedImages;
    for (Material& material : scene.materials) {
        if (!std::exchange(material.isBumpMap, false) || !material.normalMap.hasImage()) continue;
        const Index image = material.normalMap.image;
        const auto [entry, isNew] = convertedImages.try_emplace(image, image);
        const std::optional<DecodedImage> pixels =
            isNew ? decodeImage(scene.images[image].bytes) : std::nullopt;
        if (pixels && isHeightMap(*pixels)) {
            const Image derived = makeDerivedImage(scene.images[image], "normal", convertHeightMap(*pixels));
            if (!isOnlyNormalMap(scene, image)) {
                entry->second = static_cast<Index>(scene.images.size());
                scene.images.emplace_back();
            }
            scene.images[entry->second] = derived;
        }
        material.normalMap.image = entry->second;
    }
    return scene;
}

}  // namespace normalscope
