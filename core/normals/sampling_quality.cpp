#include "core/normals/sampling_quality.h"

#include "core/normals/average.h"

#include <ranges>

namespace normalscope {
namespace {

float findQuantile(std::vector<float>& values, double fraction) {
    if (values.empty()) return 0;
    const auto nth =
        values.begin() + static_cast<std::ptrdiff_t>(fraction * static_cast<double>(values.size()));
    std::ranges::nth_element(values, nth);
    return *nth;
}

}  // namespace

float measureNormalSpread(const Surface& surface, const FanGraph& graph, const Buffer<vec3>& averageNormals,
                          Index fan) {
    float squaredSpread = 0;
    for (const Index neighbor : graph.getNeighbors(fan))
        squaredSpread =
            std::max(squaredSpread, computeSquaredLength(averageNormals[neighbor] - averageNormals[fan]));
    for (const Index c : graph.getCorners(fan)) {
        if (const FaceNormal face = surface.getCornerFaceNormal(c); !face.isDegenerate())
            squaredSpread =
                std::max(squaredSpread, computeSquaredLength(face.unitNormal - averageNormals[fan]));
    }
    return std::sqrt(squaredSpread);
}

SamplingQuality estimateSamplingQuality(const Surface& surface, const FanGraph& graph,
                                        const Buffer<vec3>& averageNormals, std::span<const Index> fans,
                                        std::span<const float> standardErrors) {
    std::vector<float> errors, relativeErrors;
    std::size_t flatCount = 0;
    for (const auto [fan, error] : std::views::zip(fans, standardErrors)) {
        const std::span<const Index> corners = graph.getCorners(fan);
        float squaredDeviation = 0;
        bool hasFlatPart = false;
        for (std::size_t i = 0; i < corners.size(); ++i) {
            const vec3 normal = surface.getCornerFaceNormal(corners[i]).unitNormal;
            squaredDeviation +=
                computeSquaredLength(normal - averageNormals[fan]) / static_cast<float>(corners.size());
            hasFlatPart |=
                i > 0 &&
                computeSquaredLength(normal - surface.getCornerFaceNormal(corners[i - 1]).unitNormal) < 1e-8F;
        }
        flatCount += hasFlatPart ? 1 : 0;
        if (!std::isfinite(error) || !std::isnormal(squaredDeviation)) continue;
        errors.push_back(error);
        relativeErrors.push_back(error / std::sqrt(squaredDeviation));
    }
    // Measurement and decimation leave neither coplanar faces nor places where a quadric fits exactly.
    constexpr float kMaxExactRelativeError = 0.0135F;
    if (4 * flatCount > fans.size() || 4 * errors.size() < fans.size() ||
        findQuantile(relativeErrors, 0.1) < kMaxExactRelativeError)
        return {};

    // Along an edge, shape turns the normals symmetrically, and noise does not.
    std::vector<float> arcErrors, turns;
    for (const Index fan : fans | std::views::stride(4)) {
        const auto averageByAngle = [&](Index other) {
            return averageCorners(surface, graph.getCorners(other), Weighting::Angle);
        };
        const vec3 normal = averageByAngle(fan);
        for (const Index neighbor : graph.getNeighbors(fan) | std::views::take(8)) {
            const vec3 other = averageByAngle(neighbor);
            const float arcError = graph.computeSquaredArcError(fan, normal, neighbor, other);
            arcErrors.push_back(std::isfinite(arcError) ? arcError : 0);
            turns.push_back(computeSquaredLength(normal - other));
        }
    }
    const float asymmetry =
        std::sqrt(findQuantile(arcErrors, 0.5) / std::max(findQuantile(turns, 0.5), 1e-12F));
    return {false, 1 - glm::smoothstep(0.006F, 0.035F, findQuantile(errors, 0.9)),
            glm::smoothstep(0.5F, 0.8F, asymmetry)};
}

}  // namespace normalscope
