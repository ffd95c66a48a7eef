#pragma once

#include "core/formats/common/output.h"
#include "core/formats/common/scanner.h"

#include <array>
#include <bit>

namespace normalscope {

enum class PlyEncoding : std::uint8_t { Ascii, LittleEndian, BigEndian };
enum class PlyType : std::uint8_t { Int8, Uint8, Int16, Uint16, Int32, Uint32, Int64, Uint64, Float, Double };

/// Calls `visit` with a zero of the C++ type that corresponds to `type`.
template <class Visitor>
[[gnu::always_inline]] inline auto dispatchPlyType(PlyType type, Visitor visit) {
    if (type == PlyType::Float) return visit(float{});
    if (type == PlyType::Int32) return visit(std::int32_t{});
    if (type == PlyType::Uint8) return visit(std::uint8_t{});
    switch (type) {
        case PlyType::Int8: return visit(std::int8_t{});
        case PlyType::Int16: return visit(std::int16_t{});
        case PlyType::Uint16: return visit(std::uint16_t{});
        case PlyType::Uint32: return visit(std::uint32_t{});
        case PlyType::Int64: return visit(std::int64_t{});
        case PlyType::Uint64: return visit(std::uint64_t{});
        default: return visit(double{});
    }
}

[[nodiscard]] inline std::size_t getPlyTypeSize(PlyType type) {
    static constexpr std::array<std::uint8_t, 10> kSizes{1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
    return kSizes[static_cast<std::size_t>(type)];
}

[[nodiscard]] inline double getPlyTypeMax(PlyType type) {
    return dispatchPlyType(type,
                           []<class T>(T) { return static_cast<double>(std::numeric_limits<T>::max()); });
}

template <class T>
[[nodiscard]] T convertByteOrder(PlyEncoding encoding, T value) {
    if (encoding != PlyEncoding::BigEndian) return value;
    auto bytes = std::bit_cast<std::array<char, sizeof(T)>>(value);
    std::ranges::reverse(bytes);
    return std::bit_cast<T>(bytes);
}

/// Reads PLY values in any encoding. Throws `Error` on a read past the end of the file.
class PlyCursor {
public:
    PlyCursor(std::string_view fileBytes, std::size_t startOffset, PlyEncoding encoding)
        : fileBytes_(fileBytes),
          binaryOffset_(startOffset),
          scanner_(fileBytes, startOffset, fileBytes.size()),
          encoding_(encoding) {}

    [[nodiscard]] bool isAscii() const { return encoding_ == PlyEncoding::Ascii; }
    [[nodiscard]] std::size_t getOffset() const { return isAscii() ? scanner_.getOffset() : binaryOffset_; }

    /// Advances to the start of the next value and returns its byte offset.
    std::size_t seekToValue() {
        if (isAscii()) scanner_.skipWhitespace();
        return getOffset();
    }

    [[gnu::always_inline]] double readValue(PlyType type) {
        if (isAscii()) return readAsciiValue();
        return dispatchPlyType(type, [&]<class T>(T) {
            return static_cast<double>(
                convertByteOrder(encoding_, loadUnaligned<T>(consumeBytes(sizeof(T)))));
        });
    }

    /// Reads a list length or an index, which must be in [0, `upperBound`).
    [[gnu::always_inline]] Index readBoundedIndex(PlyType type, std::size_t upperBound,
                                                  const char* valueName) {
        const double value = readValue(type);
        if (!(value >= 0 && value < static_cast<double>(upperBound))) [[unlikely]] {
            throwOutOfRange(valueName, value);
        }
        return static_cast<Index>(value);
    }
    [[gnu::always_inline]] Index readListLength(PlyType type) {
        return readBoundedIndex(type, std::min<std::size_t>(fileBytes_.size(), kInvalidIndex), "list length");
    }

    /// Fills `indices` with vertex indices, which must be in [0, `upperBound`).
    [[gnu::always_inline]] void readIndices(PlyType type, std::size_t upperBound, std::span<Index> indices) {
        const bool isNativeIndexType =
            encoding_ == PlyEncoding::LittleEndian && (type == PlyType::Int32 || type == PlyType::Uint32);
        for (Index& index : indices) {
            index = isNativeIndexType ? loadUnaligned<Index>(consumeBytes(sizeof(Index)))
                                      : readBoundedIndex(type, upperBound, "vertex index");
            if (index >= upperBound) [[unlikely]] {
                throwOutOfRange("vertex index", static_cast<std::int32_t>(index));
            }
        }
    }

    void skipValues(PlyType type, std::size_t valueCount = 1) {
        if (!isAscii()) consumeBytes(valueCount * getPlyTypeSize(type));
        for (std::size_t i = 0; isAscii() && i < valueCount; ++i) {
            scanner_.skipWhitespace();
            if (scanner_.readToken().empty()) throwUnexpectedEnd();
        }
    }

    /// In ASCII files, consumes the line ending if no tokens remain on the line.
    void endRecord() {
        if (isAscii() && !scanner_.hasTokenOnLine()) scanner_.skipToNextLine();
    }

    [[noreturn, gnu::noinline]] void throwOutOfRange(const char* valueName, double value) const {
        throwError(std::format("{} {:.15g} is out of range", valueName, value));
    }

private:
    [[noreturn]] void throwError(const std::string& message) const {
        if (isAscii()) scanner_.throwError("{}", message);
        normalscope::throwError("byte {}: {}", binaryOffset_, message);
    }
    [[noreturn, gnu::noinline]] void throwUnexpectedEnd() const {
        throwError(
            "unexpected end of file before the end of the data declared in the header; the file may be "
            "truncated");
    }

    const char* consumeBytes(std::size_t byteCount) {
        if (byteCount > fileBytes_.size() - binaryOffset_) [[unlikely]] {
            throwUnexpectedEnd();
        }
        return fileBytes_.data() + std::exchange(binaryOffset_, binaryOffset_ + byteCount);
    }
    [[gnu::noinline]] double readAsciiValue() {
        scanner_.skipWhitespace();
        const double value = scanner_.readNumber();
        // `skipValues` consumes whole tokens, and both functions must agree on where a value ends.
        if (!Scanner::isSpace(scanner_.peek())) scanner_.throwExpectedError("a space after a number");
        return value;
    }

    std::string_view fileBytes_;
    std::size_t binaryOffset_;
    Scanner scanner_;
    PlyEncoding encoding_;
};

template <class Value>
void writePlyValue(OutputBuffer& out, PlyEncoding encoding, PlyType type, Value value) {
    if (encoding == PlyEncoding::Ascii) {
        out << value;
    } else {
        dispatchPlyType(
            type, [&]<class T>(T) { out.appendRaw(convertByteOrder(encoding, static_cast<T>(value))); });
    }
}

}  // namespace normalscope
