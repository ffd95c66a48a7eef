#include "ui/render/environment_sources.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/image/image.h"
#include "ui/render/lighting.h"

#include <numbers>

namespace normalscope {

namespace {

/// A rectangular light with soft edges, which faces the origin.
class Softbox {
public:
    Softbox(double azimuth, double elevation, const vec2& halfSize, const vec3& radiance)
        : halfSize_(halfSize), radiance_(radiance) {
        const vec3 forward = computeDirection(azimuth, elevation);
        const vec3 right = computeDirection(azimuth + 90, 0);
        toLocal_ = glm::transpose(mat3(right, glm::cross(forward, right), forward));
    }

    [[nodiscard]] vec3 evaluate(const vec3& direction) const {
        const vec3 p = toLocal_ * direction;
        if (p.z <= 0) return vec3(0);
        const vec2 coverage = glm::smoothstep(0.0F, 0.06F, halfSize_ - glm::abs(vec2(p) / p.z));
        return radiance_ * coverage.x * coverage.y;
    }

private:
    mat3 toLocal_{1};
    vec2 halfSize_;
    vec3 radiance_;
};

struct Sky {
    vec3 zenith, horizon, ground;
    std::vector<Softbox> lights;

    vec3 operator()(const vec3& direction) const {
        const vec3 above = glm::mix(horizon, zenith, std::sqrt(std::max(direction.y, 0.0F)));
        vec3 radiance =
            glm::mix(ground * (1 + 0.5F * direction.y), above, glm::smoothstep(-0.02F, 0.02F, direction.y));
        for (const Softbox& light : lights) radiance += light.evaluate(direction);
        return radiance;
    }
};

/// Averages blocks of texels, so that sampling the result does not miss a small sun.
HdrImage reduceImage(const HdrImage& image) {
    constexpr int kMaxWidth = 1024;
    const int factor = (image.width + kMaxWidth - 1) / kMaxWidth;
    HdrImage result{std::max(image.width / factor, 1), std::max(image.height / factor, 1), {}};
    result.rgb = generateArray(std::size_t(result.width) * result.height, [&](Index i) {
        vec3 sum(0);
        for (int k = 0; k < factor * factor; ++k) {
            const int y =
                std::min(static_cast<int>(i / result.width) * factor + k / factor, image.height - 1);
            sum +=
                image.rgb[std::size_t(y) * image.width + std::size_t(i % result.width) * factor + k % factor];
        }
        return sum / static_cast<float>(factor * factor);
    });
    return result;
}

}  // namespace

RadianceFunction makeRadianceFunction(const Path& source) {
    if (source == "studio") {
        return Sky{vec3(0.42F),
                   vec3(0.3F),
                   vec3(0.17F),
                   {{-20, 42, {0.42F, 0.28F}, vec3(3.2F)},
                    {95, 15, {0.12F, 0.55F}, {1.9F, 2, 2.3F}},
                    {-140, 25, {0.3F, 0.3F}, {2.2F, 2.1F, 1.9F}}}};
    }
    if (source == "daylight")
        return Sky{{0.14F, 0.3F, 0.75F},
                   {0.75F, 0.82F, 0.92F},
                   {0.17F, 0.16F, 0.11F},
                   {{30, 50, vec2(0.1F), {70, 64, 54}}}};
    if (source == "dusk")
        return Sky{{0.04F, 0.07F, 0.2F},
                   {0.6F, 0.3F, 0.22F},
                   {0.05F, 0.04F, 0.045F},
                   {{-50, 9, vec2(0.1F), {60, 26, 8}}}};

    if (!std::filesystem::is_regular_file(source))
        throwError(ErrorCode::ReadFailed, "the environment {} is neither a built-in one nor a file",
                   quoteText(source.string()));
    const std::optional<HdrImage> decoded = decodeHdrImage(readFile(source));
    if (!decoded)
        throwError("{}: not a Radiance (.hdr) image, or its dimensions exceed the limit", source.string());
    return [image = reduceImage(*decoded)](const vec3& direction) {
        // As in three.js and Blender, the middle of the image is toward +x.
        const vec2 angles(std::atan2(direction.z, direction.x) / 2,
                          -std::asin(std::clamp(direction.y, -1.0F, 1.0F)));
        const vec2 position =
            (angles * std::numbers::inv_pi_v<float> + 0.5F) * vec2(image.width, image.height) - 0.5F;
        const auto getTexel = [&](int dx, int dy) {
            const glm::ivec2 p = glm::ivec2(glm::floor(position)) + glm::ivec2(dx, dy);
            return image.rgb[std::size_t(std::clamp(p.y, 0, image.height - 1)) * image.width +
                             (p.x + image.width) % image.width];
        };
        const vec2 weights = glm::fract(position);
        return glm::mix(glm::mix(getTexel(0, 0), getTexel(1, 0), weights.x),
                        glm::mix(getTexel(0, 1), getTexel(1, 1), weights.x), weights.y);
    };
}

}  // namespace normalscope
