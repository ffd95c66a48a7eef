#include "core/formats/fbx/fbx_curves.h"

#include "core/base/parallel.h"
#include "core/formats/fbx/fbx_arrays.h"

namespace normalscope {
namespace {

enum KeyFlag : std::uint32_t {
    kConstant = 0x2,
    kCubic = 0x8,
    kConstantNext = 0x100,
    kTensionContinuityBias = 0x200,
    kUserSlopes = 0x400,
    kFlatAtEqualValues = 0x1000,
    kTimeIndependent = 0x2000,
    kNoOvershoot = 0x4000,
    kWeightedStart = 0x100'0000,
    kWeightedEnd = 0x200'0000,
};

double evaluateBezier(double a, double b, double c, double d, double t) {
    const double s = 1 - t;
    return s * s * (s * a + 3 * t * b) + t * t * (3 * s * c + t * d);
}

/// What a curve does before its first key or after its last.
struct Extrapolation {
    explicit Extrapolation(const FbxRecord& record) {
        const FbxValue type = record["Type"].getValue();
        mode = type.text.empty() ? static_cast<char>(type.integer) : type.text[0];
        if (const double count = record["Repetition"].getValue().number; count > 0) maxCycleCount = count;
    }

    char mode;  ///< R repeats, M mirrors, A repeats with an accumulating offset, and K keeps the slope
    double maxCycleCount = std::numeric_limits<double>::infinity();
};

class Curve {
public:
    Curve(const FbxRecord& record, double ticksPerSecond)
        : times_(readFbxArray<std::int64_t>(record["KeyTime"])),
          values_(readFbxArray<float>(record["KeyValueFloat"])),
          flags_(readFbxArray<std::int32_t>(record["KeyAttrFlags"])),
          ticksPerSecond_(ticksPerSecond),
          before_(record["Pre-Extrapolation"]),
          after_(record["Post-Extrapolation"]) {
        if (times_.size() != values_.size())
            record.throwError("{} values do not match {} key times", values_.size(), times_.size());
        // From version 7.2, text stores the bits of these floats as integers.
        const FbxRecord& data = record["KeyAttrDataFloat"];
        if (record.document->isBinary || record.document->version < 7200) {
            attributes_ = readFbxArray<float>(data);
        } else {
            const auto bits = readFbxArray<std::int32_t>(data);
            attributes_ = generateArray(bits.size(), [&](Index i) { return std::bit_cast<float>(bits[i]); });
        }
        // Attributes are run-length encoded.
        const auto runLengths = readFbxArray<std::int32_t>(record["KeyAttrRefCount"]);
        for (Index run = 0; run < std::min({runLengths.size(), flags_.size(), attributes_.size() / 4}); ++run)
            keyRuns_.resize(std::min(times_.size(), keyRuns_.size() + static_cast<Index>(runLengths[run])),
                            run);
    }

    [[nodiscard]] std::vector<double> sample(std::span<const double> times) const {
        if (times_.empty()) return {};
        std::vector<double> values;
        values.reserve(times.size());
        for (std::size_t key = 0; const double time : times) values.push_back(evaluate(time, key));
        return values;
    }

private:
    [[nodiscard]] double getTime(std::size_t key) const { return static_cast<double>(times_[key]); }
    [[nodiscard]] Index getFlags(std::size_t key) const {
        return key < keyRuns_.size() ? flags_[keyRuns_[key]] : 0;
    }
    [[nodiscard]] float getAttribute(std::size_t key, std::size_t index) const {
        return key < keyRuns_.size() ? attributes_[4UZ * keyRuns_[key] + index] : 0;
    }
    [[nodiscard]] double getSeconds(std::size_t interval) const {
        return (getTime(interval + 1) - getTime(interval)) / ticksPerSecond_;
    }
    [[nodiscard]] double getSecantSlope(std::size_t interval) const {
        return (values_[interval + 1] - values_[interval]) / getSeconds(interval);
    }

    /// The fraction of `interval` that the tangent at its start or end spans, stored in ten-thousandths.
    [[nodiscard]] double getWeight(std::size_t interval, bool isEnd) const {
        const auto weights = std::bit_cast<std::uint32_t>(getAttribute(interval, 2));
        return (getFlags(interval) & (isEnd ? kWeightedEnd : kWeightedStart)) != 0
                   ? (isEnd ? weights >> 16 : weights & 0xFFFF) / 1e4
                   : 1.0 / 3;
    }

    /// The slope per second on the incoming or the outgoing side of `key`. Only manual slopes are stored.
    [[nodiscard]] double getSlope(std::size_t key, bool isIncoming) const {
        const Index flags = getFlags(key);
        if ((flags & kCubic) == 0 || (flags & (kUserSlopes | kTensionContinuityBias)) == kUserSlopes)
            return isIncoming ? getAttribute(std::max(key, 1UZ) - 1, 1) : getAttribute(key, 0);
        const std::size_t previous = std::max(key, 1UZ) - 1;
        const std::size_t next = std::min(key, times_.size() - 2);
        const double left = getSecantSlope(previous);
        const double right = getSecantSlope(next);
        if ((flags & kTensionContinuityBias) != 0) {
            // Kochanek and Bartels, "Interpolating Splines with Local Tension, Continuity, and Bias Control"
            // (1984).
            const double continuity = (isIncoming ? -1 : 1) * getAttribute(key, 1);
            const double bias = getAttribute(key, 2);
            return (1 - getAttribute(key, 0)) *
                   ((1 + bias) * (1 + continuity) * left + (1 - bias) * (1 - continuity) * right) / 2;
        }
        if (((flags & kFlatAtEqualValues) != 0 && left * right == 0) ||
            ((flags & kNoOvershoot) != 0 && (previous == next || left * right <= 0)))
            return 0;
        const double rightShare = getSeconds(next) / (getSeconds(previous) + getSeconds(next));
        const double slope = std::lerp(left, right, (flags & kTimeIndependent) != 0 ? rightShare : 0.5);
        if ((flags & kNoOvershoot) == 0) return slope;
        return std::copysign(std::min({std::abs(slope), std::abs(left) / getWeight(previous, true),
                                       std::abs(right) / getWeight(next, false)}),
                             slope);
    }

    [[nodiscard]] double interpolate(std::size_t key, double time) const {
        const double start = values_[key];
        const double end = values_[key + 1];
        const double fraction = (time - getTime(key)) / (getTime(key + 1) - getTime(key));
        const Index flags = getFlags(key);
        if ((flags & kConstant) != 0) return (flags & kConstantNext) != 0 ? end : start;
        if ((flags & kCubic) == 0) return std::lerp(start, end, fraction);

        const double startWeight = getWeight(key, false);
        const double endWeight = getWeight(key, true);
        double t = fraction;
        if ((flags & (kWeightedStart | kWeightedEnd)) != 0) {
            t = 0.5;
            for (int i = 2; i < 26; ++i)
                t += std::ldexp(evaluateBezier(0, startWeight, 1 - endWeight, 1, t) < fraction ? 1.0 : -1.0,
                                -i);
        }
        return evaluateBezier(start, start + getSlope(key, false) * startWeight * getSeconds(key),
                              end - getSlope(key + 1, true) * endWeight * getSeconds(key), end, t);
    }

    /// `key` is the key found by the previous call, which is usually near.
    double evaluate(double time, std::size_t& key) const {
        // Rounding must not select the key before a step.
        const double tolerance = 1e-5 * ticksPerSecond_;
        const std::size_t lastKey = times_.size() - 1;
        const double duration = getTime(lastKey) - getTime(0);
        double offset = 0;
        if (const bool isBefore = time < getTime(0) - tolerance;
            duration > 0 && (isBefore || time > getTime(lastKey) + tolerance)) {
            const auto& [mode, maxCycleCount] = isBefore ? before_ : after_;
            const std::size_t endKey = isBefore ? 0 : lastKey;
            if (mode == 'K')
                return values_[endKey] +
                       getSlope(endKey, !isBefore) * (time - getTime(endKey)) / ticksPerSecond_;
            if (mode != 'R' && mode != 'M' && mode != 'A') return values_[endKey];
            const double cycle =
                std::clamp(std::floor((time - getTime(0)) / duration), -maxCycleCount, maxCycleCount);
            time -= cycle * duration;
            if (mode == 'M' && std::fmod(cycle, 2) != 0) time = getTime(0) + getTime(lastKey) - time;
            if (mode == 'A') offset = cycle * (values_[lastKey] - values_[0]);
        }
        const auto isReached = [&](std::int64_t keyTime) {
            return static_cast<double>(keyTime) <= time + tolerance;
        };
        if (key < lastKey && isReached(times_[key + 1])) ++key;
        if (!isReached(times_[key]) || (key < lastKey && isReached(times_[key + 1])))
            key = std::max(std::ranges::partition_point(times_, isReached) - times_.begin(), 1Z) - 1;
        return offset +
               (key == lastKey || time <= getTime(key) + tolerance ? values_[key] : interpolate(key, time));
    }

    Buffer<std::int64_t> times_;
    Buffer<float> values_;
    Buffer<std::int32_t> flags_;
    Buffer<float> attributes_;
    std::vector<Index> keyRuns_;
    double ticksPerSecond_;
    Extrapolation before_;
    Extrapolation after_;
};

}  // namespace

std::vector<double> sampleFbxCurve(const FbxRecord& curve, std::span<const double> times,
                                   double ticksPerSecond) {
    return Curve(curve, ticksPerSecond).sample(times);
}

}  // namespace normalscope
