// Usage: bench_window [MODEL [EXPORT]]. Drives the main window and prints one metric name and value per line.
// Without EXPORT, exits after the first full-quality frame.

#include "core/base/stopwatch.h"
#include "core/edit/shading_operations.h"
#include "core/io/export.h"
#include "ui/document/edits.h"
#include "ui/viewport/viewport.h"
#include "ui/window/main_window.h"

#include <QApplication>
#include <QMouseEvent>
#include <QOpenGLContext>

#include <ctime>
#include <print>

namespace normalscope {
namespace {

class WindowBenchmark {
public:
    WindowBenchmark(Workspace& workspace, MainWindow& window)
        : workspace_(workspace), viewport_(window.getViewport()) {
        // Count a buffer swap only if it presents a newly rendered frame.
        QObject::connect(&viewport_, &Viewport::framePresented, &heartbeatTimer_,
                         [this] { isSwapPending_ = true; });
        QObject::connect(&viewport_, &QOpenGLWidget::frameSwapped, &heartbeatTimer_,
                         [this] { frameCount_ += std::exchange(isSwapPending_, false) ? 1 : 0; });
        QObject::connect(&heartbeatTimer_, &QTimer::timeout,
                         [this] { maxStallMs_ = std::max(maxStallMs_, heartbeatStopwatch_.restart()); });
        heartbeatTimer_.start(2);
    }

    void waitForFullQualityFrame(bool requiresModel) {
        waitUntil([&] {
            return viewport_.isUpToDate() && !isSwapPending_ &&
                   (!requiresModel || (workspace_.document.isOpen() && isDrawSceneCurrent()));
        });
    }

    /// Excludes window startup from the measured event loop stalls.
    void resetMaxStall() {
        maxStallMs_ = 0;
        heartbeatStopwatch_.restart();
    }

    void runScenario(const Path& outputPath) {
        waitUntilIdle();
        printMetric("stall while loading", std::exchange(maxStallMs_, 0));
        if (!workspace_.document.getScene()->clips.empty()) return measurePlayback();

        Document& document = workspace_.document;
        printMetric("orbit", measureFrameRate([&] {
                        Camera camera = workspace_.view.getCamera();
                        camera.orbit({0.5, 0});
                        workspace_.view.setCamera(camera);
                    }));
        waitUntilIdle();
        maxStallMs_ = 0;
        measureEditLatency("recompute", [&] {
            document.submitEdit(edits::makeRecomputeEdit(document, {.crease = 30}, {}));
        });
        Worker planWorker;
        planWorker.start([&](Task& task) -> Worker::CompletionCallback {
            return [&, plan = attachBackgroundDeleter(std::make_shared<const ExportPlan>(
                           planExport(document.getModel(), *document.getScene(), outputPath, task)))] {
                document.startExport(plan);
            };
        });
        waitUntil([&] { return !planWorker.isBusy() && !document.isExporting(); });
        measureEditLatency("undo", [&] { document.undo(); });
        printMetric("stall while editing", maxStallMs_);
        measureElementEditing();

        heartbeatTimer_.stop();
        runEventLoopForOneSecond();
        const std::clock_t startCpuTime = std::clock();
        runEventLoopForOneSecond();
        printMetric("idle", 1000.0 * static_cast<double>(std::clock() - startCpuTime) / CLOCKS_PER_SEC);
    }

private:
    static void printMetric(const char* name, double value) { std::println("{}\t{}", name, value); }
    static void runEventLoopForOneSecond() {
        QEventLoop eventLoop;
        QTimer::singleShot(1000, &eventLoop, &QEventLoop::quit);
        eventLoop.exec();
    }
    static void waitUntil(const std::function<bool()>& predicate) {
        while (!predicate()) QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
    [[nodiscard]] bool isDrawSceneCurrent() const {
        return workspace_.drawSceneBuilder.getDrawScene()->scene == workspace_.document.getScene();
    }

    void waitUntilIdle() {
        waitUntil([&] {
            return viewport_.isUpToDate() && workspace_.diagnostics.getFindings() &&
                   !workspace_.drawSceneBuilder.getWorker().isBusy();
        });
    }

    double measureFrameRate(const std::function<void()>& onInputTick) {
        const Stopwatch stopwatch;
        const int initialFrameCount = frameCount_;
        QTimer inputTimer;
        QObject::connect(&inputTimer, &QTimer::timeout, onInputTick);
        inputTimer.start(8);
        waitUntil([&] { return stopwatch.getElapsedMilliseconds() > 3000; });
        return 1000 * (frameCount_ - initialFrameCount) / stopwatch.getElapsedMilliseconds();
    }

    void measureElementEditing() {
        constexpr int kHoverCount = 100;
        ElementEditor& editor = workspace_.elementEditor;
        editor.setElementType(ElementType::Face);
        waitUntil([&] { return editor.getPicker() && !editor.getWorker().isBusy(); });
        waitUntilIdle();
        const auto sendMouseEvent = [&](QEvent::Type type, Qt::MouseButton button, int offset) {
            const QPointF position = viewport_.rect().center() + QPoint(offset, 0);
            QMouseEvent event(type, position, position, button, Qt::NoButton, {});
            QApplication::sendEvent(&viewport_, &event);
            QApplication::processEvents();
        };
        Stopwatch stopwatch;
        for (int i = 0; i < kHoverCount; ++i) sendMouseEvent(QEvent::MouseMove, Qt::NoButton, i);
        printMetric("hover", stopwatch.restart() / kHoverCount);
        for (const QEvent::Type type : {QEvent::MouseButtonPress, QEvent::MouseButtonRelease})
            sendMouseEvent(type, Qt::LeftButton, 0);
        waitUntil([&] { return !editor.getWorker().isBusy(); });
        printMetric("click", stopwatch.restart());
        if (!editor.hasSelection()) return;
        waitUntilIdle();

        measureEditLatency("local edit", [&] { editor.submitOperation("flatten", setFromFaces); });
        workspace_.document.endUndoStep();
        printMetric("undo bytes of a local edit",
                    static_cast<double>(workspace_.document.getHistory().getByteCount()));
    }

    void measurePlayback() {
        workspace_.playback.setPlaying(true);
        printMetric("playback", measureFrameRate([] {}));
    }

    void measureEditLatency(const char* name, const std::function<void()>& applyEdit) {
        const Stopwatch stopwatch;
        const auto previousScene = workspace_.document.getScene();
        applyEdit();
        waitUntil([&] { return workspace_.document.getScene() != previousScene; });
        printMetric((std::string(name) + ", scene").c_str(), stopwatch.getElapsedMilliseconds());
        waitUntil([&] { return isDrawSceneCurrent(); });
        printMetric((std::string(name) + ", draw data").c_str(), stopwatch.getElapsedMilliseconds());
        waitForFullQualityFrame(true);
        printMetric(name, stopwatch.getElapsedMilliseconds());
        waitUntilIdle();
    }

    Workspace& workspace_;
    Viewport& viewport_;
    QTimer heartbeatTimer_;
    Stopwatch heartbeatStopwatch_;
    double maxStallMs_ = 0;
    int frameCount_ = 0;
    bool isSwapPending_ = false;
};

}  // namespace
}  // namespace normalscope

int main(int argc, char** argv) {
    using namespace normalscope;
    QSurfaceFormat::setDefaultFormat(Viewport::getRequiredSurfaceFormat());
    const QApplication application(argc, argv);
    Workspace workspace;
    if (argc == 2) workspace.document.open(argv[1]);
    // The application also creates a trial OpenGL context at this point.
    QOpenGLContext().create();
    MainWindow window(workspace);
    window.resize(1280, 720);
    window.show();
    WindowBenchmark benchmark(workspace, window);
    if (argc > 2) {
        benchmark.waitForFullQualityFrame(false);
        benchmark.resetMaxStall();
        workspace.document.open(argv[1]);
    }
    benchmark.waitForFullQualityFrame(argc > 1);
    if (argc > 2) benchmark.runScenario(argv[2]);
    std::fflush(stdout);
    // The parent process measures the time to exit, so skip the destructors, which would wait for the running
    // check.
    std::_Exit(0);
}
