#include "tests/ui/window/window_fixture.h"

#include <QDockWidget>
#include <QDoubleSpinBox>
#include <QLineEdit>
#include <QMenu>
#include <QScrollArea>
#include <QScrollBar>
#include <QTabBar>

namespace normalscope::testing {
namespace {

TEST_F(WindowTest, ArrowSettingsAndExportDirectoryPersist) {
    std::filesystem::create_directories(*tempDirectory_ / "exports");
    openDamagedBoxes();
    driver_->triggerAction("Face normals");
    driver_->findControl<QDoubleSpinBox>("Length").setValue(2.5);
    driver_->exportModel(*tempDirectory_ / "exports/a.obj");
    relaunch();
    EXPECT_EQ(driver_->workspace.view.getSettings().arrowStyle, (ArrowStyle{ArrowKind::Face, 2.5}));
    openDamagedBoxes();
    driver_->triggerAction("Export…");
    EXPECT_EQ(toPath(driver_->findControl<QLineEdit>("File").text()).parent_path(),
              *tempDirectory_ / "exports");
}

TEST_F(WindowTest, SettingsOfTheFirstReleaseLoadWhole) {
    // Saved with the light theme, one recent file, the Meshes dock closed and the Material tab raised.
    driver_.reset();
    {
        QSettings settings;
        const QSettings stored(toQString(getProjectPath("tests/ui/stored_0.1.0/normalscope.conf")),
                               QSettings::IniFormat);
        for (const QString& key : stored.allKeys()) settings.setValue(key, stored.value(key));
    }
    driver_ = std::make_unique<WindowDriver>();
    const auto findDock = [&](const char* name) { return driver_->window.findChild<QDockWidget*>(name); };
    EXPECT_TRUE(driver_->workspace.view.getSettings().useLightBackground);
    EXPECT_TRUE(findDock("meshes")->isHidden());
    EXPECT_TRUE(std::ranges::any_of(driver_->window.findChildren<QTabBar*>(), [](const QTabBar* tabs) {
        return tabs->isVisible() && tabs->tabText(tabs->currentIndex()) == "Material";
    }));
    EXPECT_THAT(driver_->window.tabifiedDockWidgets(findDock("findings")),
                UnorderedElementsAre(findDock("edit"), findDock("transfer")));
    const auto* findingsArea = findDock("findings")->findChild<QScrollArea*>();
    EXPECT_TRUE(QTest::qWaitFor([&] { return findingsArea->horizontalScrollBar()->maximum() == 0; }));
    QStringList menuTexts;
    for (QMenu* menu : driver_->window.findChildren<QMenu*>()) {
        Q_EMIT menu->aboutToShow();
        for (const QAction* action : menu->actions()) menuTexts << action->text();
    }
    EXPECT_TRUE(menuTexts.contains("/models/torus.obj"));
}

}  // namespace
}  // namespace normalscope::testing
