#include "core/geometry/weld.h"

#include "core/base/parallel.h"

#include <array>
#include <bit>
#include <cstring>

namespace normalscope {
namespace {

/// The bit pattern of a position, with -0 converted to +0.
struct PositionKey {
    std::uint32_t x, y, z;

    static PositionKey fromBytes(const char* bytes) {
        std::array<float, 3> p{};
        std::memcpy(p.data(), bytes, sizeof p);
        return {std::bit_cast<std::uint32_t>(p[0] + 0.0F), std::bit_cast<std::uint32_t>(p[1] + 0.0F),
                std::bit_cast<std::uint32_t>(p[2] + 0.0F)};
    }
    [[nodiscard]] std::uint32_t computeHash() const {
        std::uint64_t h = x * 0x9E3779B97F4A7C15ULL + y * 0xC2B2AE3D27D4EB4FULL + z * 0x165667B19E3779F9ULL;
        h = (h ^ (h >> 32)) * 0xD6E8FEB86659FD93ULL;
        return static_cast<std::uint32_t>(h >> 32);
    }
    bool operator==(const PositionKey& other) const {
        return ((x ^ other.x) | (y ^ other.y) | (z ^ other.z)) == 0;
    }
};

/// Most duplicate positions are close together in a file, so a small direct-mapped cache detects them.
/// Cache misses ("candidates") are partitioned into buckets by hash and deduplicated with one hash table
/// per bucket, which fits in the CPU cache and needs no lock.
template <class AddressGetter>
class VertexWelder {
public:
    VertexWelder(std::size_t vertexCount, AddressGetter getAddress)
        : getAddress_(getAddress),
          remap_(vertexCount),
          blocks_(getBlockCount(vertexCount)),
          bucketCount_(std::min<std::size_t>(std::bit_ceil(blocks_.size()), 256)),
          candidateOffsets_(blocks_.size() + 1, 0),
          pointOffsets_(blocks_.size() + 1, 0) {}

    WeldMap buildWeldMap() && {
        forEachBlock(remap_.size(), [&](std::size_t begin, std::size_t end) { findCandidates(begin, end); });
        firstOccurrences_ = makeFilledArray(convertCountsToOffsets(candidateOffsets_), kInvalidIndex);
        forEachJob(bucketCount_, [&](std::size_t bucket) { matchCandidates(bucket); });
        forEachJob(blocks_.size(), [&](std::size_t block) {
            pointOffsets_[block] = static_cast<Index>(
                std::count(firstOccurrences_.data() + candidateOffsets_[block],
                           firstOccurrences_.data() + candidateOffsets_[block + 1], kInvalidIndex));
        });
        pointVertices_.resize(convertCountsToOffsets(pointOffsets_));
        candidatePoints_.resize(firstOccurrences_.size());
        forEachBlock(remap_.size(),
                     [&](std::size_t begin, std::size_t end) { assignPointIndices(begin, end); });
        forEachBlock(remap_.size(), [&](std::size_t begin, std::size_t end) { resolveRemap(begin, end); });
        return {std::move(remap_), std::move(pointVertices_)};
    }

private:
    struct Candidate {
        std::uint32_t hash;
        Index vertex;
    };
    struct Block {
        Array<Candidate> candidates;  ///< Sorted by bucket, then by vertex
        Array<Index> bucketEnds;

        [[nodiscard]] std::span<const Candidate> operator[](std::size_t bucket) const {
            return {candidates.data() + (bucket == 0 ? 0 : bucketEnds[bucket - 1]),
                    candidates.data() + bucketEnds[bucket]};
        }
    };

    [[nodiscard]] PositionKey getPositionKey(std::size_t vertex) const {
        return PositionKey::fromBytes(getAddress_(vertex));
    }
    [[nodiscard]] std::size_t getBucketIndex(const Candidate& candidate) const {
        return candidate.hash * bucketCount_ >> 32;
    }
    [[nodiscard]] Index getCandidateIndex(Index vertex) const {
        return candidateOffsets_[vertex / kBlockSize] + remap_[vertex];
    }

    /// Sets `remap_` of each vertex in [`begin`, `end`) to the block-local index of its candidate.
    void findCandidates(std::size_t begin, std::size_t end) {
        struct CacheEntry {
            PositionKey key{kInvalidIndex, kInvalidIndex, kInvalidIndex};
            Index localIndex = 0;
        };
        std::vector<CacheEntry> cache(std::min<std::size_t>(std::bit_ceil(end - begin), 2048));
        const std::size_t mask = cache.size() - 1;
        Array<Candidate> candidates(end - begin);
        Index candidateCount = 0;
        for (std::size_t v = begin; v < end; ++v) {
            const PositionKey key = getPositionKey(v);
            const std::uint32_t hash = key.computeHash();
            CacheEntry& entry = cache[hash & mask];
            // Branchless select: a branch would be mispredicted half the time.
            const Index isNew = Index{!(entry.key == key)} | Index{entry.key.x == kInvalidIndex};
            const Index localIndex = entry.localIndex + ((candidateCount - entry.localIndex) & (0 - isNew));
            entry = {key, localIndex};
            remap_[v] = localIndex;
            candidates[candidateCount] = {hash, static_cast<Index>(v)};
            candidateCount += isNew;
        }
        candidates.resize(candidateCount);
        candidateOffsets_[begin / kBlockSize] = candidateCount;

        Block block{Array<Candidate>(candidateCount), Array<Index>(bucketCount_, 0)};
        for (const Candidate& candidate : candidates) ++block.bucketEnds[getBucketIndex(candidate)];
        convertCountsToOffsets(block.bucketEnds);
        for (const Candidate& candidate : candidates)
            block.candidates[block.bucketEnds[getBucketIndex(candidate)]++] = candidate;
        blocks_[begin / kBlockSize] = std::move(block);
    }

    void matchCandidates(std::size_t bucket) {
        std::size_t candidateCount = 0;
        for (const Block& block : blocks_) candidateCount += block[bucket].size();
        Array<Candidate> table(std::bit_ceil(3 * candidateCount), {0, kInvalidIndex});
        const auto findSlot = [&](const Candidate& candidate, auto isEqual) -> Candidate& {
            for (std::size_t i = candidate.hash;; ++i) {
                Candidate& slot = table[i & (table.size() - 1)];
                if (slot.vertex == kInvalidIndex || (slot.hash == candidate.hash && isEqual(slot)))
                    return slot;
            }
        };
        // Comparing positions causes cache misses, so it is deferred to a second pass that prefetches them.
        std::vector<std::pair<Candidate, Index>> hashMatches;
        for (std::size_t b = 0; b < blocks_.size(); ++b) {
            const std::span<const Candidate> prefetchCandidates =
                blocks_[std::min(b + 2, blocks_.size() - 1)][bucket];
            for (std::size_t i = 0; i < prefetchCandidates.size(); i += 8)
                __builtin_prefetch(&prefetchCandidates[i]);
            for (const Candidate& candidate : blocks_[b][bucket]) {
                Candidate& slot = findSlot(candidate, [](const Candidate&) { return true; });
                if (slot.vertex != kInvalidIndex) hashMatches.emplace_back(candidate, slot.vertex);
                if (slot.vertex == kInvalidIndex) slot = candidate;
            }
        }
        for (std::size_t i = 0; i < hashMatches.size(); ++i) {
            const auto& [prefetchCandidate, matchedVertex] =
                hashMatches[std::min(i + 8, hashMatches.size() - 1)];
            for (const Index vertex : {prefetchCandidate.vertex, matchedVertex}) {
                __builtin_prefetch(getAddress_(vertex));
                __builtin_prefetch(&remap_[vertex]);
            }
            const Candidate& candidate = hashMatches[i].first;
            Candidate& slot = findSlot(candidate, [&](const Candidate& occupant) {
                return getPositionKey(occupant.vertex) == getPositionKey(candidate.vertex);
            });
            if (slot.vertex != kInvalidIndex)
                firstOccurrences_[getCandidateIndex(candidate.vertex)] = getCandidateIndex(slot.vertex);
            if (slot.vertex == kInvalidIndex) slot = candidate;
        }
    }

    void assignPointIndices(std::size_t begin, std::size_t end) {
        const std::size_t block = begin / kBlockSize;
        const Index firstCandidate = candidateOffsets_[block];
        Array<Index> vertices(candidateOffsets_[block + 1] - firstCandidate);
        for (std::size_t v = end; v-- > begin;) vertices[remap_[v]] = static_cast<Index>(v);
        Index point = pointOffsets_[block];
        for (std::size_t localIndex = 0; localIndex < vertices.size(); ++localIndex) {
            if (firstOccurrences_[firstCandidate + localIndex] != kInvalidIndex) continue;
            pointVertices_[point] = vertices[localIndex];
            candidatePoints_[firstCandidate + localIndex] = point++;
        }
    }

    void resolveRemap(std::size_t begin, std::size_t end) {
        const Index firstCandidate = candidateOffsets_[begin / kBlockSize];
        for (Index c = firstCandidate, endCandidate = candidateOffsets_[begin / kBlockSize + 1];
             c < endCandidate; ++c) {
            if (firstOccurrences_[c] != kInvalidIndex)
                candidatePoints_[c] = candidatePoints_[firstOccurrences_[c]];
        }
        for (std::size_t v = begin; v < end; ++v) remap_[v] = candidatePoints_[firstCandidate + remap_[v]];
    }

    AddressGetter getAddress_;
    Array<Index> remap_;
    std::vector<Block> blocks_;
    std::size_t bucketCount_;
    std::vector<Index> candidateOffsets_;  ///< Per block, as is `pointOffsets_`
    std::vector<Index> pointOffsets_;
    Array<Index> firstOccurrences_;  ///< Per candidate: first candidate at the same position, or
                                     ///< `kInvalidIndex` for the first itself
    Array<Index> candidatePoints_;   ///< Point index of each candidate
    Array<Index> pointVertices_;
};

}  // namespace

WeldMap weldVertices(std::span<const vec3> positions) {
    const auto* positionData = reinterpret_cast<const char*>(positions.data());
    return VertexWelder(positions.size(),
                        [positionData](std::size_t v) { return positionData + v * sizeof(vec3); })
        .buildWeldMap();
}

WeldMap weldTriangles(const char* triangleData, std::size_t stride, std::size_t triangleCount) {
    const auto getAddress = [=](std::size_t v) {
        return triangleData + v / 3 * stride + v % 3 * sizeof(vec3);
    };
    return VertexWelder(3 * triangleCount, getAddress).buildWeldMap();
}

}  // namespace normalscope
