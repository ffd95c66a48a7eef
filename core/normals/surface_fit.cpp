#include "core/normals/surface_fit.h"

namespace normalscope {
namespace {

// Gaussian elimination in this order yields the quadric's residual after pivot Y and the cubic's after YYY.
enum Term : std::uint8_t { One, XX, XY, YY, ZZ, X, Y, XXX, XXY, XYY, YYY, Z, TermCount };
using MomentMatrix = std::array<std::array<SimdFloat, TermCount>, TermCount>;  // The upper triangle

/// The polynomial terms of each sample in its problem's local frame. The tangent plane is whitened (isotropic
/// sample covariance), so that a fit over long, thin faces is damped equally across and along them.
struct TermTable {
    std::array<std::array<SimdFloat, TermCount>, FitProblem::kMaxSamples> rows;
    std::array<SimdFloat, FitProblem::kMaxSamples> weights;
    std::size_t rowCount = 0;
    /// Whitening transform: x' = x × `xFromX`, y' = x × `yFromX` + y × `yFromY`, z' = z × `scale`.
    SimdFloat xFromX, yFromX, yFromY, scale;
};

[[gnu::always_inline]] inline void buildTermTable(const std::array<FitProblem, kSimdWidth>& problems,
                                                  const std::array<mat3, kSimdWidth>& frames,
                                                  TermTable& table) {
    std::array<std::array<SimdFloat, 3>, 3> toLocal{};
    for (std::size_t lane = 0; lane < kSimdWidth; ++lane) {
        table.rowCount = std::max(table.rowCount, problems[lane].sampleCount);
        for (int i = 0; i < 9; ++i) toLocal[i / 3][i % 3][lane] = frames[lane][i / 3][i % 3];
    }
    SimdFloat xx{};
    SimdFloat xy{};
    SimdFloat yy{};
    SimdFloat totalWeight{};
    for (std::size_t s = 0; s < table.rowCount; ++s) {
        const std::array<SimdFloat, 4> sample =
            transposeToSoa([&](std::size_t lane) __attribute__((always_inline)) {
                static constexpr FitSample kZeroSample{};
                return std::bit_cast<Float4>(
                    *(s < problems[lane].sampleCount ? &problems[lane].samples[s] : &kZeroSample));
            });
        auto& row = table.rows[s];
        for (int axis = 0; const Term term : {X, Y, Z}) {
            row[term] =
                toLocal[axis][0] * sample[0] + toLocal[axis][1] * sample[1] + toLocal[axis][2] * sample[2];
            ++axis;
        }
        xx += sample[3] * row[X] * row[X];
        xy += sample[3] * row[X] * row[Y];
        yy += sample[3] * row[Y] * row[Y];
        totalWeight += table.weights[s] = sample[3];
    }
    const SimdFloat epsilon = 1e-5F * (xx + yy);
    const SimdFloat shear = xy / (xx + epsilon);
    table.scale = totalWeight / (xx + yy);
    table.xFromX = totalWeight / (2 * (xx + epsilon));
    table.yFromY = totalWeight / (2 * (yy + epsilon - shear * xy));
    computeSqrtInPlace(table.scale);
    computeSqrtInPlace(table.xFromX);
    computeSqrtInPlace(table.yFromY);
    table.yFromX = -shear * table.yFromY;
    for (std::size_t s = 0; s < table.rowCount; ++s) {
        const SimdFloat x = table.rows[s][X] * table.xFromX;
        const SimdFloat y = table.rows[s][X] * table.yFromX + table.rows[s][Y] * table.yFromY;
        const SimdFloat z = table.rows[s][Z] * table.scale;
        table.rows[s] = {SimdFloat{} + 1, x * x,     x * y,     y * y,     z * z, x, y,
                         x * x * x,       x * x * y, x * y * y, y * y * y, z};
    }
}

[[gnu::always_inline]] inline void accumulateMoments(const TermTable& table, MomentMatrix& m) {
#pragma GCC unroll 12
    for (int i = 0; i < TermCount; ++i) {
        std::array<SimdFloat, TermCount> sums{};
        for (std::size_t s = 0; s < table.rowCount; ++s) {
            const SimdFloat weighted = table.rows[s][i] * table.weights[s];
#pragma GCC unroll 12
            for (int j = i; j < TermCount; ++j) sums[j] += weighted * table.rows[s][j];
        }
        m[i] = sums;
    }
    // Damping regularizes underdetermined terms, such as the curvature of a strip that is one face wide.
    // The binomial factors make it rotation invariant.
    const SimdFloat quadraticDamping = 1e-5F * (m[XX][XX] + 2 * m[XY][XY] + m[YY][YY]);
    const SimdFloat cubicDamping = 1e-4F * (m[XXX][XXX] + 3 * m[XXY][XXY] + 3 * m[XYY][XYY] + m[YYY][YYY]);
    for (const Term i : {XX, XY, YY}) m[i][i] += i == XY ? quadraticDamping / 2 : quadraticDamping;
    for (const Term i : {XXX, XXY, XYY, YYY})
        m[i][i] += i == XXY || i == XYY ? cubicDamping / 3 : cubicDamping;
    m[ZZ][ZZ] += 1e-5F * quadraticDamping + 3e-4F * m[Z][Z];
}

[[gnu::always_inline]] inline void eliminatePivots(MomentMatrix& m, int firstPivot, int end) {
#pragma GCC unroll 12
    for (int pivot = firstPivot; pivot < end; ++pivot) {
        const SimdFloat inverse = 1 / m[pivot][pivot];
#pragma GCC unroll 12
        for (int i = pivot + 1; i < TermCount; ++i) {
            const SimdFloat factor = m[pivot][i] * inverse;
#pragma GCC unroll 12
            for (int j = i; j < TermCount; ++j) m[i][j] -= factor * m[pivot][j];
        }
    }
}

}  // namespace

NORMALSCOPE_SIMD_DISPATCH std::array<SurfaceFit, kSimdWidth> fitSurfaces(
    const std::array<FitProblem, kSimdWidth>& problems) {
    std::array<mat3, kSimdWidth> frames{};
    SimdFloat sampleCount{};
    for (std::size_t lane = 0; lane < kSimdWidth; ++lane) {
        const vec3& initialNormal = problems[lane].initialNormal;
        const vec3 u = computePerpendicular(initialNormal);
        frames[lane] = {u, glm::cross(initialNormal, u), initialNormal};
        sampleCount[lane] = static_cast<float>(problems[lane].sampleCount);
    }
    TermTable table;
    MomentMatrix m;
    buildTermTable(problems, frames, table);
    accumulateMoments(table, m);
    eliminatePivots(m, One, XXX);
    const SimdFloat quadricResidual = m[Z][Z] > 0 ? m[Z][Z] : 0;
    eliminatePivots(m, XXX, Z);
    const SimdFloat cubicResidual = m[Z][Z] > 0 ? m[Z][Z] : 0;

    const SimdFloat explainedSquares = quadricResidual - cubicResidual;
    // Twice the sum of squares that the cubic terms are expected to explain for pure noise.
    const SimdFloat noiseThreshold = 2 * cubicResidual * float{Z - XXX} / (sampleCount - float{Z});
    const SimdFloat shrinkageFactor = sampleCount > float{Z} && explainedSquares > noiseThreshold
                                          ? 1 - noiseThreshold / explainedSquares
                                          : 0;
    std::array<SimdFloat, TermCount> solution{};
    for (int i = YYY; i >= X; --i) {
        SimdFloat remainder = i >= XXX ? shrinkageFactor * m[i][Z] : m[i][Z];
        for (int j = i + 1; j < Z; ++j) remainder -= m[i][j] * solution[j];
        solution[i] = remainder / m[i][i];
    }
    // Transform the slopes and their variances from whitened coordinates back to the local frame.
    const SimdVec3 xGradient{table.xFromX / table.scale, SimdFloat{}, SimdFloat{}};
    const SimdVec3 yGradient{table.yFromX / table.scale, table.yFromY / table.scale, SimdFloat{}};
    const SimdVec3 slope = xGradient * solution[X] + yGradient * solution[Y];
    const SimdVec3 remainder = yGradient - xGradient * (m[X][Y] / m[X][X]);
    const SimdFloat variance = (quadricResidual - shrinkageFactor * explainedSquares) /
                               (sampleCount - float{XXX}) *
                               (xGradient.x * xGradient.x / m[X][X] +
                                (remainder.x * remainder.x + remainder.y * remainder.y) / m[Y][Y]);

    std::array<SurfaceFit, kSimdWidth> fits{};
    for (std::size_t lane = 0; lane < kSimdWidth; ++lane) {
        const vec3 normal = frames[lane] * vec3(-slope.x[lane], -slope.y[lane], 1);
        const bool isValid = problems[lane].sampleCount > XXX && m[X][X][lane] > 0 && m[Y][Y][lane] > 0 &&
                             variance[lane] >= 0 && isValidDirection(normal);
        fits[lane] = isValid
                         ? SurfaceFit{glm::normalize(normal), std::sqrt(variance[lane])}
                         : SurfaceFit{problems[lane].initialNormal, std::numeric_limits<float>::infinity()};
    }
    return fits;
}

}  // namespace normalscope
