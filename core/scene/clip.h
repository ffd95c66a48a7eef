#pragma once

#include "core/base/buffer.h"

#include <string>

namespace normalscope {

/// The keyframes that animate one property of one node.
struct AnimationChannel {
    enum class Property : std::uint8_t { Translation, Rotation, Scale, MorphWeights };
    enum class Interpolation : std::uint8_t { Step, Linear, Cubic };

    Index node = 0;
    Property property = Property::Translation;
    Interpolation interpolation = Interpolation::Linear;
    Buffer<float> times;  ///< In seconds; non-decreasing and non-empty
    /// `getComponentCount()` floats per key; rotations are x, y, z, w. A cubic key has three such values:
    /// in-tangent, value and out-tangent.
    Buffer<float> values;

    [[nodiscard]] std::size_t getValuesPerKey() const {
        return interpolation == Interpolation::Cubic ? 3 : 1;
    }
    [[nodiscard]] std::size_t getComponentCount() const {
        return values.size() / times.size() / getValuesPerKey();
    }
};

/// An animation clip. Frames are evenly spaced from the first key to the last.
struct Clip {
    std::string name;
    std::vector<AnimationChannel> channels;
    double startTime = 0;  ///< In seconds
    double duration = 0;
    std::size_t frameCount = 1;

    /// Derives the time range and frame count from the keys of `channels`.
    static Clip fromChannels(std::string name, std::vector<AnimationChannel> channels);

    [[nodiscard]] double getFrameTime(double frame) const {
        return frameCount > 1 ? startTime + duration * frame / static_cast<double>(frameCount - 1)
                              : startTime;
    }
    [[nodiscard]] double getFramesPerSecond() const {
        return duration > 0 ? static_cast<double>(frameCount - 1) / duration : 1;
    }
};

/// Returns the value of `channel` at time `seconds`, clamped to the time range of its keys.
[[nodiscard]] std::vector<float> sampleChannel(const AnimationChannel& channel, double seconds);

}  // namespace normalscope
