#include "tests/ui/window/window_fixture.h"

#include <QApplication>
#include <QComboBox>
#include <QDockWidget>
#include <QDoubleSpinBox>
#include <QPushButton>
#include <QTextBrowser>

namespace normalscope::testing {
namespace {

TEST_F(WindowTest, MeshTreeListsMeshesFirstAndCollapsesJoints) {
    Scene scene = makeSkinnedStrip();
    // The mesh becomes a child of the last joint.
    const SharedVector<Node> nodes = scene.nodes;
    for (std::size_t n = 0; n < nodes.size(); ++n) scene.nodes.set(n, nodes[(n + 1) % nodes.size()]);
    scene.nodes.edit(1).parent = 0;
    scene.nodes.edit(2).parent = 1;
    scene.skins[0].joints = {0, 1};
    scene.clips.clear();
    driver_->openModel(tempDirectory_->saveScene(scene, "rig.glb"));
    const auto& tree = driver_->findControl<QTreeView>("Meshes");
    const auto isMeshRow = [](const QModelIndex& index) { return index.siblingAtColumn(1).data().isValid(); };
    const QModelIndex firstRow = tree.model()->index(0, 0);
    EXPECT_TRUE(isMeshRow(firstRow));
    const QModelIndex jointRow = tree.indexBelow(firstRow);
    EXPECT_TRUE(tree.model()->hasChildren(jointRow));
    EXPECT_FALSE(tree.isExpanded(jointRow));
}

TEST_F(WindowTest, FindingsListFillsItsDockAndTabsReplaceTitles) {
    openDamagedBoxes();
    const auto* dock = driver_->window.findChild<QDockWidget*>("findings");
    EXPECT_GT(driver_->findControl<QTreeWidget>("Findings").height(), 0.6 * dock->height());
    EXPECT_LT(dock->widget()->y(), 5);
    EXPECT_GT(driver_->window.findChild<QDockWidget*>("meshes")->widget()->y(), 10);
}

TEST_F(WindowTest, ControlsRemainAfterSwitchingFiles) {
    for (int round = 0; round < 2; ++round) {
        driver_->triggerAction("Deviation");
        driver_->triggerAction("Phong");
        openDamagedBoxes();
        driver_->selectFindingRow({0});
        for (const char* name : {"Color", "Repair"}) {
            const auto& button = driver_->findControl<QAbstractButton>(name);
            EXPECT_FALSE(button.visibleRegion().isEmpty()) << name;
        }
    }
}

TEST_F(WindowTest, EnterLeavesCreaseFieldAndUndoRestoresControls) {
    driver_->openModel(getDataPath("stl_chamfer_crease_angle.stl"));
    auto& field = driver_->findControl<QDoubleSpinBox>("Crease angle");
    const double initialCrease = field.value();
    field.setFocus();
    field.selectAll();
    QTest::keyClicks(&field, "25\r");
    driver_->waitUntilIdle();
    EXPECT_EQ(driver_->window.focusWidget(), &driver_->window.getViewport());
    driver_->selectComboBoxItem("Weighting", "Uniform");
    driver_->waitUntilIdle();
    driver_->triggerAction("Undo");
    driver_->waitUntilIdle();
    EXPECT_EQ(driver_->findControl<QComboBox>("Weighting").currentText(), "Angle");
    EXPECT_EQ(field.value(), 25);
    driver_->triggerAction("Undo");
    driver_->waitUntilIdle();
    EXPECT_EQ(field.value(), initialCrease);
}

TEST_F(WindowTest, ShortcutsDialogNamesShadingModes) {
    driver_->triggerAction("Shortcuts");
    EXPECT_THAT(driver_->findControl<QTextBrowser>("Shortcuts").toPlainText().toStdString(),
                AllOf(HasSubstr("Gouraud"), HasSubstr("Zebra"), HasSubstr("PBR")));
}

TEST_F(WindowTest, MatcapIsBuiltInOrFromFile) {
    driver_->triggerAction("Vertex normals");
    driver_->openModel(tempDirectory_->saveScene(makeScene(makeRandomSphere(500, 1)), "sphere.obj"));
    driver_->triggerAction("Matcap");
    const QImage clayImage = driver_->captureViewport();
    driver_->selectComboBoxItem("Matcap image", "Jade");
    EXPECT_NE(driver_->captureViewport(), clayImage);
    driver_->answerNextFileDialog(getDataPath("red.png"));
    driver_->selectComboBoxItem("Matcap image", "From a file…");
    EXPECT_EQ(getCenterColor(), fromQColor(QImage(toQString(getDataPath("red.png"))).pixelColor(0, 0)));
}

}  // namespace
}  // namespace normalscope::testing
