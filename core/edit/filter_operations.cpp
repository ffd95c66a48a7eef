#include "core/edit/filter_operations.h"

#include "core/edit/selected_mesh.h"
#include "core/geometry/point_tree.h"
#include "core/normals/seams.h"
#include "core/normals/weights.h"

namespace normalscope {

namespace {

struct PointSum {
    Index point;
    dvec3 position;
    double roundingError;  ///< Bounds that of `position`
    dvec3 normal;          ///< The angle-weighted sum of the selected normals at the point, in world space
};

/// Returns one entry for each point of `corners`, in ascending order.
std::vector<PointSum> sumNormalsByPoint(const SelectedMesh& selected, std::span<const Index> corners) {
    std::map<Index, PointSum> sums;
    for (const Index c : corners) {
        const Index point = selected.surface.topology->getCornerPoint(c);
        const dvec3 normal = normalizeOrDefault(
            selected.computeNormalToWorld(c) * dvec3(selected.surface.mesh.normals.at(c)), {});
        const double roundingError = 1e-5 * glm::length(dmat3(selected.instance.matrix) *
                                                        dvec3(selected.surface.mesh.getCornerPosition(c)));
        sums.try_emplace(point, point, selected.getWorldPosition(c), roundingError, dvec3(0))
            .first->second.normal += normal * computeCornerWeight(selected.surface, c, Weighting::Angle);
    }
    return sums | std::views::values | std::ranges::to<std::vector>();
}

}  // namespace

Scene averageNormals(const Scene& scene, const ElementSelection& selection, const EditContext& context) {
    std::vector<std::vector<PointSum>> meshSums(scene.meshes.size());
    forEachSelectedMesh(scene, selection, context, [&](const SelectedMesh& selected) {
        meshSums[selected.instance.mesh] = sumNormalsByPoint(selected, selected.findCorners());
    });
    const std::vector<PointSum> sums = meshSums | std::views::join | std::ranges::to<std::vector>();
    if (sums.empty()) return scene;
    const dvec3 origin = sums[0].position;
    const double tolerance =
        selection.meshes.size() == 1 ? 0 : std::ranges::max(sums, {}, &PointSum::roundingError).roundingError;
    const KdTree tree(generateArray(sums.size(), [&](Index i) { return vec3(sums[i].position - origin); }));

    return editSelectedMeshes(scene, selection, context, [&](const SelectedMesh& selected) {
        const Array<Index> corners = selected.findCorners();
        return selected.applyReplacements(
            generateArray(
                corners.size(),
                [&](Index i) {
                    constexpr std::size_t kMaxMeshCount = 8;
                    const Index c = corners[i];
                    const PointSum& own = *std::ranges::lower_bound(
                        meshSums[selected.instance.mesh], selected.surface.topology->getCornerPoint(c), {},
                        &PointSum::point);
                    std::array<Index, kMaxMeshCount> neighbors{};
                    std::array<float, kMaxMeshCount> squaredDistances{};
                    const std::size_t count =
                        tolerance == 0
                            ? 0
                            : tree.findNearestNeighbors(own.position - origin, neighbors, squaredDistances);
                    dvec3 sum = count == 0 ? own.normal : dvec3(0);
                    for (std::size_t n = 0; n < count && squaredDistances.at(n) <= tolerance * tolerance; ++n)
                        sum += sums[neighbors.at(n)].normal;
                    return NormalReplacement{
                        c, normalizeOrDefault(glm::inverse(selected.computeNormalToWorld(c)) * sum,
                                              selected.surface.mesh.normals.at(c))};
                }),
            true);
    });
}

Scene smoothNormals(const Scene& scene, const ElementSelection& selection, std::size_t iterationCount,
                    float strength, const EditContext& context) {
    return editSelectedMeshes(scene, selection, context, [&](const SelectedMesh& selected) {
        const Surface& surface = selected.surface;
        const Array<Index> corners = selected.findCorners();
        const auto findEntry = [&](Index c) {
            const auto entry = std::ranges::lower_bound(corners, c);
            return entry != corners.end() && *entry == c ? static_cast<Index>(entry - corners.begin())
                                                         : kInvalidIndex;
        };
        const auto getStoredNormal = [&](Index c) {
            return normalizeOrDefault(surface.mesh.normals.at(c), {});
        };
        // The first corner of each fan holds its normal. Its neighbors are the adjacent corners in its own
        // faces.
        const Array<Index> fanEntries = generateArray(corners.size(), [&](Index i) {
            Index first = corners[i];
            forEachFanCorner(surface, corners[i], [&](Index c) { first = std::min(first, c); });
            return std::min(i, findEntry(first));
        });
        const CsrArray fans = groupByKey(fanEntries, corners.size());
        struct Neighbors {
            std::array<Index, 2> fans;  ///< `kInvalidIndex` for a normal that is not selected
            vec3 fixedSum;
        };
        const Array<Neighbors> neighbors = generateArray(corners.size(), [&](Index i) {
            const CornerAdjacency adjacency = surface.topology->getCornerAdjacency(corners[i]);
            Neighbors result{{kInvalidIndex, kInvalidIndex}, vec3(0)};
            for (const auto [fan, c] :
                 std::views::zip(result.fans, std::array{adjacency.next, adjacency.previous})) {
                if (const Index entry = findEntry(c); entry != kInvalidIndex)
                    fan = fanEntries[entry];
                else
                    result.fixedSum += getStoredNormal(c);
            }
            return result;
        });
        Array<vec3> normals =
            generateArray(corners.size(), [&](Index i) { return getStoredNormal(corners[i]); });
        for (std::size_t iteration = 0; iteration < iterationCount; ++iteration) {
            context.task.throwIfCancelled();
            normals = generateArray(corners.size(), [&](Index fan) {
                vec3 sum(0);
                for (const Index i : fans[fan]) {
                    sum += neighbors[i].fixedSum;
                    for (const Index neighbor : neighbors[i].fans)
                        sum += neighbor == kInvalidIndex ? vec3(0) : normals[neighbor];
                }
                return normalizeOrDefault(
                    glm::mix(normals[fan], normalizeOrDefault(sum, normals[fan]), strength), normals[fan]);
            });
        }
        return selected.applyReplacements(
            generateArray(iterationCount == 0 ? 0 : corners.size(),
                          [&](Index i) { return NormalReplacement{corners[i], normals[fanEntries[i]]}; }),
            true);
    });
}

}  // namespace normalscope
