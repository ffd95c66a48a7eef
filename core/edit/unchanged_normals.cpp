#include "core/edit/unchanged_normals.h"

#include "core/base/parallel.h"

#include <ranges>

namespace normalscope {

bool hasSameNormals(const Mesh& before, const Mesh& after, Index firstCorner, Index endCorner) {
    const auto areEqual = [](const vec3& a, const vec3& b) {
        return computeSquaredLength(a - b) <= kUnchangedSquaredChord;
    };
    const auto getDelta = [](const MorphTarget& target, Index i) {
        return target.normals.empty() ? vec3(0) : target.normals[i];
    };
    return std::ranges::all_of(std::views::iota(firstCorner, endCorner), [&](Index c) {
        if (before.cornerVertices[c] != after.cornerVertices[c] ||
            before.normals.hasValue(c) != after.normals.hasValue(c))
            return false;
        return !before.normals.hasValue(c) ||
               (areEqual(before.normals.at(c), after.normals.at(c)) &&
                std::ranges::equal(before.morphTargets, after.morphTargets,
                                   [&](const MorphTarget& a, const MorphTarget& b) {
                                       return areEqual(getDelta(a, before.normals.indices[c]),
                                                       getDelta(b, after.normals.indices[c]));
                                   }));
    });
}

bool hasAddedTangents(const Mesh& before, const Mesh& after, Index firstCorner, Index endCorner) {
    return !after.tangents.empty() &&
           std::ranges::any_of(std::views::iota(firstCorner, endCorner), [&](Index c) {
               return after.tangents.hasValue(c) && !before.tangents.hasValue(c);
           });
}

Scene restoreUnchangedMeshes(const Scene& original, Scene edited) {
    forEachJob(edited.meshes.size(), [&](std::size_t m) {
        const Mesh& mesh = edited.meshes[m];
        if (mesh.normalSource != NormalSource::Computed || mesh.getFaceCount() == 0 ||
            original.meshes[m].normalSource != NormalSource::File ||
            hasAddedTangents(original.meshes[m], mesh, 0, static_cast<Index>(mesh.getCornerCount())) ||
            !hasSameNormals(original.meshes[m], mesh, 0, static_cast<Index>(mesh.getCornerCount())))
            return;
        Mesh restored = original.meshes[m];
        restored.submeshes = mesh.submeshes;
        edited.meshes.set(m, std::move(restored));
    });
    return edited;
}

}  // namespace normalscope
