#include "core/geometry/measure.h"
#include "tests/ui/window/window_fixture.h"

#include <QSemaphore>

namespace normalscope::testing {
namespace {

TEST_F(WindowTest, HistoryEvictsOldestEntriesAboveMemoryLimit) {
    const auto initialScene = std::make_shared<const Scene>(makeScene(makeTorus(100, 50)));
    UndoHistory history(initialScene, 150'000);
    for (int step = 0; step < 5; ++step) {
        const Scene scene =
            recomputeSceneNormals(*initialScene, {step % 2 == 0 ? Weighting::Area : Weighting::Uniform});
        history.push(std::make_shared<const Scene>(scene), "edit", {});
    }
    int undoCount = 0;
    for (; !history.getUndoLabel().isEmpty(); history.undo()) ++undoCount;
    // A step holds 60,000 bytes of normals.
    ASSERT_EQ(undoCount, 2);
}

TEST_F(WindowTest, ChecksSceneWithoutViewport) {
    Workspace workspace;
    workspace.document.open(getDataPath("obj_degenerate_faces.obj"));
    WAIT_UNTIL(workspace.diagnostics.getFindings());
    ASSERT_EQ(workspace.diagnostics.getFindingsInScope({FindingKind::DegenerateFace}).size(), 1);
}

TEST_F(WindowTest, WorkerSkipsJobsDiscardedWhileQueued) {
    // Blocks every thread of the pool, so that the following jobs are queued.
    const int threadCount = QThread::idealThreadCount();
    QSemaphore started;
    QSemaphore released;
    std::atomic<int> runCount = 0;
    Worker worker;
    for (int i = 0; i < threadCount; ++i) {
        worker.start([&](Task&) -> Worker::CompletionCallback {
            started.release();
            released.acquire();
            return [] {};
        });
        started.acquire();
    }
    for (int i = 0; i < 5; ++i) {
        worker.start([&](Task&) -> Worker::CompletionCallback {
            ++runCount;
            return [] {};
        });
    }
    released.release(threadCount);
    WAIT_UNTIL(!worker.isBusy());
    ASSERT_EQ(runCount.load(), 1);
}

}  // namespace
}  // namespace normalscope::testing
