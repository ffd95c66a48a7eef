#pragma once

#include "core/base/buffer.h"
#include "core/base/math.h"
#include "core/base/simd.h"

#include <array>

namespace normalscope {

/// A neighbor's position relative to the point whose normal is being estimated, and its weight.
struct FitSample {
    vec3 offset;
    float weight;
};

struct FitProblem {
    static constexpr std::size_t kMaxSamples = 64;

    std::array<FitSample, kMaxSamples> samples{};
    std::size_t sampleCount = 0;
    vec3 initialNormal{0, 0, 1};  ///< Unit-length initial estimate
};

struct SurfaceFit {
    vec3 normal;
    /// Standard error of `normal` in radians, estimated from the residuals.
    /// Infinite if the fit is underdetermined.
    float standardError;
};

/// Fits a least-squares height field to each problem's samples, over the plane perpendicular to its
/// `initialNormal`. A z² term makes the quadric exact on spheres and cylinders at any sampling density.
/// Cubic terms are scaled by their significance relative to the noise (James-Stein shrinkage).
[[nodiscard]] std::array<SurfaceFit, kSimdWidth> fitSurfaces(
    const std::array<FitProblem, kSimdWidth>& problems);

/// Calls `buildProblem(i, problem)` and later `consumeFit(i, problem, fit)` for each i in [`begin`, `end`).
void fitInBatches(std::size_t begin, std::size_t end, auto buildProblem, auto consumeFit) {
    std::array<FitProblem, kSimdWidth> problems;
    for (std::size_t first = begin; first < end; first += kSimdWidth) {
        const std::size_t batchSize = std::min(kSimdWidth, end - first);
        for (std::size_t i = 0; i < batchSize; ++i) buildProblem(static_cast<Index>(first + i), problems[i]);
        const std::array<SurfaceFit, kSimdWidth> fits = fitSurfaces(problems);
        for (std::size_t i = 0; i < batchSize; ++i)
            consumeFit(static_cast<Index>(first + i), problems[i], fits[i]);
    }
}

}  // namespace normalscope
