#include "core/normals/arc_relaxation.h"

#include "core/base/parallel.h"

#include <ranges>

namespace normalscope {
namespace {

constexpr std::size_t kMinSweepCount = 3;
constexpr std::size_t kMaxSweepCount = 24;
/// A mesh gets this many steps, and one more for each fan.
constexpr std::size_t kBaseStepCount = 500'000;
constexpr float kOverRelaxation = 1.45F;
/// The expected error of an edge, in radians, is this floor, plus a share of the squared turn of its normals.
constexpr float kErrorFloor = 1e-3F;
constexpr float kCurvatureTolerance = 0.1F;
constexpr float kOutlierWeight = 0.1F;
constexpr float kDamping = 1e-4F;
constexpr float kConvergenceThreshold = 3e-4F;

/// Returns the Gauss-Newton step of one normal, with its neighbors fixed and their errors weighted robustly.
vec3 computeStep(const FanGraph& graph, Index fan, const vec3& prior, float priorWeight, auto getNormal) {
    const vec3 normal = getNormal(fan);
    // Duff et al., "Building an Orthonormal Basis, Revisited" (2017).
    const float sign = std::copysign(1.0F, normal.z);
    const float factor = -1 / (sign + normal.z);
    const vec3 u(1 + sign * normal.x * normal.x * factor, sign * normal.x * normal.y * factor,
                 -sign * normal.x);
    const vec3 v = glm::cross(normal, u);
    vec2 gradient = -priorWeight * vec2(glm::dot(prior, u), glm::dot(prior, v));
    vec3 hessian(priorWeight, 0, priorWeight);
    for (const Index neighbor : graph.getNeighbors(fan)) {
        const vec3 edge = graph.positions[neighbor] - graph.positions[fan];
        const vec3 other = getNormal(neighbor);
        const float error = glm::dot(normal + other, edge);
        const float bend = kCurvatureTolerance * computeSquaredLength(normal - other);
        const float variance = computeSquaredLength(edge) * (kErrorFloor * kErrorFloor + bend * bend) +
                               kOutlierWeight * error * error;
        if (!std::isnormal(variance)) continue;
        const vec2 slope(glm::dot(edge, u), glm::dot(edge, v));
        const vec2 weighted = slope * (1 / variance);
        gradient += weighted * error;
        hessian += vec3(weighted.x * slope.x, weighted.x * slope.y, weighted.y * slope.y);
    }
    hessian += vec3(1, 0, 1) * (kDamping * (hessian.x + hessian.z));
    const vec2 step = vec2(hessian.y * gradient.y - hessian.z * gradient.x,
                           hessian.y * gradient.x - hessian.x * gradient.y) /
                      (hessian.x * hessian.z - hessian.y * hessian.y);
    return u * step.x + v * step.y;
}

}  // namespace

void relaxArcErrors(const FanGraph& graph, std::span<const Index> highErrorFans,
                    std::span<const float> standardErrors, Array<vec3>& normals, Task& task) {
    if (highErrorFans.empty()) return;
    const Array<vec3> priors = normals;
    // The last sweep in which each normal moved.
    Array<std::uint8_t> lastSweeps(normals.size(), 0);
    for (const Index fan : highErrorFans) lastSweeps[fan] = 1;
    const auto sweepCount = static_cast<int>(
        std::clamp((kBaseStepCount + normals.size()) / highErrorFans.size(), kMinSweepCount, kMaxSweepCount));
    for (int sweep = 2; sweep < 2 + sweepCount && std::ranges::contains(lastSweeps, sweep - 1); ++sweep) {
        // Gauss-Seidel within a block and Jacobi between blocks, so that the thread count does not matter.
        const Array<vec3> previousNormals = highErrorFans.size() > kBlockSize
                                                ? gatherValues(normals, std::views::iota(0UZ, normals.size()))
                                                : Array<vec3>();
        const Array<std::uint8_t> previousSweeps = lastSweeps;
        forEachBlock(highErrorFans.size(), [&](std::size_t begin, std::size_t end) {
            task.throwIfCancelled();
            const Index firstFan = highErrorFans[begin];
            const Index lastFan = highErrorFans[end - 1];
            const auto getNormal = [&](Index fan) -> const vec3& {
                return fan - firstFan <= lastFan - firstFan || previousNormals.empty() ? normals[fan]
                                                                                       : previousNormals[fan];
            };
            const auto hasMoved = [&](Index fan) { return previousSweeps[fan] == sweep - 1; };
            for (const Index fan : highErrorFans.subspan(begin, end - begin)) {
                if (!hasMoved(fan) && std::ranges::none_of(graph.getNeighbors(fan), hasMoved)) continue;
                const vec3 step =
                    computeStep(graph, fan, priors[fan],
                                1 + 0.1F / (standardErrors[fan] * standardErrors[fan] + 1e-8F), getNormal);
                const float length = glm::length(step);
                if (!(length > kConvergenceThreshold)) continue;
                constexpr float kMaxStep = 0.1F;
                normals[fan] = normalizeOrDefault(
                    normals[fan] + step * std::min(kOverRelaxation, kMaxStep / length), normals[fan]);
                lastSweeps[fan] = static_cast<std::uint8_t>(sweep);
            }
        });
    }
}

}  // namespace normalscope
