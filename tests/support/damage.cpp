#include "tests/support/damage.h"

#include "core/base/disjoint_sets.h"
#include "core/base/parallel.h"
#include "core/geometry/weld.h"

namespace normalscope::testing {

Mesh reverseWithNormals(const Mesh& mesh, const FaceMask& faceMask) {
    Mesh result = reverseFaces(mesh, faceMask);
    if (mesh.normals.empty()) return result;
    const IndexedAttribute<vec3> normals = result.normals;
    const auto count = static_cast<Index>(normals.values.size());
    const auto appendNegated = [&](const Buffer<vec3>& values) {
        return generateArray(2 * values.size(),
                             [&](Index i) { return i < count ? values[i] : -values[i - count]; });
    };
    result.normals = {appendNegated(normals.values), generateArray(mesh.getCornerCount(), [&](Index c) {
                          return normals.hasValue(c) && faceMask[mesh.findCornerFace(c)] != 0
                                     ? normals.indices[c] + count
                                     : normals.indices[c];
                      })};
    for (MorphTarget& morphTarget : result.morphTargets)
        morphTarget.normals = appendNegated(morphTarget.normals);
    return result;
}

Scene reverseRandomComponents(Scene scene, double fraction, Random& random) {
    scene.meshes.editEach([&](Mesh& mesh) {
        const Buffer<Index> points = weldVertices(mesh.positions).vertexPoints;
        const auto getFirstPoint = [&](Index face) {
            return points[mesh.cornerVertices[mesh.getFirstCorner(face)]];
        };
        DisjointSets components(points.size());
        for (Index c = 0; c < mesh.getCornerCount(); ++c)
            components.mergeSets(points[mesh.cornerVertices[c]], getFirstPoint(mesh.findCornerFace(c)));
        std::vector<std::uint8_t> isReversed(points.size());
        std::ranges::generate(isReversed, [&] { return random.sampleUniform() < fraction; });
        Array<std::uint8_t> faceMask(mesh.getFaceCount());
        for (Index face = 0; face < faceMask.size(); ++face)
            faceMask[face] = isReversed[components.findRoot(getFirstPoint(face))];
        mesh = reverseWithNormals(mesh, std::move(faceMask));
    });
    return scene;
}

}  // namespace normalscope::testing
