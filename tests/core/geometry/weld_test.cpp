#include "core/geometry/weld.h"

#include "tests/support/matchers.h"

#include <map>

namespace normalscope::testing {
namespace {

TEST(Weld, MergesOnlyEqualPositions) {
    const std::vector<vec3> positions{{0, 1, 2}, {1e-30F, 1, 2}, {-0.0F, 1, 2}, {1e-30F, 1, 2}, {5, 5, 5}};
    const WeldMap weldMap = weldVertices(positions);
    EXPECT_THAT(toVector(weldMap.vertexPoints), ElementsAre(0, 1, 0, 1, 2));
    EXPECT_THAT(toVector(weldMap.pointVertices), ElementsAre(0, 1, 4));
}

TEST(Weld, MatchesReferenceMapWithManyDuplicates) {
    Random random(1);
    std::vector<vec3> positions(100'000);
    std::ranges::generate(positions, [&] {
        return vec3{random.sampleIndex(40), random.sampleIndex(40), random.sampleIndex(40)};
    });
    std::map<std::array<float, 3>, Index> pointIndexByPosition;
    std::vector<Index> expected(positions.size());
    std::ranges::transform(positions, expected.begin(), [&](const vec3& p) {
        return pointIndexByPosition.try_emplace({p.x, p.y, p.z}, pointIndexByPosition.size()).first->second;
    });
    EXPECT_TRUE(toVector(weldVertices(positions).vertexPoints) == expected);
}

TEST(Weld, DistinguishesPositionsWithCollidingHashes) {
    // One million positions produce about 100 collisions with any uniform 32-bit hash.
    constexpr Index kDistinctCount = 1'000'000;
    Random random(1);
    std::vector<vec3> positions(2UZ * kDistinctCount);
    for (Index v = 0; v < kDistinctCount; ++v)
        positions[v] = positions[v + kDistinctCount] = {v, random.sampleUniform(), random.sampleUniform()};
    const WeldMap weldMap = weldVertices(positions);
    ASSERT_EQ(weldMap.getPointCount(), kDistinctCount);
    for (Index v = 0; v < positions.size(); ++v) ASSERT_EQ(weldMap.vertexPoints[v], v % kDistinctCount);
}

}  // namespace
}  // namespace normalscope::testing
