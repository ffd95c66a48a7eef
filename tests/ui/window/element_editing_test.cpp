#include "tests/ui/window/window_fixture.h"
#include "ui/render/pick_drawn.h"

#include <QMenu>
#include <QSlider>

#include <numbers>

namespace normalscope::testing {
namespace {

class ElementEditingTest : public WindowTest {
protected:
    /// Opens a fully smooth cube from -1 to 1, whose +x, +y and +z faces are in view.
    void openCube(const QString& mode) {
        driver_->openModel(tempDirectory_->saveScene(
            makeScene(bakeStoredNormals(makeBox(vec3(-1), vec3(1)), {.crease = 180})), "cube.obj"));
        runAction(mode);
    }

    void runAction(const QString& text) {
        driver_->triggerAction(text);
        driver_->waitUntilIdle();
    }

    [[nodiscard]] QPoint toScreen(const dvec3& position) const {
        const QSize size = driver_->window.getViewport().size();
        const dvec2 point =
            makeScreenView(driver_->workspace.makeRenderRequest(), {size.width(), size.height()})
                .projectPosition(position);
        return QPointF(point.x, point.y).toPoint();
    }

    void dragMouse(const QPoint& from, const QPoint& to, Qt::KeyboardModifiers modifiers = {}) {
        QWidget* viewport = &driver_->window.getViewport();
        QTest::mousePress(viewport, Qt::LeftButton, modifiers, from);
        QMouseEvent move(QEvent::MouseMove, to, viewport->mapToGlobal(to), Qt::NoButton, Qt::LeftButton,
                         modifiers);
        QCoreApplication::sendEvent(viewport, &move);
        QTest::mouseRelease(viewport, Qt::LeftButton, modifiers, to);
        driver_->waitUntilIdle();
    }

    void clickAt(const dvec3& position, Qt::KeyboardModifiers modifiers = {}) {
        dragMouse(toScreen(position), toScreen(position), modifiers);
    }

    [[nodiscard]] std::size_t getSelectedCount() const {
        return driver_->workspace.elementEditor.getSelection().getElementCount();
    }

    std::vector<vec3> exportNormalsAt(const std::string& fileName, const dvec3& position) {
        driver_->exportModel(*tempDirectory_ / fileName);
        return findNormalsAt(loadModel(*tempDirectory_ / fileName)->scene, position);
    }
};

TEST_F(ElementEditingTest, HardenedEdgesSurviveCreaseSliderAndExport) {
    openCube("Edges");
    clickAt({0, 0.95, 1});
    clickAt({0.95, 1, 0}, Qt::ShiftModifier);
    clickAt({0.95, 0, 1}, Qt::ShiftModifier);
    clickAt({0.95, 0, 1}, Qt::ControlModifier);
    ASSERT_EQ(getSelectedCount(), 2);
    driver_->clickButton("Harden");
    driver_->findControl<QSlider>("Crease angle").setValue(170);
    driver_->waitUntilIdle();
    const double component = std::numbers::sqrt2 / 2;
    EXPECT_THAT(exportNormalsAt("out.glb", dvec3(1)),
                UnorderedElementsAre(Near(0, 1, 0), Near(component, 0, component)));
}

TEST_F(ElementEditingTest, FlattenedPanelExportsAndUndoesInOneStep) {
    openCube("Faces");
    clickAt({0, 1, 0});
    QTest::mouseClick(&driver_->window.getViewport(), Qt::RightButton);
    ASSERT_NE(qobject_cast<QMenu*>(QApplication::activePopupWidget()), nullptr);
    QApplication::activePopupWidget()->close();
    runAction("Set from faces");
    runAction("Flip normals");
    runAction("Undo");
    EXPECT_THAT(exportNormalsAt("out.obj", dvec3(1)), Contains(Near(0, 1, 0)));
    runAction("Undo");
    EXPECT_EQ(driver_->workspace.document.getScene(), driver_->workspace.document.getOriginalScene());
}

TEST_F(ElementEditingTest, BoxAndBrushSelectVisibleOrAllElements) {
    openCube("Vertices");
    const QRect rect = driver_->window.getViewport().rect();
    dragMouse(rect.topLeft() + QPoint(1, 1), rect.bottomRight());
    EXPECT_EQ(getSelectedCount(), 7);
    runAction("Through the model");
    dragMouse(rect.topLeft() + QPoint(1, 1), rect.bottomRight());
    EXPECT_EQ(getSelectedCount(), 8);
    runAction("Through the model");
    runAction("Brush select");
    dragMouse(toScreen({1, 1, 1}), toScreen({1, -1, 1}));
    EXPECT_EQ(getSelectedCount(), 2);
    runAction("Mirror on X");
    EXPECT_EQ(getSelectedCount(), 4);
}

TEST_F(ElementEditingTest, GizmoRotatesAndPasteAppliesTheCopy) {
    openCube("Vertices");
    clickAt({0.9, 0.9, 1});
    runAction("Rotate");
    // A quarter turn on the outer ring, counter-clockwise around the view axis.
    dragMouse(toScreen(dvec3(1)) + QPoint(84, 0), toScreen(dvec3(1)) + QPoint(0, -84), Qt::ControlModifier);
    const dvec3 axis = driver_->workspace.view.getCamera().getOrientation()[2];
    const dvec3 normal = glm::normalize(dvec3(1));
    const dvec3 expected = glm::cross(axis, normal) + axis * glm::dot(axis, normal);
    EXPECT_THAT(findNormalsAt(driver_->getScene(), dvec3(1)),
                ElementsAre(Near(expected.x, expected.y, expected.z)));
    runAction("Copy");
    runAction("All");
    runAction("Paste");
    EXPECT_THAT(exportNormalsAt("out.ply", dvec3(-1)), ElementsAre(Near(expected.x, expected.y, expected.z)));
}

TEST_F(ElementEditingTest, TransferShowsGhostAndBlendIsOneStep) {
    driver_->openModel(
        tempDirectory_->saveScene(makeScene(bakeStoredNormals(makeBox(vec3(-1), vec3(1)))), "cube.obj"));
    const QImage plainImage = driver_->window.getViewport().captureImage();
    driver_->selectComboBoxItem("Source", "Sphere");
    driver_->waitUntilIdle();
    EXPECT_NE(driver_->window.getViewport().captureImage(), plainImage);
    for (const int percent : {30, 100}) {
        driver_->findControl<QSlider>("Blend").setValue(percent);
        driver_->waitUntilIdle();
    }
    const double component = std::numbers::inv_sqrt3;
    EXPECT_THAT(exportNormalsAt("out.glb", dvec3(1)), ElementsAre(Near(component, component, component)));
    runAction("Undo");
    EXPECT_EQ(driver_->workspace.document.getScene(), driver_->workspace.document.getOriginalScene());
}

}  // namespace
}  // namespace normalscope::testing
