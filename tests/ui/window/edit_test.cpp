#include "core/geometry/measure.h"
#include "tests/ui/window/window_fixture.h"

#include <QCheckBox>
#include <QLabel>
#include <QSlider>

namespace normalscope::testing {
namespace {

TEST_F(WindowTest, FirstRecomputeKeepsStoredHardEdges) {
    const Mesh torus = recomputeSceneNormals(makeScene(makeTorus(24, 12)), {.crease = 20}).meshes[0];
    saveScene(makeScene(torus), *tempDirectory_ / "creased.obj");
    driver_->openModel(*tempDirectory_ / "creased.obj");
    const NormalSettingsModel& settings = driver_->workspace.normalSettings;
    WAIT_UNTIL(settings.isDetectionComplete() && settings.getSplitVertexCount().has_value());
    ASSERT_TRUE(*settings.getSplitVertexCount() >= 2 * torus.getVertexCount());
    ASSERT_TRUE(driver_->findControl<QSlider>("Crease angle").value() < 30);
    const Scene recomputed = recomputeSceneNormals(driver_->getScene(), settings.getRequest());
    for (Index c = 0; c < torus.getCornerCount(); ++c)
        ASSERT_TRUE(computeAngleDegrees(torus.normals.at(c), recomputed.meshes[0].normals.at(c)) < 0.01);
}

TEST_F(WindowTest, CreaseAngleEditPreservesStlChamfersOnExport) {
    driver_->openModel(getDataPath("stl_chamfer_crease_angle.stl"));
    driver_->findControl<QSlider>("Crease angle").setValue(50);
    driver_->waitUntilIdle();
    ASSERT_EQ(findNormalsAt(driver_->getScene(), {4, 3, 2}).size(), 2);
    driver_->findControl<QSlider>("Crease angle").setValue(30);
    driver_->waitUntilIdle();
    ASSERT_TRUE(driver_->window.isWindowModified());
    ASSERT_TRUE(driver_->exportModel(*tempDirectory_ / "out.glb").contains("Kept"));
    ASSERT_TRUE(!driver_->window.isWindowModified());
    ASSERT_EQ(findNormalsAt(loadModel(*tempDirectory_ / "out.glb")->scene, {4, 3, 2}).size(), 3);
    driver_->triggerAction("Undo");
    ASSERT_EQ(driver_->workspace.document.getScene(), driver_->workspace.document.getOriginalScene());
}

TEST_F(WindowTest, PickingSetsSelectionProbeAndEditScope) {
    Scene scene = makeScene(makeBox(vec3(-1), vec3(1)));
    scene.addMeshNode(makeBox(vec3(-0.1F), vec3(0.1F)));
    scene.nodes.edit(1).name = "inner";
    driver_->openModel(tempDirectory_->saveScene(scene, "two.obj"));
    QTest::mouseClick(&driver_->window.getViewport(), Qt::LeftButton);
    ASSERT_EQ(driver_->findControl<QTreeView>("Meshes").selectionModel()->selectedRows().value(0).data(),
              "mesh");
    WAIT_UNTIL(driver_->findControl<QLabel>("Probe result").text().contains("Vertex"));
    driver_->selectComboBoxItem("Apply to", "Selected meshes");
    driver_->clickButton("Recompute");
    driver_->waitUntilIdle();
    ASSERT_TRUE(!driver_->getScene().meshes[0].normals.empty());
    ASSERT_TRUE(driver_->getScene().meshes[1].normals.empty());
    driver_->clickButton("Flip shell");
    driver_->waitUntilIdle();
    ASSERT_TRUE(std::abs(computeSceneStatistics(driver_->getScene()).volume + 8 - 0.008) < 1e-5);
    driver_->triggerAction("Hide selection");
    ASSERT_EQ(driver_->workspace.makeRenderRequest().getVisibleInstances().size(), 1);
}

TEST_F(WindowTest, RestoringMaterialValueClearsModifiedFlag) {
    driver_->openModel(tempDirectory_->saveScene(makeScene(makeBox()), "a.obj"));
    for (const int opacity : {50, 100}) {
        driver_->findControl<QSlider>("Opacity").setValue(opacity);
        driver_->waitUntilIdle();
        ASSERT_EQ(driver_->window.isWindowModified(), opacity == 50);
    }
}

TEST_F(WindowTest, MaterialDockOpensOnAUsedMaterial) {
    // The samples share one MTL, whose first material is the airliner's.
    driver_->openModel(getProjectPath("resources/samples/faulty-vase.obj"));
    const Index usedMaterial = driver_->getScene().meshes[0].submeshes[0].material;
    ASSERT_NE(usedMaterial, 0);
    EXPECT_EQ(driver_->findControl<QComboBox>("Material").currentIndex(), usedMaterial);
}

TEST_F(WindowTest, PbrMaterialIsEditedInItsOwnModel) {
    driver_->openModel(getDataPath("gltf_mirrored_uv_sound.glb"));
    EXPECT_EQ(driver_->workspace.view.getSettings().shadingMode, ShadingMode::Pbr);
    EXPECT_FALSE(driver_->findControl<QSlider>("Shininess").isVisible());
    driver_->findControl<QSlider>("Roughness").setValue(25);
    driver_->findControl<QSlider>("Clearcoat").setValue(50);
    driver_->waitUntilIdle();
    driver_->exportModel(*tempDirectory_ / "out.glb");
    const PbrSettings settings = loadModel(*tempDirectory_ / "out.glb")->scene.materials[0].getPbrSettings();
    EXPECT_EQ(std::pair(settings.roughness, settings.clearcoat), std::pair(0.25F, 0.5F));
}

TEST_F(WindowTest, EditUnderNormalMapWarnsAndExportReencodes) {
    driver_->openModel(getDataPath("obj_bump_is_normal_map.obj"));
    const auto isWarningVisible = [&] {
        return std::ranges::any_of(driver_->window.findChildren<QLabel*>(), [](const QLabel* label) {
            return label->isVisible() && label->text().contains("baked");
        });
    };
    EXPECT_FALSE(isWarningVisible());
    for (const char* action : {"All", "Paste"}) {
        driver_->triggerAction(action);
        driver_->waitUntilIdle();
    }
    EXPECT_TRUE(isWarningVisible());
    driver_->handleNextDialog(
        [&](QWidget*) { driver_->findControl<QCheckBox>("Re-encode normal maps").setChecked(true); });
    EXPECT_TRUE(driver_->exportModel(*tempDirectory_ / "out.obj").contains("bump_normal-rebaked.png"));
}

}  // namespace
}  // namespace normalscope::testing
