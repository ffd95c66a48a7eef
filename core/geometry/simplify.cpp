#include "core/geometry/simplify.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <unordered_map>

namespace normalscope {
namespace {

vec3 computeAreaVector(std::span<const vec3> positions, const Index* vertices) {
    const vec3 firstPosition = positions[vertices[0]];
    return glm::cross(positions[vertices[1]] - firstPosition, positions[vertices[2]] - firstPosition);
}

/// Clustering flips some triangles, which would be mistaken for winding errors in the source mesh.
void restoreWinding(std::span<const vec3> positions, std::span<const Index> sourceIndices,
                    std::span<Index> simplifiedIndices) {
    std::vector<bool> isRetained(positions.size(), false);
    for (const Index vertex : simplifiedIndices) isRetained[vertex] = true;
    std::unordered_map<Index, vec3> vertexNormals;
    for (std::size_t c = 0; c < sourceIndices.size(); ++c) {
        if (isRetained[sourceIndices[c]])
            vertexNormals.try_emplace(sourceIndices[c], 0).first->second +=
                computeAreaVector(positions, &sourceIndices[c - c % 3]);
    }
    for (std::size_t c = 0; c < simplifiedIndices.size(); c += 3) {
        vec3 referenceNormal(0);
        for (const Index vertex : simplifiedIndices.subspan(c, 3))
            referenceNormal += normalizeOrDefault(vertexNormals[vertex], {});
        if (glm::dot(referenceNormal, computeAreaVector(positions, &simplifiedIndices[c])) < 0)
            std::swap(simplifiedIndices[c + 1], simplifiedIndices[c + 2]);
    }
}

}  // namespace

Array<Index> simplifyTriangles(std::span<const vec3> positions, std::span<const Index> triangles,
                               double targetRatio) {
    constexpr std::size_t kMinIndexCount = 36;
    const std::size_t targetIndexCount =
        std::max(kMinIndexCount,
                 3 * static_cast<std::size_t>(targetRatio * static_cast<double>(triangles.size()) / 3));
    if (targetIndexCount >= triangles.size()) return {triangles.begin(), triangles.end()};
    Array<Index> simplifiedIndices(triangles.size());
    const std::size_t indexCount =
        meshopt_simplifySloppy(simplifiedIndices.data(), triangles.data(), triangles.size(), &positions[0].x,
                               positions.size(), sizeof(vec3), targetIndexCount, 1, nullptr);
    restoreWinding(positions, triangles, {simplifiedIndices.data(), indexCount});
    return {simplifiedIndices.data(), simplifiedIndices.data() + indexCount};
}

}  // namespace normalscope
