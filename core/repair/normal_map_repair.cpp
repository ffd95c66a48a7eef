#include "core/repair/normal_map_repair.h"

#include "core/diagnose/normal_maps.h"
#include "core/edit/rebake.h"
#include "core/normals/corner_values.h"
#include "core/normals/mesh_tangents.h"

#include <ranges>
#include <set>

namespace normalscope {

Scene repairNormalMaps(Scene scene, std::span<const Finding> findings, Task& task) {
    std::set<Index> images;
    for (const Finding& finding : findings) {
        if (!isNormalMapKind(finding.kind)) continue;
        for (const Index face : finding.elements)
            images.insert(
                scene.getMaterial(scene.meshes[finding.mesh].findSubmesh(face).material).normalMap.image);
    }
    if (images.empty()) return scene;
    const std::vector<std::vector<NormalMapUser>> users = findNormalMapUsers(scene);
    std::vector<Image> repairedImages = scene.images;
    NormalMapCache cache;
    forEachJob(users.size(), [&](std::size_t i) {
        const auto image = static_cast<Index>(i);
        if (!images.contains(image) || users[i].empty() || !isOnlyNormalMap(scene, image)) return;
        const NormalMapDiagnosis diagnosis = diagnoseNormalMap(scene, image, users[i], cache);
        if (diagnosis.kind == NormalMapKind::ObjectSpace) {
            repairedImages[i] = convertObjectSpaceMap(scene, image, task).value_or(scene.images[i]);
        } else if (diagnosis.isInvalid()) {
            repairedImages[i] =
                makeDerivedImage(scene.images[i], "normal",
                                 convertToNormalMap(*decodeImage(scene.images[i].bytes), diagnosis.kind));
        } else if (const std::optional<int> channel = diagnosis.invertedChannel) {
            DecodedImage pixels = *decodeImage(scene.images[i].bytes);
            for (glm::u8vec4& texel : pixels.rgba) texel[*channel] = 255 - texel[*channel];
            repairedImages[i] = makeDerivedImage(scene.images[i], "inverted", pixels);
        }
    });
    scene.images = std::move(repairedImages);
    return scene;
}

Mesh repairTangents(const Scene& scene, const Mesh& mesh, std::span<const Index> faces, Task& task) {
    Surface surface = Surface::createLazy(mesh, task);
    // A corner that shares a repaired tangent keeps sharing it.
    std::vector<bool> isStale(mesh.tangents.values.size());
    for (const Index face : faces) {
        for (Index c = mesh.getFirstCorner(face); c < mesh.getFirstCorner(face + 1); ++c) {
            if (mesh.tangents.hasValue(c)) isStale[mesh.tangents.indices[c]] = true;
        }
    }
    const Array<Index> corners = findIndicesIf(mesh.getCornerCount(), [&](Index c) {
        return mesh.tangents.hasValue(c) && isStale[mesh.tangents.indices[c]];
    });
    assignCornerValues(surface, corners,
                       gatherCornerValues<vec4>(recomputeTangents(scene, surface, false), corners));
    return surface.mesh;
}

}  // namespace normalscope
