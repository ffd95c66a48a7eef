#include "core/base/csr_array.h"

#include "core/base/parallel.h"

namespace normalscope {

CsrArray groupByKey(std::span<const Index> keys, std::size_t groupCount) {
    // Counting sort with separate counters for each chunk of keys, so that no lock is needed. The memory
    // cost of the counters limits the chunk count.
    const std::size_t chunkCount =
        keys.size() < 8 * kBlockSize ? 1 : std::min<std::size_t>(getThreadCount(), 4);
    const auto forEachKey = [&](std::size_t chunk, auto visit) {
        const std::size_t end = keys.size() * (chunk + 1) / chunkCount;
        for (std::size_t i = keys.size() * chunk / chunkCount; i < end; ++i) {
            if (keys[i] != kInvalidIndex) visit(static_cast<Index>(i), keys[i]);
        }
    };

    std::vector<Array<Index>> cursors(chunkCount);
    forEachJob(chunkCount, [&](std::size_t chunk) {
        cursors[chunk].assign(groupCount, 0);
        forEachKey(chunk, [counts = cursors[chunk].data()](Index, Index key) { ++counts[key]; });
    });

    CsrArray groups{Array<Index>(groupCount + 1), {}};
    Index total = 0;
    for (std::size_t group = 0; group < groupCount; ++group) {
        groups.offsets[group] = total;
        for (auto& cursor : cursors) total += std::exchange(cursor[group], total);
    }
    groups.offsets[groupCount] = total;

    groups.items.resize(total);
    forEachJob(chunkCount, [&](std::size_t chunk) {
        forEachKey(chunk, [writeOffsets = cursors[chunk].data(), items = groups.items.data()](
                              Index item, Index key) { items[writeOffsets[key]++] = item; });
    });
    return groups;
}

}  // namespace normalscope
