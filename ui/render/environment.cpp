#include "ui/render/environment.h"

#include "core/base/parallel.h"
#include "ui/render/environment_sources.h"

#include <QFloat16>

#include <numbers>

namespace normalscope {

namespace {

/// Returns the point of the unit octahedron for `p` in [-1, 1]².
vec3 unfoldOctahedron(const vec2& p) {
    const float y = 1 - std::abs(p.x) - std::abs(p.y);
    return y >= 0 ? vec3(p.x, y, p.y)
                  : vec3(std::copysign(1 - std::abs(p.y), p.x), y, std::copysign(1 - std::abs(p.x), p.y));
}

vec2 foldDirection(const vec3& direction) {
    const vec3 d = direction / (std::abs(direction.x) + std::abs(direction.y) + std::abs(direction.z));
    return d.y >= 0 ? vec2(d.x, d.z)
                    : vec2(std::copysign(1 - std::abs(d.z), d.x), std::copysign(1 - std::abs(d.x), d.z));
}

/// An octahedral map whose outermost texel centers lie on the edges.
struct OctahedralMap {
    int size;
    Array<vec3> texels;

    /// `evaluate` takes a point in [-1, 1]².
    OctahedralMap(int texelsPerSide, auto evaluate) : size(texelsPerSide), texels(std::size_t(size) * size) {
        forEachJob(size, [&](std::size_t y) {
            for (int x = 0; x < size; ++x)
                texels[y * size + x] = evaluate(2.0F * vec2(x, y) / static_cast<float>(size - 1) - 1.0F);
        });
    }

    [[nodiscard]] vec3 sample(const vec2& p) const {
        const vec2 position = glm::clamp(0.5F * p + 0.5F, 0.0F, 0.99999F) * static_cast<float>(size - 1);
        const glm::ivec2 texel(position);
        const vec2 weights = position - vec2(texel);
        const vec3* row = &texels[std::size_t(texel.y) * size + texel.x];
        return glm::mix(glm::mix(row[0], row[1], weights.x), glm::mix(row[size], row[size + 1], weights.x),
                        weights.y);
    }
};

/// Averages `evaluate` over four points around each texel of a map of `size`.
OctahedralMap supersample(int size, auto evaluate) {
    return {size, [&](const vec2& p) {
                vec3 sum(0);
                for (const vec2& offset : {vec2(1, 1), {1, -1}, {-1, 1}, {-1, -1}}) {
                    vec2 q = p + offset * 0.5F / static_cast<float>(size - 1);
                    // Beyond an edge, the map continues mirrored.
                    if (std::abs(q.x) > 1) q = {std::copysign(2, q.x) - q.x, -q.y};
                    if (std::abs(q.y) > 1) q = {-q.x, std::copysign(2, q.y) - q.y};
                    sum += evaluate(q);
                }
                return sum / 4.0F;
            }};
}

/// Convolves with the GGX lobe by filtered importance sampling (Křivánek and Colbert, 2008).
OctahedralMap convolveWithGgx(std::span<const OctahedralMap> pyramid, float roughness, int size,
                              int sampleCount) {
    constexpr float kPi = std::numbers::pi_v<float>;
    const float alphaSquared = std::pow(roughness, 4.0F);
    std::vector<std::pair<vec3, const OctahedralMap*>> samples;
    float weightSum = 0;
    for (int i = 0; i < sampleCount; ++i) {
        const float u = (static_cast<float>(i) + 0.5F) / static_cast<float>(sampleCount);
        const float squaredCosine = (1 - u) / (1 + (alphaSquared - 1) * u);
        const float z = 2 * squaredCosine - 1;
        if (z <= 0) break;
        const float azimuth = 2 * kPi * std::numbers::phi_v<float> * static_cast<float>(i);
        const float density =
            alphaSquared / (4 * kPi * std::pow(squaredCosine * (alphaSquared - 1) + 1, 2.0F));
        const float texelsPerSample =
            Environment::kSize * Environment::kSize / (4 * kPi * density * static_cast<float>(sampleCount));
        const auto level = static_cast<std::size_t>(std::clamp<float>(
            0.5F * std::log2(texelsPerSample) + 0.5F, 0, static_cast<float>(pyramid.size() - 1)));
        samples.emplace_back(vec3(std::sqrt(1 - z * z) * vec2(std::cos(azimuth), std::sin(azimuth)), z),
                             &pyramid[level]);
        weightSum += z;
    }
    return {size, [&](const vec2& p) {
                const vec3 normal = glm::normalize(unfoldOctahedron(p));
                const vec3 tangent = normalizeOrDefault(dvec3(normal.z, 0, -normal.x), {1, 0, 0});
                const mat3 frame(tangent, glm::cross(normal, tangent), normal);
                vec3 sum(0);
                for (const auto& [direction, map] : samples)
                    sum += direction.z * map->sample(foldDirection(frame * direction));
                return sum / weightSum;
            }};
}

/// Projects onto spherical harmonics and convolves with the cosine lobe (Ramamoorthi and Hanrahan, 2001).
std::array<vec3, 9> computeIrradiance(const OctahedralMap& map) {
    constexpr int kSamplesPerSide = 64;
    // The squared normalization of each harmonic, times 4π and its band's factor.
    constexpr std::array<float, 9> kFactors{1, 2, 2, 2, 3.75F, 3.75F, 0.3125F, 3.75F, 0.9375F};
    std::array<vec3, 9> sums{};
    float weightSum = 0;
    for (int i = 0; i < kSamplesPerSide * kSamplesPerSide; ++i) {
        const vec2 p =
            (2.0F * vec2(i % kSamplesPerSide, i / kSamplesPerSide) + 1.0F) / float{kSamplesPerSide} - 1.0F;
        const float length = glm::length(unfoldOctahedron(p));
        const vec3 d = unfoldOctahedron(p) / length;
        const float solidAngle = 1 / (length * length * length);
        const std::array<float, 9> basis{
            1, d.x, d.y, d.z, d.x * d.y, d.y * d.z, 3 * d.z * d.z - 1, d.x * d.z, d.x * d.x - d.y * d.y};
        for (std::size_t k = 0; k < sums.size(); ++k)
            sums.at(k) += solidAngle * basis.at(k) * kFactors.at(k) * map.sample(p);
        weightSum += solidAngle;
    }
    for (vec3& sum : sums) sum /= weightSum;
    return sums;
}

}  // namespace

std::shared_ptr<const Environment> loadEnvironment(const Path& source) {
    constexpr int kSize = Environment::kSize;
    constexpr float kMaxHalfFloat = 65'000;
    const RadianceFunction getRadiance = makeRadianceFunction(source);
    std::vector pyramid{
        supersample(kSize, [&](const vec2& p) { return getRadiance(glm::normalize(unfoldOctahedron(p))); })};
    while (pyramid.back().size > 9)
        pyramid.push_back(supersample(pyramid.back().size / 2 + 1,
                                      [&](const vec2& p) { return pyramid.back().sample(p); }));

    Environment environment{Array<std::uint64_t>(std::size_t{kSize} * kSize * Environment::kLevelCount),
                            computeIrradiance(pyramid[2])};
    forEachJob(Environment::kLevelCount, [&](std::size_t level) {
        // A wider lobe needs fewer texels and more samples.
        const auto [size, sampleCount] = level == 1   ? std::pair(129, 16)
                                         : level == 2 ? std::pair(65, 48)
                                                      : std::pair(33, 128);
        const OctahedralMap map =
            level == 0 ? pyramid[0]
                       : convolveWithGgx(pyramid, static_cast<float>(level) / (Environment::kLevelCount - 1),
                                         size, sampleCount);
        std::array<vec4, kSize> row{};
        for (int y = 0; y < kSize; ++y) {
            for (int x = 0; x < kSize; ++x)
                row.at(x) = {glm::min(map.sample(2.0F * vec2(x, y) / float{kSize - 1} - 1.0F), kMaxHalfFloat),
                             1};
            qFloatToFloat16(reinterpret_cast<qfloat16*>(&environment.radiance[(level * kSize + y) * kSize]),
                            &row[0].x, 4 * qsizetype{kSize});
        }
    });
    return std::make_shared<const Environment>(std::move(environment));
}

}  // namespace normalscope
