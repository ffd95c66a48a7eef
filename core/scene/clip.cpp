#include "core/scene/clip.h"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

namespace normalscope {
namespace {

constexpr double kDefaultFramesPerSecond = 30;
constexpr double kMaxFrameCount = 1e6;

bool isEvenlySpaced(const Buffer<float>& times, double startTime, double duration) {
    const double step = duration / static_cast<double>(times.size() - 1);
    for (std::size_t i = 0; i < times.size(); ++i) {
        if (std::abs(times[i] - startTime - step * static_cast<double>(i)) > step / 10) return false;
    }
    return true;
}

}  // namespace

Clip Clip::fromChannels(std::string name, std::vector<AnimationChannel> channels) {
    Clip clip{std::move(name), std::move(channels)};
    if (clip.channels.empty()) return clip;
    Buffer<float> densestTimes = clip.channels[0].times;
    double endTime = clip.startTime = densestTimes[0];
    for (const AnimationChannel& channel : clip.channels) {
        clip.startTime = std::min<double>(clip.startTime, channel.times[0]);
        endTime = std::max<double>(endTime, channel.times[channel.times.size() - 1]);
        if (channel.times.size() > densestTimes.size()) densestTimes = channel.times;
    }
    clip.duration = endTime - clip.startTime;
    if (clip.duration == 0) return clip;

    // Baked animation has one key per frame. Sparse keys are sampled at `kDefaultFramesPerSecond`.
    constexpr double kMinBakedFrameRate = 7.5;
    const bool isBaked = static_cast<double>(densestTimes.size() - 1) >= clip.duration * kMinBakedFrameRate &&
                         isEvenlySpaced(densestTimes, clip.startTime, clip.duration);
    const double intervalCount =
        std::clamp(std::round(clip.duration * kDefaultFramesPerSecond), 1.0, kMaxFrameCount);
    clip.frameCount = isBaked ? densestTimes.size() : static_cast<std::size_t>(intervalCount) + 1;
    return clip;
}

std::vector<float> sampleChannel(const AnimationChannel& channel, double seconds) {
    const Buffer<float>& times = channel.times;
    const std::size_t componentCount = channel.getComponentCount();
    const auto getKeyValue = [&](std::size_t key) {
        return &channel.values[(key * channel.getValuesPerKey() + channel.getValuesPerKey() / 2) *
                               componentCount];
    };

    // Snap to a key time within this tolerance, so that rounding does not select the previous key.
    constexpr double kKeyTimeTolerance = 1e-6;
    const auto nextKey = static_cast<std::size_t>(
        std::ranges::upper_bound(times, seconds + kKeyTimeTolerance * (1 + std::abs(seconds))) -
        times.begin());
    const float* a = getKeyValue(std::max<std::size_t>(nextKey, 1) - 1);
    std::vector<float> value(a, a + componentCount);
    if (nextKey == 0 || nextKey == times.size() ||
        channel.interpolation == AnimationChannel::Interpolation::Step) {
        return value;
    }

    const float* b = getKeyValue(nextKey);
    const float keyInterval = times[nextKey] - times[nextKey - 1];
    const auto t = static_cast<float>((seconds - times[nextKey - 1]) / keyInterval);
    if (t * keyInterval <= kKeyTimeTolerance * (1 + std::abs(seconds))) return value;
    if (channel.interpolation == AnimationChannel::Interpolation::Cubic) {
        const float* outTangent = a + componentCount;
        const float* inTangent = b - componentCount;
        for (std::size_t i = 0; i < componentCount; ++i) {
            value[i] = std::lerp(a[i], b[i], t * t * (3 - 2 * t)) +
                       keyInterval * t * (t - 1) * ((t - 1) * outTangent[i] + t * inTangent[i]);
        }
    } else if (channel.property == AnimationChannel::Property::Rotation) {
        const glm::quat q =
            glm::slerp(glm::quat(a[3], a[0], a[1], a[2]), glm::quat(b[3], b[0], b[1], b[2]), t);
        value = {q.x, q.y, q.z, q.w};
    } else {
        for (std::size_t i = 0; i < componentCount; ++i) value[i] = std::lerp(a[i], b[i], t);
    }
    return value;
}

}  // namespace normalscope
