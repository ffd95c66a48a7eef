#pragma once

#include <glm/common.hpp>
#include <glm/ext/matrix_double4x4.hpp>
#include <glm/ext/matrix_float4x4.hpp>
#include <glm/ext/vector_uint4_sized.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <bit>
#include <cmath>
#include <limits>

namespace normalscope {

using glm::dmat3;
using glm::dmat4;
using glm::dvec2;
using glm::dvec3;
using glm::dvec4;
using glm::mat3;
using glm::mat4;
using glm::vec2;
using glm::vec3;
using glm::vec4;

/// Compares bit patterns, so unlike `==` it treats identical NaNs as equal.
[[nodiscard]] inline bool isBitwiseEqual(const vec3& a, const vec3& b) {
    // GLM's floatBitsToUint violates strict aliasing and returns incorrect results when inlined.
    return std::bit_cast<glm::uvec3>(a) == std::bit_cast<glm::uvec3>(b);
}

template <class Vector>
[[nodiscard]] auto computeSquaredLength(const Vector& v) {
    return glm::dot(v, v);
}

[[nodiscard]] inline bool isFinite(const dvec3& v) {
    return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z);
}

/// Returns whether `v` is finite and nonzero.
[[nodiscard]] inline bool isValidDirection(const dvec3& v) {
    const double squaredLength = computeSquaredLength(v);
    return squaredLength > 0 && squaredLength <= std::numeric_limits<double>::max();
}

[[nodiscard, gnu::always_inline]] inline vec3 normalizeOrDefault(const dvec3& v, const vec3& fallback) {
    return isValidDirection(v) ? vec3(v * (1 / glm::length(v))) : fallback;
}

/// Returns the angle between `a` and `b`, which need not be normalized. Unlike acos, it is accurate
/// near 0° and 180°.
[[nodiscard]] inline double computeAngleDegrees(const dvec3& a, const dvec3& b) {
    return glm::degrees(std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b)));
}

/// Returns an arbitrary unit vector perpendicular to the unit vector `n`.
[[nodiscard]] inline dvec3 computePerpendicular(const dvec3& n) {
    return glm::normalize(glm::cross(n, std::abs(n.x) < 0.6 ? dvec3(1, 0, 0) : dvec3(0, 1, 0)));
}

[[nodiscard]] inline dvec3 transformPoint(const dmat4& matrix, const dvec3& point) {
    return matrix * dvec4(point, 1);
}

[[nodiscard]] inline bool hasNegativeDeterminant(const dmat4& matrix) {
    return glm::determinant(dmat3(matrix)) < 0;
}

/// Returns the matrix that transforms normals, up to scale. It is proportional to the inverse transpose
/// of `matrix`, but is also defined when `matrix` is singular.
[[nodiscard]] inline dmat3 computeNormalMatrix(const dmat4& matrix) {
    const dmat3 m(matrix);
    const dmat3 cofactors(glm::cross(m[1], m[2]), glm::cross(m[2], m[0]), glm::cross(m[0], m[1]));
    return hasNegativeDeterminant(matrix) ? -cofactors : cofactors;
}

/// An axis-aligned bounding box, initially empty.
struct Bounds {
    dvec3 min{std::numeric_limits<double>::infinity()};
    dvec3 max{-std::numeric_limits<double>::infinity()};

    void addPoint(const dvec3& point) {
        min = glm::min(min, point);
        max = glm::max(max, point);
    }
    Bounds& operator+=(const Bounds& other) {
        min = glm::min(min, other.min);
        max = glm::max(max, other.max);
        return *this;
    }
    [[nodiscard]] bool empty() const { return !(min.x <= max.x); }
    [[nodiscard]] dvec3 getCenter() const { return empty() ? dvec3(0) : (min + max) / 2.0; }
    [[nodiscard]] double getDiagonalLength() const { return empty() ? 0 : glm::distance(min, max); }
    [[nodiscard]] bool contains(const Bounds& other) const {
        return glm::all(glm::lessThanEqual(min, other.min)) && glm::all(glm::lessThanEqual(other.max, max));
    }
    [[nodiscard]] Bounds getTransformed(const dmat4& matrix) const {
        Bounds result;
        for (int i = 0; i < 8 && !empty(); ++i) {
            result.addPoint(transformPoint(matrix, glm::mix(min, max, glm::bvec3(i & 1, i & 2, i & 4))));
        }
        return result;
    }
};

/// The squared distance between unit vectors that are 0.02° apart, which exceeds the rounding errors of
/// files.
inline constexpr float kUnchangedSquaredChord = 1.22e-7F;

}  // namespace normalscope
