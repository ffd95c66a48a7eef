#include "tests/ui/window/window_fixture.h"

#include <QApplication>
#include <QCheckBox>
#include <QTreeView>

namespace normalscope::testing {
namespace {

/// A red box of size 2 around a green box of size 1, as two submeshes, seen from the front.
class NavigationTest : public WindowTest {
protected:
    NavigationTest() {
        Scene scene =
            makeScene(concatenateMeshes(makeBox(vec3(-1), vec3(1)), makeBox(vec3(-0.5), vec3(0.5))));
        scene.meshes.edit(0).submeshes = {{0, 0}, {6, 1}};
        scene.materials = {{.name = "wall", .ambient{1, 0, 0}, .diffuse{1, 0, 0}, .specular{0}},
                           {.name = "core", .ambient{0, 1, 0}, .diffuse{0, 1, 0}, .specular{0}}};
        driver_->openModel(tempDirectory_->saveScene(scene, "room.obj"));
        driver_->triggerAction("Grid");
        selectView("Front view", {0, 0, 1});
    }

    void selectView(const char* action, const dvec3& expectedEyeDirection) {
        driver_->triggerAction(action);
        WAIT_UNTIL(glm::distance(glm::normalize(getEyePosition()), expectedEyeDirection) < 1e-6);
    }

    [[nodiscard]] dvec3 getEyePosition() const {
        return driver_->workspace.view.getCamera().getEyePosition();
    }
    [[nodiscard]] Viewport* getViewport() const { return &driver_->window.getViewport(); }
    bool isCoreVisible() {
        const vec3 color = getCenterColor();
        return color.g > 0.3 && color.r < 0.1;
    }

    /// Picks the front wall.
    void clickCenter() {
        driver_->waitUntilIdle();
        QTest::mouseClick(getViewport(), Qt::LeftButton);
        WAIT_UNTIL(driver_->workspace.selection.getPick());
    }
};

TEST_F(NavigationTest, HasAllSixAxisViews) {
    selectView("Back view", {0, 0, -1});
    selectView("Left view", {-1, 0, 0});
    selectView("Right view", {1, 0, 0});
    selectView("Top view", {0, 1, 0});
    selectView("Bottom view", {0, -1, 0});
}

TEST_F(NavigationTest, WheelPassesWallUnlessControlIsHeld) {
    const auto zoomIn = [&](Qt::KeyboardModifiers modifiers) {
        const QPointF center = QRectF(getViewport()->rect()).center() + QPointF(1, 2);
        for (int step = 0; step < 60 && getEyePosition().z > 1; ++step) {
            QWheelEvent event(center, center, {}, {0, 120}, Qt::NoButton, modifiers, Qt::NoScrollPhase,
                              false);
            QApplication::sendEvent(getViewport(), &event);
        }
    };
    zoomIn(Qt::ControlModifier);
    EXPECT_GT(getEyePosition().z, 1);
    zoomIn(Qt::NoModifier);
    EXPECT_LT(getEyePosition().z, 1);
    EXPECT_TRUE(isCoreVisible());
}

TEST_F(NavigationTest, FlyKeysMoveTheEyeInsteadOfTogglingOverlays) {
    driver_->triggerAction("Fly");
    const dvec3 start = getEyePosition();
    QTest::keyPress(getViewport(), Qt::Key_W);
    WAIT_UNTIL(getEyePosition().z < start.z - 0.1);
    QTest::keyRelease(getViewport(), Qt::Key_W);
    EXPECT_NEAR(getEyePosition().x, 0, 1e-4);
    QTest::keyPress(getViewport(), Qt::Key_D);
    WAIT_UNTIL(getEyePosition().x > 0.1);
    QTest::keyRelease(getViewport(), Qt::Key_D);
    EXPECT_FALSE(driver_->workspace.view.getSettings().showWireframe);
}

TEST_F(NavigationTest, SectionPlaneHidesWallFromImageAndPickingAndFollowsDrag) {
    driver_->triggerAction("Section plane");
    driver_->selectComboBoxItem("Axis", "Z");
    const Binding<double> position =
        driver_->workspace.view.makeSettingsBinding()[&ViewSettings::section][&SectionPlane::position];
    position.set(0.9);
    EXPECT_TRUE(isCoreVisible());
    clickCenter();
    EXPECT_NEAR(driver_->workspace.selection.getPick().value_or(PickResult()).position.z, 0.5, 1e-6);

    // From the left, +z points to the right.
    selectView("Left view", {-1, 0, 0});
    driver_->waitUntilIdle();
    auto& handle = driver_->findControl<QWidget>("Section handle");
    QTest::mousePress(&handle, Qt::LeftButton, {}, {10, 10});
    QTest::mouseMove(&handle, {-40, 10});
    QTest::mouseRelease(&handle, Qt::LeftButton);
    EXPECT_THAT(position.get(), AllOf(::testing::Gt(0.5), ::testing::Lt(0.85)));
}

TEST_F(NavigationTest, HidesBySubmeshOrMaterial) {
    for (const char* action : {"Hide submesh", "Hide material"}) {
        EXPECT_FALSE(isCoreVisible());
        clickCenter();
        driver_->triggerAction(action);
        EXPECT_TRUE(isCoreVisible()) << action;
        driver_->triggerAction("Show all");
    }
    QAbstractItemModel* tree = driver_->findControl<QTreeView>("Meshes").model();
    const QModelIndex wallRow = tree->index(0, 0, tree->index(0, 0));
    tree->setData(wallRow, Qt::Unchecked, Qt::CheckStateRole);
    EXPECT_TRUE(isCoreVisible());
    EXPECT_FALSE(driver_->findControl<QCheckBox>("Visible").isChecked());
}

}  // namespace
}  // namespace normalscope::testing
