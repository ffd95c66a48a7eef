#pragma once

// Work is partitioned into blocks whose size is independent of the thread count, and results are combined
// in block order. Results are therefore bit-identical on every machine.

#include "core/base/buffer.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <type_traits>

namespace normalscope {

inline constexpr std::size_t kBlockSize = 16384;

[[nodiscard]] std::size_t getThreadCount();

/// Calls `job(i)` for each i in [0, `jobCount`), in parallel. Intended for coarse-grained jobs.
void forEachJob(std::size_t jobCount, const std::function<void(std::size_t)>& job);

/// Calls `produce(i, slot)` in parallel, then `consume(i, slot)` in ascending order of i. `slot` is less
/// than `slotCount` and unique among the jobs in flight.
void forEachJobInOrder(std::size_t jobCount, std::size_t slotCount,
                       const std::function<void(std::size_t, std::size_t)>& produce,
                       const std::function<void(std::size_t, std::size_t)>& consume);

/// Runs `jobCount` jobs on reused `Scratch` objects: `produce` in parallel, `consume` in ascending order.
template <class Scratch, class Producer, class Consumer>
void runOrderedPipeline(std::size_t jobCount, Producer produce, Consumer consume) {
    struct alignas(64) Slot {
        Scratch scratch;
    };
    std::vector<Slot> slots(jobCount > 1 ? 2 * getThreadCount() : 1);
    forEachJobInOrder(
        jobCount, slots.size(), [&](std::size_t i, std::size_t slot) { produce(i, slots[slot].scratch); },
        [&](std::size_t i, std::size_t slot) { consume(i, slots[slot].scratch); });
}

[[nodiscard]] constexpr std::size_t getBlockCount(std::size_t count) {
    return (count + kBlockSize - 1) / kBlockSize;
}

/// Calls `body(begin, end)` for each block of [0, `count`), in parallel.
template <class Body>
void forEachBlock(std::size_t count, Body body) {
    forEachJob(getBlockCount(count), [&](std::size_t block) {
        body(block * kBlockSize, std::min(count, (block + 1) * kBlockSize));
    });
}

template <class Body>
void forEachIndex(std::size_t count, Body body) {
    forEachBlock(count, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) body(static_cast<Index>(i));
    });
}

/// Returns the array of `generate(i)` for each i in [0, `count`), computed in parallel.
template <class Generator>
[[nodiscard]] auto generateArray(std::size_t count, Generator generate) {
    Array<std::decay_t<decltype(generate(Index{}))>> values(count);
    forEachIndex(count, [&generate, out = values.data()](Index i) { out[i] = generate(i); });
    return values;
}

template <class T>
[[nodiscard]] Array<T> copyToArray(const Buffer<T>& buffer) {
    return generateArray(buffer.size(), [in = buffer.data()](Index i) { return in[i]; });
}

template <class T>
[[nodiscard]] Array<T> makeFilledArray(std::size_t count, T value) {
    return generateArray(count, [value](Index) { return value; });
}

[[nodiscard]] inline Array<Index> makeIota(std::size_t count) {
    return generateArray(count, [](Index i) { return i; });
}

/// Returns the array of `values[i]` for each i in `indices`.
template <class Values, class Indices>
[[nodiscard]] auto gatherValues(const Values& values, const Indices& indices) {
    return generateArray(indices.size(), [&](Index i) { return values[indices[i]]; });
}

/// Folds each block with `reduce(total, i)`, starting from `T{}`, then sums the block totals with `+=`.
template <class T, class Reducer>
[[nodiscard]] T reduceParallel(std::size_t count, Reducer reduce) {
    std::vector<T> blockTotals(getBlockCount(count));
    forEachBlock(count, [&](std::size_t begin, std::size_t end) {
        T total{};
        for (std::size_t i = begin; i < end; ++i) reduce(total, static_cast<Index>(i));
        blockTotals[begin / kBlockSize] = std::move(total);
    });
    T total{};
    for (const T& blockTotal : blockTotals) total += blockTotal;
    return total;
}

template <class Predicate>
[[nodiscard]] std::size_t countIndicesIf(std::size_t count, Predicate predicate) {
    return reduceParallel<std::size_t>(count,
                                       [&](std::size_t& total, Index i) { total += predicate(i) ? 1 : 0; });
}

/// Concatenates, in order, the values that `emit(begin, end, out)` appends for each block of [0, `count`).
template <class T, class Emitter>
[[nodiscard]] Array<T> collectBlocks(std::size_t count, Emitter emit) {
    std::vector<std::vector<T>> blocks(getBlockCount(count));
    forEachBlock(count, [&](std::size_t begin, std::size_t end) {
        std::vector<T> out;
        emit(begin, end, out);
        blocks[begin / kBlockSize] = std::move(out);
    });
    std::vector<std::size_t> blockOffsets{0};
    for (const auto& block : blocks) blockOffsets.push_back(blockOffsets.back() + block.size());
    Array<T> result(blockOffsets.back());
    forEachJob(blocks.size(), [&](std::size_t b) {
        std::copy(blocks[b].begin(), blocks[b].end(), result.data() + blockOffsets[b]);
    });
    return result;
}

/// Concatenates, in order, the values that `emit(i, out)` appends for each i in [0, `count`).
template <class T, class Emitter>
[[nodiscard]] Array<T> collectValues(std::size_t count, Emitter emit) {
    return collectBlocks<T>(count, [&](std::size_t begin, std::size_t end, std::vector<T>& out) {
        for (std::size_t i = begin; i < end; ++i) emit(static_cast<Index>(i), out);
    });
}

template <class Predicate>
[[nodiscard]] Array<Index> findIndicesIf(std::size_t count, Predicate predicate) {
    return collectValues<Index>(count, [&](Index i, std::vector<Index>& out) {
        if (predicate(i)) out.push_back(i);
    });
}

/// Replaces `counts` with its exclusive prefix sum and returns the total.
template <class Counts>
auto convertCountsToOffsets(Counts& counts) {
    typename Counts::value_type total = 0;
    for (auto& count : counts) total += std::exchange(count, total);
    return total;
}

}  // namespace normalscope
