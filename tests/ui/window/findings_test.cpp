#include "core/scene/reverse.h"
#include "tests/ui/window/window_fixture.h"

#include <QAbstractButton>
#include <QDockWidget>
#include <QLabel>
#include <QMenu>
#include <QScrollArea>
#include <QScrollBar>
#include <QTreeWidget>

namespace normalscope::testing {
namespace {

TEST_F(WindowTest, FindingsListSupportsNavigationRepairUndoAndRedo) {
    driver_->openModel(getDataPath("obj_flipped_faces_and_inverted_normals.obj"));
    auto& findingsTree = driver_->findControl<QTreeWidget>("Findings");
    ASSERT_EQ(findingsTree.topLevelItem(0)->text(0), "20 flipped faces");
    const QImage unhighlightedImage = driver_->window.getViewport().captureImage();
    QTest::mouseClick(findingsTree.viewport(), Qt::LeftButton, {},
                      findingsTree.visualItemRect(findingsTree.topLevelItem(0)).center());
    ASSERT_TRUE(driver_->window.getViewport().captureImage() != unhighlightedImage);
    const double initialDistance = driver_->workspace.view.getCamera().distance;
    driver_->clickButton("Next");
    WAIT_UNTIL(driver_->workspace.view.getCamera().distance < 0.8 * initialDistance);

    driver_->clickButton("Repair errors");
    driver_->waitUntilIdle();
    ASSERT_EQ(findingsTree.topLevelItemCount(), 0);
    driver_->triggerAction("Undo");
    driver_->waitUntilIdle();
    ASSERT_EQ(findingsTree.topLevelItemCount(), 2);
    driver_->triggerAction("Redo");
    driver_->waitUntilIdle();
    ASSERT_EQ(findingsTree.topLevelItemCount(), 0);
}

TEST_F(WindowTest, FindingsAreGroupedByKindAndCountElements) {
    openDamagedBoxes();
    ASSERT_EQ(driver_->getFindingRow({0}).text(0), "3 flipped faces");
    ASSERT_EQ(driver_->getFindingRow({0}).text(1), "error");
    ASSERT_EQ(driver_->getFindingRow({0}).childCount(), 2);
    // One face in six is flipped, and the boxes hide little of each other.
    ASSERT_TRUE(std::abs(driver_->getFindingRow({0}).text(2).remove('%').toDouble() - 100.0 / 6) < 4);
    ASSERT_EQ(driver_->getFindingRow({0, 0}).text(0), "pair (2)");
    ASSERT_EQ(driver_->getFindingRow({0, 1}).text(0), "single (1)");
    ASSERT_EQ(driver_->getFindingRow({0, 0, 1}).text(0), "Shell 1 (1)");
    const QList<QLabel*> labels = driver_->window.findChildren<QLabel*>();
    ASSERT_TRUE(std::ranges::contains(labels, QString("3 errors"), &QLabel::text));
    driver_->selectFindingRow({0, 0});
    const auto* dock =
        qobject_cast<QScrollArea*>(driver_->window.findChild<QDockWidget*>("findings")->widget());
    ASSERT_EQ(dock->horizontalScrollBar()->maximum(), 0);
    ASSERT_EQ(dock->verticalScrollBar()->maximum(), 0);
    ASSERT_TRUE(driver_->findControl<QTreeWidget>("Findings").height() > dock->height() / 3);
}

TEST_F(WindowTest, ShellRepairIsPreviewedAndIsOneUndoStep) {
    openDamagedBoxes();
    const Document& document = driver_->workspace.document;
    driver_->selectFindingRow({0, 0, 1});
    for (const char* button : {"Cancel repair", "Apply repair"}) {
        driver_->clickButton("Repair");
        driver_->waitUntilIdle();
        ASSERT_EQ(getReversedFaces(*driver_->workspace.makeRenderRequest().drawScene->scene), "0:6");
        ASSERT_EQ(document.getScene(), document.getOriginalScene());
        ASSERT_TRUE(!driver_->window.isWindowModified());
        driver_->clickButton(button);
        driver_->waitUntilIdle();
        ASSERT_EQ(driver_->workspace.makeRenderRequest().drawScene->scene, document.getScene());
    }
    ASSERT_EQ(getReversedFaces(driver_->getScene()), "0:6");
    ASSERT_EQ(driver_->getFindingRow({0}).text(0), "2 flipped faces");
    driver_->triggerAction("Undo");
    ASSERT_EQ(document.getScene(), document.getOriginalScene());
}

TEST_F(WindowTest, ContextMenuRepairsOneMesh) {
    openDamagedBoxes();
    driver_->selectFindingRow({0, 0, 1});
    Q_EMIT driver_->findControl<QTreeWidget>("Findings").customContextMenuRequested({});
    auto* menu = driver_->window.findChild<QDockWidget*>("findings")->findChild<QMenu*>();
    ASSERT_EQ(menu->actions().at(2)->text(), "Repair mesh…");
    menu->actions().at(2)->trigger();
    menu->close();
    driver_->waitUntilIdle();
    driver_->clickButton("Apply repair");
    driver_->waitUntilIdle();
    ASSERT_EQ(getReversedFaces(driver_->getScene()), "0:0 0:6");
}

TEST_F(WindowTest, IgnoredShellSurvivesEditsAndCanBeRestored) {
    openDamagedBoxes();
    driver_->selectFindingRow({0, 0, 0});
    driver_->clickButton("Ignore");
    ASSERT_EQ(driver_->getFindingRow({0}).text(0), "2 flipped faces");
    for (const char* action : {"Repair errors", "Recompute all normals", "Repair errors"}) {
        driver_->triggerAction(action);
        driver_->waitUntilIdle();
        ASSERT_EQ(getReversedFaces(driver_->getScene()), "0:6 1:0");
    }
    const int ignoredGroupIndex = driver_->findControl<QTreeWidget>("Findings").topLevelItemCount() - 1;
    ASSERT_EQ(driver_->getFindingRow({ignoredGroupIndex, 0}).text(0), "flipped-face, pair, Shell 0");
    driver_->selectFindingRow({ignoredGroupIndex, 0});
    driver_->clickButton("Stop ignoring");
    ASSERT_EQ(driver_->getFindingRow({0}).text(0), "1 flipped face");
}

TEST_F(WindowTest, HiddenAndIgnoredMeshesAreNotRepaired) {
    openDamagedBoxes();
    driver_->workspace.selection.setHidden(0, true);
    driver_->selectFindingRow({0, 0});
    ASSERT_TRUE(!driver_->findControl<QAbstractButton>("Repair").isEnabled());
    driver_->clickButton("Repair errors");
    driver_->waitUntilIdle();
    ASSERT_EQ(getReversedFaces(driver_->getScene()), "1:0");

    driver_->triggerAction("Undo");
    driver_->triggerAction("Show all");
    driver_->waitUntilIdle();
    driver_->selectFindingRow({0, 1});
    driver_->clickButton("Ignore mesh");
    driver_->clickButton("Repair errors");
    driver_->waitUntilIdle();
    ASSERT_EQ(getReversedFaces(driver_->getScene()), "0:0 0:6");
}

TEST_F(WindowTest, AmbiguousShellIsFlippedOnlyOnRequest) {
    // A box without one side, facing inward: an empty room, or a reversed prop.
    const Mesh box = reverseFaces(makeBox(), {1, 1, 1, 1, 1, 1});
    Polygons polygons = getPolygons(box);
    polygons.pop_back();
    const Mesh room = makeMesh({box.positions.begin(), box.positions.end()}, polygons);
    driver_->openModel(tempDirectory_->saveScene(makeScene(room), "room.obj"));
    ASSERT_EQ(driver_->getFindingRow({0}).text(0), "1 shell with ambiguous orientation");
    ASSERT_EQ(driver_->getFindingRow({0}).text(1), "warning");
    driver_->triggerAction("Repair errors");
    driver_->waitUntilIdle();
    ASSERT_EQ(getReversedFaces(driver_->getScene()), "");
    driver_->selectFindingRow({0, 0});
    ASSERT_TRUE(!driver_->findControl<QAbstractButton>("Repair mesh").isEnabled());
    for (const char* button : {"Repair", "Apply repair"}) {
        driver_->clickButton(button);
        driver_->waitUntilIdle();
    }
    ASSERT_EQ(getReversedFaces(driver_->getScene()), "0:0 0:1 0:2 0:3 0:4");
}

}  // namespace
}  // namespace normalscope::testing
