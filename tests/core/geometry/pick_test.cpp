#include "core/geometry/pick.h"

#include "tests/support/matchers.h"

namespace normalscope::testing {
namespace {

TEST(PickResult, FindsNearestFaceAndVertexOfTransformedInstance) {
    Scene scene = makeScene(makeBox());
    scene.addMeshNode(makeBox());
    scene.nodes.edit(1).translation = {0, 0, 5};
    scene.nodes.edit(1).scale = {2, 2, 2};
    const PickResult hit =
        pickScene(scene, evaluateInstances(scene), {{0.9, 1.8, 20}, {0, 0, -1}}).value_or(PickResult());
    EXPECT_EQ(hit.node, 1);
    EXPECT_EQ(hit.face, 1);
    EXPECT_EQ(hit.vertex, 6);
    EXPECT_THAT(hit.position, Near(0.9, 1.8, 7));
    EXPECT_FALSE(pickScene(scene, evaluateInstances(scene), {{3, 3, 20}, {0, 0, -1}}));
}

}  // namespace
}  // namespace normalscope::testing
