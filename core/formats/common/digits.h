#pragma once

#include "core/base/buffer.h"
#include "core/base/simd.h"

#include <array>

// Parses decimal digits without branching on the digit count. The portable variants read the same bytes as
// the SSE2 ones, so that a sanitizer build of either checks the callers' bounds.
namespace normalscope::digits {

using Bytes16 = char __attribute__((vector_size(16)));

/// Returns a mask with bit i set if byte i of the 16 bytes at `text` is not a digit.
[[nodiscard]] inline std::uint64_t computeNonDigitMask(const char* text) {
    const auto bytes = loadUnaligned<Bytes16>(text);
    const auto isNonDigit = (bytes < '0') | (bytes > '9');
#ifdef NORMALSCOPE_X86
    return _mm_movemask_epi8(std::bit_cast<__m128i>(isNonDigit));
#else
    std::uint64_t mask = 0;
    for (int i = 0; i < 16; ++i) mask |= std::uint64_t{isNonDigit[i] != 0} << i;
    return mask;
#endif
}

/// Parses the first `digitCount` (1 to 8) digits at `text`. Reads 8 bytes.
[[nodiscard]] inline std::uint32_t parseDigits(const char* text, int digitCount) {
    // Each multiplication merges adjacent groups: into 2 digits, then 4, then 8.
    std::uint64_t value = (loadUnaligned<std::uint64_t>(text) & 0x0F0F'0F0F'0F0F'0F0F)
                          << 8 * (8 - digitCount);
    value = (value * (10 << 8 | 1) >> 8) & 0x00FF'00FF'00FF'00FF;
    value = (value * (100 << 16 | 1) >> 16) & 0x0000'FFFF'0000'FFFF;
    return static_cast<std::uint32_t>(value * (10'000ULL << 32 | 1) >> 32);
}

/// Parses the `digitCount` digits before `end`, skipping the decimal point that precedes the last
/// `fractionDigitCount` of them. Reads the 17 bytes before `end`.
[[nodiscard]] inline std::int64_t parseDigitsBefore(const char* end, int digitCount, int fractionDigitCount) {
    static constexpr auto kSlidingMask = [] {
        std::array<char, 32> mask{};
        for (std::size_t i = 16; i < mask.size(); ++i) mask.at(i) = 0x0F;
        return mask;
    }();
    const auto fractionMask = loadUnaligned<Bytes16>(&kSlidingMask[fractionDigitCount]);
    const Bytes16 integerMask = loadUnaligned<Bytes16>(&kSlidingMask[digitCount]) ^ fractionMask;
    const Bytes16 singleDigits =
        (loadUnaligned<Bytes16>(end - 16) & fractionMask) | (loadUnaligned<Bytes16>(end - 17) & integerMask);
#ifdef NORMALSCOPE_X86
    const __m128i twoDigitGroups =
        _mm_srli_epi16(_mm_mullo_epi16(std::bit_cast<__m128i>(singleDigits), _mm_set1_epi16(10 << 8 | 1)), 8);
    const __m128i fourDigitGroups = _mm_madd_epi16(twoDigitGroups, _mm_set1_epi32(1 << 16 | 100));
    const std::int64_t eightDigitGroups = _mm_cvtsi128_si64(
        _mm_madd_epi16(_mm_packs_epi32(fourDigitGroups, fourDigitGroups), _mm_set1_epi32(1 << 16 | 10'000)));
    return (eightDigitGroups & 0xFFFF'FFFF) * 100'000'000 + (eightDigitGroups >> 32);
#else
    std::int64_t value = 0;
    for (int i = 0; i < 16; ++i) value = 10 * value + singleDigits[i];
    return value;
#endif
}

}  // namespace normalscope::digits
