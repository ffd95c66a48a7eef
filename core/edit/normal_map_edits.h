#pragma once

#include "core/image/normal_map.h"
#include "core/image/uv_raster.h"
#include "core/scene/scene.h"

namespace normalscope {

/// A submesh whose material has a normal map.
struct NormalMapUser {
    Index mesh;
    const Material* material;
    Index firstFace;
    Index endFace;
};

/// Returns the users of each image as a normal map, by image index.
[[nodiscard]] std::vector<std::vector<NormalMapUser>> findNormalMapUsers(const Scene& scene);

/// Appends the triangles of `user` in an image of `size`, and their corners to `corners`, which the ids
/// index. Returns false if the map tiles across any of them.
bool appendUserTriangles(const Mesh& mesh, const NormalMapUser& user, const glm::ivec2& size,
                         std::vector<TexelTriangle>& triangles, std::vector<std::array<Index, 3>>& corners);

/// Whether `image` serves as nothing but a normal map, so that it can be replaced.
[[nodiscard]] bool isOnlyNormalMap(const Scene& scene, Index image);

/// Returns `pixels` as a PNG that is named after `original`, with `suffix`.
[[nodiscard]] Image makeDerivedImage(const Image& original, const char* suffix, const DecodedImage& pixels);

/// Replaces each bump map that is a height map with a normal map derived from it.
[[nodiscard]] Scene convertHeightMaps(Scene scene);

}  // namespace normalscope
