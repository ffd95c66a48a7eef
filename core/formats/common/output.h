#pragma once

#include "core/base/parallel.h"
#include "core/formats/common/export_plan.h"
#include "core/scene/mesh.h"

#include <bit>
#include <charconv>
#include <cstring>

namespace normalscope {

/// Growable buffer for a chunk of an output file. Numbers use the shortest form that round-trips exactly.
class OutputBuffer {
public:
    OutputBuffer& operator<<(std::string_view characters) {
        if (!characters.empty())
            std::memcpy(ensureSpace(characters.size()), characters.data(), characters.size());
        size_ += characters.size();
        return *this;
    }
    OutputBuffer& operator<<(char c) { return appendRaw(c); }
    template <std::integral Integer>
    OutputBuffer& operator<<(Integer value) {
        if (static_cast<std::uint64_t>(value) - 1 < kEightDigitLimit - 1) [[likely]] {
            const std::uint64_t digits = toDecimalDigits(static_cast<std::uint32_t>(value));
            return appendLastDigits(digits, 8 - std::countr_zero(digits) / 8);
        }
        char* start = ensureSpace(kMaxNumberLength);
        size_ += static_cast<std::size_t>(std::to_chars(start, start + kMaxNumberLength, value).ptr - start);
        return *this;
    }
    OutputBuffer& operator<<(float value);
    template <glm::length_t N, class T>
    OutputBuffer& operator<<(const glm::vec<N, T>& v) {
        *this << v[0];
        for (glm::length_t i = 1; i < N; ++i) *this << ' ' << v[i];
        return *this;
    }

    /// Appends the range [`begin`, `end`) of `source`. Short ranges, which patchers copy often, use an
    /// inlined fixed-size copy.
    OutputBuffer& appendRange(std::string_view source, std::size_t begin, std::size_t end) {
        constexpr std::size_t kShortCopySize = 32;
        if (end - begin > kShortCopySize || begin + kShortCopySize > source.size())
            return *this << source.substr(begin, end - begin);
        std::memcpy(ensureSpace(kShortCopySize), source.data() + begin, kShortCopySize);
        size_ += end - begin;
        return *this;
    }

    /// Appends the object representation of `value` (little-endian).
    template <class T>
    OutputBuffer& appendRaw(const T& value) {
        std::memcpy(ensureSpace(sizeof value), &value, sizeof value);
        size_ += sizeof value;
        return *this;
    }

    [[nodiscard]] std::string_view getText() const { return {bytes_.data(), size_}; }
    void clear() { size_ = 0; }

private:
    static constexpr std::size_t kMaxNumberLength = 32;
    static constexpr std::uint32_t kEightDigitLimit = 100'000'000;

    /// Returns the 8 decimal digits of `value`, one per byte. SWAR: splits into groups of 4, 2 and 1 digits.
    static std::uint64_t toDecimalDigits(std::uint32_t value) {
        const std::uint64_t fourDigitGroups = value / 10'000 | std::uint64_t{value % 10'000} << 32;
        const std::uint64_t hundreds = fourDigitGroups * 10'486 >> 20 & 0x7F'0000'007F;
        const std::uint64_t twoDigitGroups = hundreds | (fourDigitGroups - 100 * hundreds) << 16;
        const std::uint64_t tens = twoDigitGroups * 103 >> 10 & 0x000F'000F'000F'000F;
        return tens | (twoDigitGroups - 10 * tens) << 8;
    }
    OutputBuffer& appendLastDigits(std::uint64_t digits, int digitCount) {
        appendRaw((digits | 0x3030'3030'3030'3030) >> 8 * (8 - digitCount));
        size_ -= 8 - digitCount;
        return *this;
    }

    char* ensureSpace(std::size_t byteCount) {
        if (size_ + byteCount > bytes_.size()) [[unlikely]] {
            grow(byteCount);
        }
        return bytes_.data() + size_;
    }
    void grow(std::size_t byteCount);

    Array<char> bytes_;
    std::size_t size_ = 0;
};

/// Sends `chunkCount` chunks to `sink` in order, while `writeChunk(i, out)` formats later ones in parallel.
void writeChunks(const ByteSink& sink, std::size_t chunkCount,
                 const std::function<void(std::size_t, OutputBuffer&)>& writeChunk);

/// Like `writeChunks`, but batches `recordCount` small records into blocks.
template <class RecordWriter>
void writeRecords(const ByteSink& sink, std::size_t recordCount, RecordWriter writeRecord) {
    writeChunks(sink, getBlockCount(recordCount), [&](std::size_t block, OutputBuffer& out) {
        for (std::size_t i = block * kBlockSize; i < std::min(recordCount, (block + 1) * kBlockSize); ++i) {
            writeRecord(static_cast<Index>(i), out);
        }
    });
}

/// Replacement of the byte range [`begin`, `end`) with `text`.
struct Splice {
    std::size_t begin;
    std::size_t end;
    std::string text;
};

/// Returns a splice that replaces `substring`, which must be a view into `source`, with `text`.
[[nodiscard]] Splice makeSplice(std::string_view source, std::string_view substring, std::string text);

/// Returns `source` with `splices` applied. They must not overlap; those at one offset keep their order.
[[nodiscard]] Bytes applySplices(std::string_view source, std::vector<Splice> splices);

/// Writes the position of `vertex` with `mesh.origin` added.
void writePosition(OutputBuffer& out, const Mesh& mesh, Index vertex);

template <class T>
[[nodiscard]] std::string toText(const T& value) {
    return std::string((OutputBuffer() << value).getText());
}

}  // namespace normalscope
