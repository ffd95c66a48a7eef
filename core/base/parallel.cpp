#include "core/base/parallel.h"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <future>

namespace normalscope {
namespace {

/// Prevents an exception in one job from silently cancelling the nested loops of sibling jobs.
[[maybe_unused]] tbb::task_group_context makeIsolatedContext() {
    return {tbb::task_group_context::isolated};
}

}  // namespace

std::size_t getThreadCount() {
    return std::min<std::size_t>(
        tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism),
        tbb::this_task_arena::max_concurrency());
}

void forEachJob(std::size_t jobCount, const std::function<void(std::size_t)>& job) {
    if (jobCount == 1) job(0);
    if (jobCount <= 1) return;
#ifdef __SANITIZE_THREAD__
    // ThreadSanitizer cannot see the synchronization inside an uninstrumented oneTBB.
    std::atomic<std::size_t> nextJobIndex = 0;
    const auto runJobs = [&] {
        for (std::size_t i = nextJobIndex++; i < jobCount; i = nextJobIndex++) job(i);
    };
    auto secondThread = std::async(std::launch::async, runJobs);
    runJobs();
    secondThread.get();
#else
    auto context = makeIsolatedContext();
    // A waiting thread must not steal an unrelated job, which could need a lock that the thread holds.
    tbb::this_task_arena::isolate([&] { tbb::parallel_for(0UZ, jobCount, job, context); });
#endif
}

void forEachJobInOrder(std::size_t jobCount, std::size_t slotCount,
                       const std::function<void(std::size_t, std::size_t)>& produce,
                       const std::function<void(std::size_t, std::size_t)>& consume) {
    if (jobCount == 1) {
        produce(0, 0);
        consume(0, 0);
    }
    if (jobCount <= 1) return;

    // Exceptions are rethrown in job order, so that the first error in a file is the one reported.
    std::vector<std::exception_ptr> exceptions(slotCount);
    const auto produceJob = [&](std::size_t i) {
        try {
            produce(i, i % slotCount);
        } catch (...) {
            exceptions[i % slotCount] = std::current_exception();
        }
        return i;
    };
    const auto consumeJob = [&](std::size_t i) {
        if (exceptions[i % slotCount]) std::rethrow_exception(exceptions[i % slotCount]);
        consume(i, i % slotCount);
    };
#ifdef __SANITIZE_THREAD__
    for (std::size_t first = 0; first < jobCount; first += slotCount) {
        const std::size_t batchSize = std::min(slotCount, jobCount - first);
        forEachJob(batchSize, [&](std::size_t i) { produceJob(first + i); });
        for (std::size_t i = 0; i < batchSize; ++i) consumeJob(first + i);
    }
#else
    std::size_t nextJobIndex = 0;
    const auto generateJobIndex = [&](tbb::flow_control& flowControl) {
        if (nextJobIndex == jobCount) flowControl.stop();
        return nextJobIndex++;
    };
    auto context = makeIsolatedContext();
    tbb::this_task_arena::isolate([&] {
        tbb::parallel_pipeline(
            slotCount,
            tbb::make_filter<void, std::size_t>(tbb::filter_mode::serial_in_order, generateJobIndex) &
                tbb::make_filter<std::size_t, std::size_t>(tbb::filter_mode::parallel, produceJob) &
                tbb::make_filter<std::size_t, void>(tbb::filter_mode::serial_in_order, consumeJob),
            context);
    });
#endif
}

}  // namespace normalscope
