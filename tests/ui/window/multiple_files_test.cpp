#include "tests/ui/window/window_fixture.h"
#include "ui/render/colors.h"

#include <QComboBox>
#include <QListWidget>

namespace normalscope::testing {
namespace {

/// A directory of a clean box, a truncated file, and a box with one flipped face in a subdirectory.
class DirectoryTest : public WindowTest {
protected:
    DirectoryTest() {
        std::filesystem::create_directories(*tempDirectory_ / "in/sub");
        std::filesystem::create_directories(*tempDirectory_ / "out");
        tempDirectory_->saveScene(makeScene(makeBox()), "in/a.obj");
        tempDirectory_->createFile("in/b.glb", "glTF");
        tempDirectory_->saveScene(makeScene(reverseFaces(makeBox(), {1, 0, 0, 0, 0, 0})), "in/sub/c.obj");
        driver_->answerNextFileDialog(*tempDirectory_ / "in");
        driver_->triggerAction("Open directory");
    }

    [[nodiscard]] const std::vector<FileList::Entry>& getEntries() const {
        return driver_->workspace.fileList.getEntries();
    }
    void waitUntilScanned() {
        WAIT_UNTIL(getEntries().size() == 3 &&
                   std::ranges::all_of(getEntries(), &FileList::Entry::isScanned));
        driver_->waitUntilIdle();
    }
};

TEST_F(DirectoryTest, ListsThumbnailsAndBadgesAndKeepsViewSettings) {
    waitUntilScanned();
    EXPECT_TRUE(driver_->findControl<QListWidget>("Files").isVisible());
    EXPECT_FALSE(getEntries()[0].thumbnail.isNull());
    EXPECT_EQ(getEntries()[0].errorCount, 0);
    EXPECT_TRUE(getEntries()[1].hasFailed);
    EXPECT_EQ(getEntries()[2].errorCount, 1);

    driver_->triggerAction("Deviation");
    driver_->triggerAction("Previous file");
    WAIT_UNTIL(driver_->workspace.fileList.findOpenIndex() == 2);
    driver_->triggerAction("Next file");
    WAIT_UNTIL(driver_->workspace.fileList.findOpenIndex() == 0);
    EXPECT_EQ(driver_->workspace.view.getSettings().shadingMode, ShadingMode::Deviation);
}

TEST_F(DirectoryTest, RepairsAndRecomputesOnlyCheckedFiles) {
    waitUntilScanned();
    const std::string source = readFileContents(*tempDirectory_ / "in/sub/c.obj");
    driver_->findControl<QListWidget>("Files").item(2)->setCheckState(Qt::Checked);
    driver_->answerNextFileDialog(*tempDirectory_ / "out");
    driver_->clickButton("Repair files");
    driver_->waitUntilIdle();
    EXPECT_THAT(
        findNormalsAt(recomputeSceneNormals(loadModel(*tempDirectory_ / "out/sub/c.obj")->scene), dvec3(0)),
        UnorderedElementsAre(Near(-1, 0, 0), Near(0, -1, 0), Near(0, 0, -1)));
    EXPECT_FALSE(std::filesystem::exists(*tempDirectory_ / "out/a.obj"));
    EXPECT_EQ(readFileContents(*tempDirectory_ / "in/sub/c.obj"), source);

    std::filesystem::remove_all(*tempDirectory_ / "out/sub");
    driver_->answerNextFileDialog(*tempDirectory_ / "out");
    driver_->clickButton("Recompute files");
    driver_->waitUntilIdle();
    EXPECT_THAT(readFileContents(*tempDirectory_ / "out/sub/c.obj"), HasSubstr("\nvn "));
}

TEST_F(WindowTest, OtherVersionIsReferenceOfSplitViewAndDeviation) {
    // The normals of the smooth box are 54.7° from its face normals at every corner.
    const Path smoothPath =
        tempDirectory_->saveScene(makeScene(bakeStoredNormals(makeBox(), {.crease = 180})), "smooth.obj");
    const Path hardPath = tempDirectory_->saveScene(makeScene(bakeStoredNormals(makeBox())), "hard.glb");
    driver_->triggerAction("Vertex normals");
    driver_->triggerAction("Normals as color");
    const auto getLeftHalf = [&] {
        const QImage image = driver_->captureViewport();
        return image.copy(0, image.height() / 4, image.width() / 2 - 30, image.height() / 2);
    };
    driver_->openModel(smoothPath);
    const QImage smoothHalf = getLeftHalf();
    driver_->openModel(hardPath);
    EXPECT_NE(getLeftHalf(), smoothHalf);
    driver_->answerNextFileDialog(smoothPath);
    driver_->triggerAction("Compare with");
    EXPECT_EQ(getLeftHalf(), smoothHalf);

    driver_->triggerAction("Before and after");
    driver_->triggerAction("Deviation");
    const auto getRedMinusBlue = [&] { return getCenterColor().r - getCenterColor().b; };
    EXPECT_GT(getRedMinusBlue(), 0.3);
    driver_->triggerAction("Stop comparing");
    EXPECT_LT(getRedMinusBlue(), 0);
}

TEST_F(WindowTest, Md2SkinIsChosenByNameAndWrittenToSkinTable) {
    std::filesystem::create_directories(*tempDirectory_ / "skins");
    std::filesystem::copy(getAssimpModelPath("MD2/sydney.md2"), *tempDirectory_ / "hero.md2");
    std::filesystem::copy(getDataPath("height.png"), *tempDirectory_ / "a.png");
    std::filesystem::copy(getDataPath("spec.png"), *tempDirectory_ / "skins/hero.png");
    std::filesystem::copy(getDataPath("red.png"), *tempDirectory_ / "skins/red.png");
    driver_->openModel(*tempDirectory_ / "hero.md2");
    EXPECT_EQ(driver_->findControl<QComboBox>("Skin").count(), 3);
    EXPECT_EQ(driver_->findControl<QComboBox>("Skin").currentText(), "skins/hero.png");
    driver_->selectComboBoxItem("Skin", "skins/red.png");
    driver_->waitUntilIdle();
    driver_->exportModel(*tempDirectory_ / "out.md2");
    EXPECT_THAT(readFileContents(*tempDirectory_ / "out.md2"), HasSubstr(std::string("skins/red.png\0", 14)));
    EXPECT_EQ(loadModel(*tempDirectory_ / "out.md2")->scene.images.at(0).name, "red.png");
}

TEST_F(WindowTest, AttachedModelPlaysInStep) {
    const Path path = getAssimpModelPath("MD2/sydney.md2");
    driver_->triggerAction("Vertex normals");
    driver_->triggerAction("Grid");
    driver_->openModel(path);
    driver_->workspace.playback.stepFrames(20);
    const QImage expectedImage = driver_->captureViewport();
    driver_->workspace.playback.stepFrames(-20);
    driver_->answerNextFileDialog(path);
    driver_->triggerAction("Attach model");
    driver_->workspace.selection.setHidden(0, true);
    EXPECT_NE(driver_->captureViewport(), expectedImage);
    driver_->workspace.playback.stepFrames(20);
    EXPECT_EQ(driver_->captureViewport(), expectedImage);
}

}  // namespace
}  // namespace normalscope::testing
