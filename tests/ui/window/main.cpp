#include "tests/ui/window/window_driver.h"

#include <QApplication>

#include <gtest/gtest.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

int main(int argc, char** argv) {
    QSurfaceFormat::setDefaultFormat(normalscope::Viewport::getRequiredSurfaceFormat());
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("normalscope");
    ::testing::InitGoogleTest(&argc, argv);
    const int failureCount = RUN_ALL_TESTS();
#ifdef __SANITIZE_ADDRESS__
    // At exit Mesa's driver is unloaded, and its globals would count as leaks.
    __lsan_do_leak_check();
#endif
    return failureCount;
}
