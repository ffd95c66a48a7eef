// Usage: bench_scaling. Times `check` and `fix` on the geometry that is hardest to orient, at two sizes.
// Prints Markdown.

#include "core/base/parallel.h"
#include "core/base/stopwatch.h"
#include "core/diagnose/check.h"
#include "core/repair/repair.h"
#include "core/scene/reverse.h"
#include "tests/support/shapes.h"

#include <print>

namespace normalscope::testing {
namespace {

Mesh makeOrientedBox(const vec3& min, const vec3& max, bool facesInward) {
    return reverseFaces(makeBox(min, max), makeFilledArray<std::uint8_t>(6, facesInward ? 1 : 0));
}

Mesh makeNestedShells(Index shellCount) {
    std::vector<Mesh> shells;
    for (Index i = 1; i <= shellCount; ++i)
        shells.push_back(
            makeOrientedBox(-vec3(static_cast<float>(i)), vec3(static_cast<float>(i)), i % 3 == 1));
    return concatenateMeshes(shells);
}

Mesh makeFacesOnOneEdge(Index faceCount) {
    std::vector<vec3> positions{{0, 0, 0}, {0, 0, 1}};
    Polygons polygons;
    for (Index i = 0; i < faceCount; ++i) {
        const double angle = 6.28 * i / faceCount;
        positions.emplace_back(std::cos(angle), std::sin(angle), 0.5);
        polygons.push_back({0, 1, i + 2});
    }
    return makeMesh(positions, polygons);
}

Mesh makePorousSolid(Index poreCount) {
    Random random(1);
    std::vector<Mesh> shells{makeBox(vec3(-1), vec3(41))};
    for (Index i = 0; i < poreCount; ++i) {
        const vec3 corner(glm::uvec3(i % 40, i / 40 % 40, i / 1600));
        shells.push_back(makeOrientedBox(corner, corner + 0.5F, random.sampleUniform() < 0.7));
    }
    return concatenateMeshes(shells);
}

/// Returns the longest time of a check or a repair, in a format for solids or for rendering.
double measureMilliseconds(const Mesh& mesh) {
    double milliseconds = 0;
    for (const bool describesSolids : {false, true}) {
        Scene scene = makeScene(mesh);
        scene.describesSolids = describesSolids;
        Task task;
        const Stopwatch checkTimer;
        std::ignore = checkScene(scene, task);
        const double checkMilliseconds = checkTimer.getElapsedMilliseconds();
        const Stopwatch repairTimer;
        std::ignore = repairScene(scene, task);
        milliseconds = std::max({milliseconds, checkMilliseconds, repairTimer.getElapsedMilliseconds()});
    }
    return milliseconds;
}

void printRow(const char* title, Index count, const std::function<Mesh(Index)>& generateMesh) {
    const double small = measureMilliseconds(generateMesh(count / 10));
    const double large = measureMilliseconds(generateMesh(count));
    std::println("| {} {} | {:.0f} | {:.0f} | {:.1f} |", count, title, large, small, large / small);
}

}  // namespace
}  // namespace normalscope::testing

int main() {
    using namespace normalscope::testing;
    using normalscope::Index;
    std::println("| input | ms | a tenth of it, ms | ratio |\n|---|--:|--:|--:|");
    printRow("triangles of foliage cards", 200'000,
             [](Index count) { return makeStrips(count / 2, 1, {0.1, 0.1}); });
    printRow("triangles of hair strips", 200'000,
             [](Index count) { return makeStrips(count / 20, 10, {0.01, 1}); });
    printRow("nested shells", 24'000, makeNestedShells);
    printRow("faces on one edge", 12'000, makeFacesOnOneEdge);
    printRow("pores", 24'000, makePorousSolid);
}
