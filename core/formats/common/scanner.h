#pragma once

#include "core/base/math.h"
#include "core/base/text.h"
#include "core/formats/common/digits.h"

#include <array>
#include <bit>
#include <charconv>

namespace normalscope {

/// Locale-independent tokenizer for a byte range of a text file. Accepts LF, CRLF and CR line endings. A
/// backslash at the end of a line is a line continuation.
class Scanner {
public:
    explicit Scanner(std::string_view text) : Scanner(text, 0, text.size()) {}
    Scanner(std::string_view text, std::size_t begin, std::size_t end)
        : textBegin_(text.data()), cursor_(textBegin_ + begin), end_(textBegin_ + end) {
        constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
        if (begin == 0 && text.substr(0, end).starts_with(kByteOrderMark)) cursor_ += kByteOrderMark.size();
    }

    [[nodiscard]] std::size_t getOffset() const { return static_cast<std::size_t>(cursor_ - textBegin_); }
    [[nodiscard]] bool isAtEnd() const { return cursor_ == end_; }
    /// Returns a line feed at the end of the text.
    [[nodiscard]] char peek() const { return isAtEnd() ? '\n' : *cursor_; }

    bool accept(char c) {
        const bool isMatch = !isAtEnd() && *cursor_ == c;
        if (isMatch) ++cursor_;
        return isMatch;
    }

    void skipBlanks() {
        while (isBlank(peek())) ++cursor_;
        if (peek() == '\\') [[unlikely]] {
            skipContinuations();
        }
    }
    /// Skips blanks and line endings.
    void skipWhitespace() {
        while (!isAtEnd() && isSpace(*cursor_)) ++cursor_;
    }
    /// Skips blanks and returns whether the line has another token that is not a comment.
    bool hasTokenOnLine() {
        skipBlanks();
        return !isLineEnd(peek()) && peek() != '#';
    }
    void skipToLineEnd() {
        while (!isLineEnd(peek())) ++cursor_;
    }
    void skipToNextLine() {
        skipToLineEnd();
        accept('\r');
        accept('\n');
    }

    /// Returns the next token on the line, or an empty view at the end of the line.
    std::string_view readToken() {
        skipBlanks();
        const char* tokenBegin = cursor_;
        // Unlike `cursor_`, a local copy stays in a register.
        const char* tokenEnd = tokenBegin;
        while (tokenEnd != end_ && !isSpace(*tokenEnd)) ++tokenEnd;
        return {tokenBegin, cursor_ = tokenEnd};
    }
    /// Returns the rest of the line without leading and trailing whitespace.
    std::string_view readRestOfLine();

    /// Reads a number or throws `Error`. Accepts infinities and NaNs, including the Microsoft C runtime's
    /// forms.
    double readNumber() {
        skipBlanks();
        double value = 0;
        if (acceptShortDecimal(value)) [[likely]] {
            return value;
        }
        const auto [tokenEnd, errorCode] =
            std::from_chars(peek() == '+' ? cursor_ + 1 : cursor_, end_, value);
        if (errorCode != std::errc() || (tokenEnd != end_ && !isSpace(*tokenEnd))) [[unlikely]] {
            return readNumberSlowPath();
        }
        cursor_ = tokenEnd;
        return value;
    }
    dvec3 readVec3() { return {readNumber(), readNumber(), readNumber()}; }
    /// Reads three numbers. Throws `Error` unless all are finite in single precision.
    dvec3 readPosition() {
        const dvec3 p = readVec3();
        if (!isFinite(vec3(p)))
            throwError("position ({}, {}, {}) is not finite in single precision", p.x, p.y, p.z);
        return p;
    }

    /// Reads an optionally signed integer. Any character may follow it.
    std::int64_t readInteger() {
        skipBlanks();
        // Fast path for up to 8 digits: short indices make up most of a mesh file.
        const int digitCount =
            end_ - cursor_ >= 16 ? std::countr_zero(digits::computeNonDigitMask(cursor_)) : 0;
        if (digitCount > 0 && digitCount <= 8) [[likely]] {
            return digits::parseDigits(std::exchange(cursor_, cursor_ + digitCount), digitCount);
        }
        std::int64_t value = 0;
        const auto [tokenEnd, errorCode] =
            std::from_chars(peek() == '+' ? cursor_ + 1 : cursor_, end_, value);
        if (errorCode != std::errc()) [[unlikely]] {
            throwExpectedError("an integer");
        }
        cursor_ = tokenEnd;
        return value;
    }

    /// Consumes the rest of the line if it is three positive integers of up to 8 digits, each after one
    /// space.
    bool acceptThreeIndices(std::array<Index, 3>& values) {
        if (end_ - cursor_ < 32) return false;
        std::uint64_t nonDigitMask =
            digits::computeNonDigitMask(cursor_) | digits::computeNonDigitMask(cursor_ + 16) << 16;
        int separatorOffset = 0;
#pragma GCC unroll 3
        for (Index& value : values) {
            nonDigitMask &= nonDigitMask - 1;
            const int digitCount = std::countr_zero(nonDigitMask) - separatorOffset - 1;
            if (cursor_[separatorOffset] != ' ' || digitCount < 1 || digitCount > 8) return false;
            value = digits::parseDigits(cursor_ + separatorOffset + 1, digitCount);
            if (value == 0) return false;
            separatorOffset += 1 + digitCount;
        }
        if (!isLineEnd(cursor_[separatorOffset])) return false;
        cursor_ += separatorOffset;
        return true;
    }

    /// Throws `Error` prefixed with the current line number. Never inlined, because a flattened parser would
    /// otherwise inline all of `std::format`.
    template <class... Arguments>
    [[noreturn, gnu::noinline]] void throwError(std::format_string<Arguments...> format,
                                                Arguments&&... arguments) const {
        normalscope::throwError("line {}: {}", computeLineNumber(),
                                std::format(format, std::forward<Arguments>(arguments)...));
    }
    [[noreturn]] void throwExpectedError(std::string_view expected);

    static constexpr bool isLineEnd(char c) { return c == '\n' || c == '\r'; }
    static constexpr bool isSpace(char c) { return static_cast<unsigned char>(c) <= ' '; }
    static constexpr bool isBlank(char c) { return isSpace(c) && !isLineEnd(c); }

private:
    /// Fast path for up to 15 digits without an exponent. The significand and the power of ten are both exact
    /// in a double, so their quotient is correctly rounded (Clinger).
    bool acceptShortDecimal(double& value) {
        static constexpr std::array<double, 15> kPowersOfTen{1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                                             1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
        if (end_ - cursor_ < 32 || cursor_ - textBegin_ < 16) return false;
        const bool isNegative = *cursor_ == '-';
        const char* firstDigit = cursor_ + (isNegative ? 1 : 0);
        const std::uint64_t nonDigitMask = digits::computeNonDigitMask(firstDigit) | 3 << 16;
        const int integerDigitCount = std::countr_zero(nonDigitMask);
        const bool hasDecimalPoint = firstDigit[integerDigitCount] == '.';
        const int fractionDigitCount =
            hasDecimalPoint ? std::countr_zero(nonDigitMask & (nonDigitMask - 1)) - integerDigitCount - 1 : 0;
        const char* end = firstDigit + integerDigitCount + 1 + fractionDigitCount;
        const char* tokenEnd = hasDecimalPoint ? end : end - 1;
        if (integerDigitCount == 0 || integerDigitCount + fractionDigitCount > 15 || !isSpace(*tokenEnd))
            return false;
        value = static_cast<double>(digits::parseDigitsBefore(end, integerDigitCount + fractionDigitCount,
                                                              fractionDigitCount)) /
                kPowersOfTen[fractionDigitCount];
        value = std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) | std::uint64_t{isNegative} << 63);
        cursor_ = tokenEnd;
        return true;
    }
    [[nodiscard]] std::size_t computeLineNumber() const;

    void skipContinuations();
    double readNumberSlowPath();

    const char* textBegin_;
    const char* cursor_;
    const char* end_;
};

/// Splits `text` into chunks of one job each. Returns their offsets: 0, the boundaries returned by
/// `findNextBoundary(offset)`, and `text.size()`.
template <class BoundaryFinder>
[[nodiscard]] std::vector<std::size_t> splitIntoChunks(std::string_view text,
                                                       BoundaryFinder findNextBoundary) {
    constexpr std::size_t kChunkBytes = 1UZ << 19;
    std::vector<std::size_t> chunkOffsets{0};
    do {
        const std::size_t targetOffset = chunkOffsets.back() + kChunkBytes;
        chunkOffsets.push_back(targetOffset >= text.size()
                                   ? text.size()
                                   : std::min(findNextBoundary(targetOffset), text.size()));
    } while (chunkOffsets.back() < text.size());
    return chunkOffsets;
}

}  // namespace normalscope
