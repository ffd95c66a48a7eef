#include "core/geometry/simplify.h"

#include "tests/support/matchers.h"

namespace normalscope::testing {
namespace {

TEST(Simplify, DoesNotFlipSphereTriangles) {
    const Mesh sphere = makeRandomSphere(5000, 1);
    const Array<Index> indices = simplifyTriangles(sphere.positions, sphere.cornerVertices, 0.2);
    EXPECT_THAT(indices.size() / 3, ::testing::AllOf(::testing::Gt(1000), ::testing::Le(2000)));
    for (std::size_t c = 0; c < indices.size(); c += 3) {
        const vec3 a = sphere.positions[indices[c]];
        const vec3 normal =
            glm::cross(sphere.positions[indices[c + 1]] - a, sphere.positions[indices[c + 2]] - a);
        // The tolerance allows sliver triangles that are perpendicular to the surface.
        ASSERT_GT(glm::dot(a, glm::normalize(normal)), -0.1);
    }
}

}  // namespace
}  // namespace normalscope::testing
