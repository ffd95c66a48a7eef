#include "tests/ui/window/window_fixture.h"

#include <QApplication>
#include <QMessageBox>
#include <QMimeData>
#include <QProgressBar>
#include <QSignalSpy>

namespace normalscope::testing {
namespace {

TEST_F(WindowTest, Md2SupportsPlaybackPresetsAndExport) {
    driver_->openModel(getAssimpModelPath("MD2/sydney.md2"));
    driver_->selectComboBoxItem("Clip", "run");
    driver_->clickButton("Play");
    WAIT_UNTIL(driver_->workspace.playback.getAnimationTime().frame > 1);
    driver_->clickButton("Play");
    const QImage initialImage = driver_->window.getViewport().captureImage();
    driver_->selectComboBoxItem("Preset", "Raking light");
    ASSERT_TRUE(driver_->window.getViewport().captureImage() != initialImage);
    driver_->selectComboBoxItem("Preset", "Gold");
    driver_->waitUntilIdle();
    driver_->exportModel(*tempDirectory_ / "out.glb");
    const Scene exportedScene = loadModel(*tempDirectory_ / "out.glb")->scene;
    ASSERT_EQ(getTotalFrameCount(exportedScene), 198);
    ASSERT_TRUE(glm::distance(exportedScene.materials.at(0).diffuse, vec3(0.8F, 0.6F, 0.2F)) < 1e-3F);
    driver_->clickButton("Worst frame");
    WAIT_UNTIL(driver_->workspace.view.getSettings().useLiveNormals);
}

TEST_F(WindowTest, FailedLoadReportsErrorAndPreservesModel) {
    driver_->openModel(getDataPath("stl_hollow_solid.stl"));
    QMimeData mimeData;
    mimeData.setUrls(
        {QUrl::fromLocalFile(toQString(tempDirectory_->createFile("bad.obj", "v 0 0 0\nf 1 2 3\n")))});
    QDragEnterEvent dragEnterEvent({400, 300}, Qt::CopyAction, &mimeData, {}, {});
    QDropEvent dropEvent({400, 300}, Qt::CopyAction, &mimeData, {}, {});
    driver_->answerNextMessageBox("OK");
    QApplication::sendEvent(&driver_->window, &dragEnterEvent);
    QApplication::sendEvent(&driver_->window, &dropEvent);
    WAIT_UNTIL(driver_->lastMessageText.contains("bad.obj") && driver_->lastMessageText.contains("Line 2"));
    ASSERT_EQ(driver_->getScene().meshes.at(0).getFaceCount(), 24);
}

TEST_F(WindowTest, ClosePromptsBeforeDiscardingEdits) {
    driver_->triggerAction("Sample: faceted airliner");
    driver_->waitUntilIdle();
    driver_->clickButton("Recompute");
    driver_->waitUntilIdle();
    driver_->answerNextMessageBox("Cancel");
    ASSERT_TRUE(!driver_->window.close());
    driver_->answerNextMessageBox("Discard");
    ASSERT_TRUE(driver_->window.close());
}

TEST_F(WindowTest, UndoAfterOverwritingSourceSetsModifiedFlag) {
    driver_->openModel(tempDirectory_->saveScene(makeScene(makeBox()), "a.obj"));
    driver_->clickButton("Recompute");
    driver_->waitUntilIdle();
    Task task;
    driver_->workspace.document.startExport(std::make_shared<const ExportPlan>(planExport(
        driver_->workspace.document.getModel(), driver_->getScene(), *tempDirectory_ / "a.obj", task)));
    driver_->waitUntilIdle();
    ASSERT_TRUE(!driver_->window.isWindowModified());
    driver_->triggerAction("Undo");
    ASSERT_TRUE(driver_->window.isWindowModified());
}

TEST_F(WindowTest, AutoReloadPreservesCameraAndPromptsIfEdited) {
    driver_->openModel(tempDirectory_->saveScene(makeScene(makeBox()), "a.obj"));
    QTest::keyClick(&driver_->window.getViewport(), Qt::Key_Left);
    const Camera camera = driver_->workspace.view.getCamera();
    tempDirectory_->saveScene(makeScene(toTriangleMesh(makeBox())), "a.obj");
    WAIT_UNTIL(driver_->getScene().meshes[0].getFaceCount() == 12);
    driver_->waitUntilIdle();
    ASSERT_TRUE(driver_->workspace.view.getCamera() == camera);

    driver_->clickButton("Recompute");
    driver_->waitUntilIdle();
    driver_->answerNextMessageBox("Keep edits");
    tempDirectory_->saveScene(makeScene(makeBox()), "a.obj");
    WAIT_UNTIL(driver_->lastMessageText.contains("changed on disk"));
    driver_->waitUntilIdle();
    ASSERT_EQ(driver_->getScene().meshes[0].getFaceCount(), 12);
}

TEST_F(WindowTest, CommandLineFileIsLoadedOnce) {
    Workspace workspace;
    const QSignalSpy openedSpy(&workspace.document, &Document::opened);
    workspace.document.open(tempDirectory_->saveScene(makeScene(makeBox()), "a.obj"));
    const MainWindow window(workspace);
    WAIT_UNTIL(openedSpy.size() == 1);
    QTest::qWait(800);
    ASSERT_EQ(openedSpy.size(), 1);
}

TEST_F(WindowTest, FailedCommandLineLoadHidesProgressBar) {
    Workspace workspace;
    workspace.document.open(*tempDirectory_ / "missing.obj");
    MainWindow window(workspace);
    window.show();
    WAIT_UNTIL(window.findChild<QMessageBox*>());
    WAIT_UNTIL(window.findChild<QProgressBar*>()->isHidden());
}

TEST_F(WindowTest, LoadIsCancellableAndWindowClosesDuringRecompute) {
    const Path largeModelPath = tempDirectory_->saveScene(makeScene(makeTorus(600, 300)), "large.obj");
    driver_->workspace.document.open(largeModelPath);
    std::ranges::for_each(driver_->workspace.document.getWorkers(), &Worker::cancel);
    driver_->waitUntilIdle();
    ASSERT_TRUE(!driver_->workspace.document.isOpen());
    driver_->openModel(largeModelPath);
    driver_->clickButton("Recompute");
    driver_->answerNextMessageBox("Discard");
    ASSERT_TRUE(driver_->window.close());
}

}  // namespace
}  // namespace normalscope::testing
