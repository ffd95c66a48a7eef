#pragma once

// 8-wide SIMD types. A function marked NORMALSCOPE_SIMD_DISPATCH is compiled for both AVX2 and baseline
// x86-64 and dispatched at run time; results are bit-identical. Its callees must be inlined, because the
// two targets use different calling conventions for vectors.

#include "core/base/buffer.h"
#include "core/base/math.h"

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>

#if defined(__x86_64__) && !defined(NORMALSCOPE_PORTABLE)
#define NORMALSCOPE_X86
#include <emmintrin.h>
#endif

// Clang, which builds the fuzzers, does not emit constructors called from a target_clones function.
#if !defined(NORMALSCOPE_X86) || defined(__clang__)
#define NORMALSCOPE_SIMD_DISPATCH
#else
#define NORMALSCOPE_SIMD_DISPATCH [[gnu::target_clones("avx2", "default")]]
#endif

namespace normalscope {

inline constexpr std::size_t kSimdWidth = 8;
using SimdFloat = float __attribute__((vector_size(sizeof(float) * kSimdWidth)));
/// Also the result type of SIMD comparisons: all bits are set in lanes where the comparison is true.
using SimdInt = std::int32_t __attribute__((vector_size(sizeof(float) * kSimdWidth)));

[[gnu::always_inline]] inline void computeSqrtInPlace(SimdFloat& values) {
    for (std::size_t lane = 0; lane < kSimdWidth; ++lane) values[lane] = std::sqrt(values[lane]);
}

/// Packs the comparison result `mask` into one bit per lane.
[[gnu::always_inline]] inline unsigned toBitMask(const SimdInt& mask) {
#ifdef NORMALSCOPE_X86
    const auto halves = std::bit_cast<std::array<std::array<float, 4>, 2>>(mask);
    return _mm_movemask_ps(_mm_loadu_ps(halves[0].data())) | _mm_movemask_ps(_mm_loadu_ps(halves[1].data()))
                                                                 << 4;
#else
    unsigned bits = 0;
    for (std::size_t lane = 0; lane < kSimdWidth; ++lane) bits |= unsigned{mask[lane] < 0} << lane;
    return bits;
#endif
}

struct SimdVec3 {
    SimdFloat x, y, z;

    [[gnu::always_inline]] SimdVec3 operator+(const SimdVec3& other) const {
        return {x + other.x, y + other.y, z + other.z};
    }
    [[gnu::always_inline]] SimdVec3 operator-(const SimdVec3& other) const {
        return {x - other.x, y - other.y, z - other.z};
    }
    [[gnu::always_inline]] SimdVec3 operator*(const SimdFloat& factor) const {
        return {x * factor, y * factor, z * factor};
    }
    [[nodiscard, gnu::always_inline]] SimdVec3 cross(const SimdVec3& other) const {
        return {y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x};
    }
    [[gnu::always_inline]] void dot(const SimdVec3& other, SimdFloat& result) const {
        result = x * other.x + y * other.y + z * other.z;
    }
    [[nodiscard, gnu::always_inline]] SimdVec3 min(const SimdVec3& other) const {
        return {x < other.x ? x : other.x, y < other.y ? y : other.y, z < other.z ? z : other.z};
    }
    [[nodiscard, gnu::always_inline]] SimdVec3 max(const SimdVec3& other) const {
        return {x > other.x ? x : other.x, y > other.y ? y : other.y, z > other.z ? z : other.z};
    }
    /// Copies `other` into the lanes where `mask` is set.
    [[gnu::always_inline]] void assignMasked(const SimdInt& mask, const SimdVec3& other) {
        *this = {mask ? other.x : x, mask ? other.y : y, mask ? other.z : z};
    }
};

using Float4 = float __attribute__((vector_size(4 * sizeof(float))));

/// Transposes AoS to SoA: lane i of result k is component k of `getFloat4(i)`.
[[gnu::always_inline]] inline std::array<SimdFloat, 4> transposeToSoa(auto getFloat4) {
    // Concatenate lanes i and i + 4, so that the remaining shuffles stay within 128-bit halves.
    std::array<SimdFloat, 4> pairs;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < 4; ++i) {
        pairs[i] = __builtin_shufflevector(getFloat4(i), getFloat4(i + 4), 0, 1, 2, 3, 4, 5, 6, 7);
    }
    const SimdFloat xy01 = __builtin_shufflevector(pairs[0], pairs[1], 0, 8, 1, 9, 4, 12, 5, 13);
    const SimdFloat xy23 = __builtin_shufflevector(pairs[2], pairs[3], 0, 8, 1, 9, 4, 12, 5, 13);
    const SimdFloat zw01 = __builtin_shufflevector(pairs[0], pairs[1], 2, 10, 3, 11, 6, 14, 7, 15);
    const SimdFloat zw23 = __builtin_shufflevector(pairs[2], pairs[3], 2, 10, 3, 11, 6, 14, 7, 15);
    return {__builtin_shufflevector(xy01, xy23, 0, 1, 8, 9, 4, 5, 12, 13),
            __builtin_shufflevector(xy01, xy23, 2, 3, 10, 11, 6, 7, 14, 15),
            __builtin_shufflevector(zw01, zw23, 0, 1, 8, 9, 4, 5, 12, 13),
            __builtin_shufflevector(zw01, zw23, 2, 3, 10, 11, 6, 7, 14, 15)};
}

/// Loads `values[indices[lane * stride]]` into each lane.
[[gnu::always_inline]] inline SimdVec3 gatherSimdVec3(const vec3* values, const Index* indices,
                                                      std::size_t stride = 1) {
    const std::array<SimdFloat, 4> components =
        transposeToSoa([&](std::size_t lane) __attribute__((always_inline)) {
            const vec3& value = values[indices[lane * stride]];
#ifdef NORMALSCOPE_X86
            return Float4(_mm_loadl_pi(_mm_set1_ps(value.z), reinterpret_cast<const __m64*>(&value)));
#else
            return Float4{value.x, value.y, value.z, value.z};
#endif
        });
    return {components[0], components[1], components[2]};
}

}  // namespace normalscope
