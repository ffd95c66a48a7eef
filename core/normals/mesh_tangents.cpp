#include "core/normals/mesh_tangents.h"

#include "core/base/parallel.h"
#include "core/normals/corner_values.h"
#include "core/normals/tangents.h"

namespace normalscope {

namespace {

bool hasRotationOrReflection(const Texture& map) {
    return map.rotation != 0 || map.scale.x < 0 || map.scale.y < 0;
}

/// Returns for each corner the UVs of its normal map, or else those of UV set 0. A corner has none if its
/// tangent is authored as the direction of anisotropy.
IndexedAttribute<vec2> getTangentUvs(const Scene& scene, const Mesh& mesh, bool appliesTransform = false) {
    const auto getMapping = [&](const Submesh& submesh) {
        const Texture& map = scene.getMaterial(submesh.material).normalMap;
        return appliesTransform && hasRotationOrReflection(map) ? map : Texture();
    };
    const auto getUvSet = [&](const Submesh& submesh) -> Index {
        const Material& material = scene.getMaterial(submesh.material);
        return material.normalMap.uvSet >= mesh.uvSets.size() ||
                       (material.isAnisotropic && !material.normalMap.hasImage())
                   ? kInvalidIndex
                   : material.normalMap.uvSet;
    };
    const Index firstSet = getUvSet(mesh.submeshes[0]);
    if (std::ranges::all_of(mesh.submeshes, [&](const Submesh& submesh) {
            return getUvSet(submesh) == firstSet && !getMapping(submesh).hasTransform();
        }))
        return firstSet == kInvalidIndex ? IndexedAttribute<vec2>{} : mesh.uvSets[firstSet];
    Array<vec2> uvs(mesh.getCornerCount(), vec2(0));
    Array<Index> indices(mesh.getCornerCount(), kInvalidIndex);
    for (std::size_t s = 0; s < mesh.submeshes.size(); ++s) {
        const Index set = getUvSet(mesh.submeshes[s]);
        const Texture mapping = getMapping(mesh.submeshes[s]);
        for (Index c = mesh.getFirstCorner(mesh.submeshes[s].firstFace);
             set != kInvalidIndex && c < mesh.getFirstCorner(mesh.getSubmeshEnd(s)); ++c) {
            if (mesh.uvSets[set].hasValue(c))
                std::tie(uvs[c], indices[c]) = std::pair(mapping.transformUv(mesh.uvSets[set].at(c)), c);
        }
    }
    return {std::move(uvs), std::move(indices)};
}

/// Returns one tangent per corner: by MikkTSpace where `uvs` has a value, and elsewhere `authoredTangents`
/// made perpendicular to the normal.
Buffer<vec4> rebuildTangents(const Surface& surface, const IndexedAttribute<vec2>& uvs,
                             const IndexedAttribute<vec4>& authoredTangents) {
    Buffer<vec4> tangents = computeTangents(surface, uvs).values;
    if (!uvs.empty() && !std::ranges::contains(uvs.indices, kInvalidIndex)) return tangents;
    return generateArray(tangents.size(), [&](Index c) {
        if (uvs.hasValue(c)) return tangents[c];
        const vec4 authored = authoredTangents.at(c);
        const vec3 normal = normalizeOrDefault(surface.mesh.normals.at(c), vec3(0));
        return vec4(
            normalizeOrDefault(vec3(authored) - normal * glm::dot(normal, vec3(authored)), vec3(tangents[c])),
            authored.w < 0 ? -1 : 1);
    });
}

}  // namespace

Mesh recomputeTangents(const Scene& scene, const Surface& surface, bool keepsHandedness) {
    Mesh mesh = surface.mesh;
    if (mesh.tangents.empty()) return mesh;
    IndexedAttribute<vec2> uvs = getTangentUvs(scene, mesh);
    const IndexedAttribute<vec4> storedTangents = mesh.tangents;
    Buffer<vec4> tangents = rebuildTangents(surface, uvs, storedTangents);
    const auto getAgreement = [&](const Buffer<vec4>& values, Index c) {
        return glm::dot(vec3(values[c]), normalizeOrDefault(vec3(storedTangents.at(c)), {}));
    };
    // Exporters differ in whether tangents follow the texture transform.
    if (keepsHandedness && std::ranges::any_of(mesh.submeshes, [&](const Submesh& submesh) {
            return hasRotationOrReflection(scene.getMaterial(submesh.material).normalMap);
        })) {
        const IndexedAttribute<vec2> transformedUvs = getTangentUvs(scene, mesh, true);
        const Buffer<vec4> transformed = rebuildTangents(surface, transformedUvs, storedTangents);
        if (reduceParallel<double>(tangents.size(), [&](double& sum, Index c) {
                sum += getAgreement(transformed, c) - getAgreement(tangents, c);
            }) > 0)
            std::tie(uvs, tangents) = std::pair(transformedUvs, transformed);
    }
    mesh.tangents.values = tangents;
    // A flip changes the handedness.
    if (keepsHandedness && mesh.reversedFaces.empty() && usesNormalMap(scene, mesh)) {
        mesh.tangents.values = generateArray(tangents.size(), [&](Index c) {
            return getAgreement(tangents, c) > 0.5F
                       ? vec4(vec3(tangents[c]), storedTangents.at(c).w < 0 ? -1 : 1)
                       : tangents[c];
        });
    }
    // Corners without a stored tangent remain without one.
    mesh.tangents.indices = generateArray(
        mesh.getCornerCount(), [&](Index c) { return storedTangents.hasValue(c) ? c : kInvalidIndex; });
    for (MorphTarget& morphTarget : mesh.morphTargets) {
        if (morphTarget.tangents.empty()) continue;
        Surface morphedSurface = applyMorphTarget(surface, morphTarget);
        if (!morphTarget.normals.empty()) {
            morphedSurface.mesh.normals.values = generateArray(morphTarget.normals.size(), [&](Index i) {
                return mesh.normals.values[i] + morphTarget.normals[i];
            });
        }
        const Buffer<vec4> morphedTangents = generateArray(storedTangents.values.size(), [&](Index i) {
            return storedTangents.values[i] + vec4(morphTarget.tangents[i], 0);
        });
        morphTarget.tangents =
            computeDeltas(mesh.tangents.values,
                          rebuildTangents(morphedSurface, uvs, {morphedTangents, storedTangents.indices}));
    }
    return mesh;
}

Mesh addMissingTangents(const Scene& scene, const Surface& surface) {
    Surface result = surface;
    Mesh& mesh = result.mesh;
    if (mesh.normals.empty() ||
        (!mesh.tangents.empty() && !std::ranges::contains(mesh.tangents.indices, kInvalidIndex)))
        return mesh;
    const IndexedAttribute<vec2> uvs = getTangentUvs(scene, mesh, true);
    const auto isMissing = [&](Index c) {
        return !mesh.tangents.hasValue(c) && mesh.normals.hasValue(c) && uvs.hasValue(c);
    };
    const Array<Index> corners = findIndicesIf(mesh.getCornerCount(), isMissing);
    if (corners.empty()) return mesh;
    const Buffer<vec4> tangents = computeTangents(surface, uvs).values;
    if (mesh.tangents.empty()) {
        mesh.tangents = {tangents, generateArray(tangents.size(),
                                                 [&](Index c) { return isMissing(c) ? c : kInvalidIndex; })};
    } else {
        assignCornerValues<vec4>(
            result, corners,
            {gatherValues(tangents, corners), std::vector<Array<vec3>>(mesh.morphTargets.size())});
    }
    return mesh;
}

bool usesNormalMap(const Scene& scene, const Mesh& mesh) {
    return mesh.getFaceCount() > 0 && std::ranges::any_of(mesh.submeshes, [&](const Submesh& submesh) {
               const Texture& map = scene.getMaterial(submesh.material).normalMap;
               return !scene.getMaterial(submesh.material).isUnlit && map.hasImage() &&
                      map.uvSet < mesh.uvSets.size();
           });
}

}  // namespace normalscope
