#pragma once

#include "core/scene/reverse.h"
#include "tests/support/matchers.h"
#include "tests/ui/window/window_driver.h"
#include "ui/controls/qt_color.h"
#include "ui/document/text.h"

#include <QSettings>

/// Processes events until `condition` holds. Fails the test on timeout.
#define WAIT_UNTIL(condition) \
    ASSERT_TRUE(QTest::qWaitFor([&] { return static_cast<bool>(condition); }, 60'000))

namespace normalscope::testing {

/// Opens a main window with settings of its own.
class WindowTest : public ::testing::Test {
protected:
    WindowTest() {
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope,
                           toQString(*tempDirectory_ / "settings"));
        driver_ = std::make_unique<WindowDriver>();
    }

    /// Opens a mesh of two boxes and a mesh of one smaller box. The first face of each box is flipped.
    void openDamagedBoxes() {
        const auto makeDamagedBox = [](float x, float size) {
            return reverseFaces(makeBox({x, 0, 0}, vec3(x, 0, 0) + size), {1, 0, 0, 0, 0, 0});
        };
        Scene scene = makeScene(concatenateMeshes(makeDamagedBox(0, 1), makeDamagedBox(3, 1)));
        scene.addMeshNode(makeDamagedBox(6, 0.8F));
        scene.nodes.edit(0).name = scene.meshes.edit(0).name = "pair";
        scene.nodes.edit(1).name = scene.meshes.edit(1).name = "single";
        driver_->openModel(tempDirectory_->saveScene(scene, "boxes.obj"));
    }

    /// Closes the window and opens another with the stored settings.
    void relaunch() {
        driver_->window.close();
        driver_.reset();
        driver_ = std::make_unique<WindowDriver>();
    }

    /// Returns the color at the center of the viewport.
    vec3 getCenterColor() {
        const QImage image = driver_->captureViewport();
        return fromQColor(image.pixelColor(image.rect().center()));
    }

    /// Lists the faces that edits have reversed, each as "mesh:face".
    static QString getReversedFaces(const Scene& scene) {
        QStringList faces;
        for (std::size_t m = 0; m < scene.meshes.size(); ++m) {
            for (Index face = 0; face < scene.meshes[m].getFaceCount(); ++face) {
                if (scene.meshes[m].isFaceReversed(face)) faces << QString("%1:%2").arg(m).arg(face);
            }
        }
        return faces.join(' ');
    }

    std::unique_ptr<TempDirectory> tempDirectory_ = std::make_unique<TempDirectory>();
    std::unique_ptr<WindowDriver> driver_;
};

}  // namespace normalscope::testing
