#include "tests/ui/window/window_fixture.h"

#include <QAbstractButton>
#include <QApplication>
#include <QComboBox>
#include <QDockWidget>
#include <QScrollArea>
#include <QScrollBar>
#include <QSlider>

namespace normalscope::testing {
namespace {

TEST_F(WindowTest, BackFaceMenuControlsTint) {
    driver_->openModel(getDataPath("obj_flipped_faces_and_inverted_normals.obj"));
    driver_->triggerAction("Vertex normals");
    const auto captureWithMode = [&](const char* action) {
        driver_->triggerAction(action);
        return driver_->captureViewport();
    };
    const QImage shownImage = captureWithMode("Show back faces");
    ASSERT_TRUE(captureWithMode("Cull back faces") != shownImage);
    ASSERT_TRUE(captureWithMode("Automatic") != shownImage);
    driver_->workspace.diagnostics.setIgnored({FindingKind::FlippedFace}, true);
    ASSERT_EQ(captureWithMode("Automatic"), shownImage);
}

TEST_F(WindowTest, FullQualityFrameIsIdenticalAfterCancelledFrames) {
    driver_->openModel(tempDirectory_->saveScene(makeScene(makeTorus(600, 300)), "large.ply"));
    Viewport& viewport = driver_->window.getViewport();
    const QImage referenceImage = viewport.grabFramebuffer();
    const Camera initialCamera = driver_->workspace.view.getCamera();
    Camera camera = initialCamera;
    // Vary the delay to produce a mix of draft, full-quality and cancelled frames.
    for (const int delayMs : {0, 1, 30, 5, 200, 10, 220, 0, 60}) {
        camera.orbit({10, 0});
        driver_->workspace.view.setCamera(camera);
        QTest::qWait(delayMs);
    }
    ASSERT_TRUE(viewport.captureImage() != referenceImage);
    driver_->workspace.view.setCamera(initialCamera);
    ASSERT_EQ(viewport.captureImage(), referenceImage);
    driver_->workspace.view.setCamera(camera);
    QTest::qWait(200);
    driver_->workspace.view.setCamera(initialCamera);
    driver_->waitUntilIdle();
    ASSERT_EQ(viewport.grabFramebuffer(), referenceImage);
}

TEST_F(WindowTest, RedockingPreservesImageAndLayoutPersists) {
    driver_->openModel(getDataPath("obj_quads_groups_materials.obj"));
    const QImage initialImage = driver_->window.getViewport().grabFramebuffer();
    auto* dock = driver_->window.findChild<QDockWidget*>("findings");
    dock->setFloating(true);
    dock->setFloating(false);
    driver_->waitUntilIdle();
    ASSERT_EQ(driver_->window.getViewport().grabFramebuffer(), initialImage);
    dock->close();
    driver_->triggerAction("Light theme");
    relaunch();
    ASSERT_TRUE(driver_->window.findChild<QDockWidget*>("findings")->isHidden());
    ASSERT_TRUE(QApplication::palette().window().color().lightness() > 200);
    driver_->triggerAction("Reset layout");
    ASSERT_TRUE(driver_->window.findChild<QDockWidget*>("findings")->isVisible());
}

TEST_F(WindowTest, ControlsHaveAccessibleNamesAndTooltipsAndDoNotOverflow) {
    driver_->openModel(getAssimpModelPath("MD2/faerie.md2"));
    ASSERT_TRUE(driver_->window.width() <= 1280 && driver_->window.height() <= 720);
    for (QDockWidget* dock : driver_->window.findChildren<QDockWidget*>()) {
        dock->raise();
        QApplication::processEvents();
        for (const QWidget* widget : dock->widget()->findChildren<QWidget*>()) {
            const bool isControl = widget->inherits("QAbstractButton") || widget->inherits("QSlider") ||
                                   widget->inherits("QComboBox") || widget->inherits("QAbstractSpinBox");
            if (isControl && widget->isVisible()) {
                ASSERT_TRUE(!widget->toolTip().isEmpty() && !widget->accessibleName().isEmpty())
                    << qPrintable(dock->objectName());
            }
        }
        if (const auto* scrollArea = qobject_cast<QScrollArea*>(dock->widget())) {
            ASSERT_TRUE(scrollArea->horizontalScrollBar()->maximum() == 0) << qPrintable(dock->objectName());
        }
    }
}

}  // namespace
}  // namespace normalscope::testing
