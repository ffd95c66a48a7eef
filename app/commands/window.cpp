#include "app/arguments.h"
#include "ui/viewport/viewport.h"
#include "ui/window/main_window.h"

#include <QApplication>
#include <QMessageBox>
#include <QOpenGLContext>

namespace normalscope {
namespace {

void requireDisplay() {
    for (const char* variableName : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
        if (!qEnvironmentVariableIsEmpty(variableName)) return;
    }
    throw Error(
        ErrorCode::Graphics,
        "no display: DISPLAY, WAYLAND_DISPLAY and QT_QPA_PLATFORM are unset; the commands in \"normalscope "
        "--help\" do not require one");
}

void requireOpenGl() {
    QOpenGLContext context;
    if (context.create() && context.format().version() >= Viewport::getRequiredSurfaceFormat().version())
        return;
    constexpr const char* kMessage =
        "The window requires OpenGL 3.3, which is not available. Update the graphics driver, or install "
        "libgl1-mesa-dri for software rendering. The command line works without it.";
    QMessageBox::critical(nullptr, "Normalscope", kMessage);
    throw Error(ErrorCode::Graphics, kMessage);
}

}  // namespace

ExitStatus runWindow(const Arguments& arguments) {
    requireDisplay();
    QSurfaceFormat::setDefaultFormat(Viewport::getRequiredSurfaceFormat());
    std::string programName = "normalscope";
    std::array<char*, 2> argv{programName.data(), nullptr};
    int argc = 1;
    const QApplication application(argc, argv.data());
    QApplication::setOrganizationName("normalscope");
    QApplication::setDesktopFileName("normalscope");

    // Load the model concurrently with the construction of the window.
    Workspace workspace;
    if (!arguments.inputPaths.empty()) workspace.openPath(arguments.inputPaths[0]);
    requireOpenGl();
    MainWindow window(workspace);
    window.show();
    return QApplication::exec() == 0 ? Succeeded : Failed;
}

}  // namespace normalscope
