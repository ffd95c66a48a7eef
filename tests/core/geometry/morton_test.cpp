#include "core/geometry/morton.h"

#include "tests/support/matchers.h"

namespace normalscope::testing {
namespace {

TEST(Morton, SortsByInterleavedBits) {
    Random random(1);
    for (const Index positionCount : {500, 50'000}) {
        // Half of the positions are spread over the grid, and half are clustered in one corner.
        std::vector<vec3> positions;
        std::vector<std::uint64_t> expected;
        for (Index i = 0; i < positionCount; ++i) {
            const Index cellsPerAxis = i % 2 == 0 ? 1024 : 70;
            const glm::uvec3 cell =
                i < 2 ? glm::uvec3(i * 1023)
                      : glm::uvec3{random.sampleIndex(cellsPerAxis), random.sampleIndex(cellsPerAxis),
                                   random.sampleIndex(cellsPerAxis)};
            positions.emplace_back(cell);
            std::uint64_t mortonCode = 0;
            for (int bit = 0; bit < 3 * kMortonLevels; ++bit)
                mortonCode |= (cell[bit % 3] >> bit / 3 & 1) << bit;
            expected.push_back(mortonCode << 32 | i);
        }
        std::ranges::sort(expected);
        EXPECT_TRUE(std::ranges::equal(computeMortonOrder(positions), expected));
    }
}

}  // namespace
}  // namespace normalscope::testing
