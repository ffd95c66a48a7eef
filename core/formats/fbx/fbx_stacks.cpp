#include "core/formats/fbx/fbx_stacks.h"

#include "core/base/parallel.h"
#include "core/formats/fbx/fbx_arrays.h"
#include "core/formats/fbx/fbx_curves.h"

namespace normalscope {
namespace {

double readTicksPerSecond(const FbxDocument& document) {
    const FbxRecord& header = document.getRoot()["FBXHeaderExtension"];
    const FbxRecord& definition = header["OtherFlags"]["TCDefinition"];
    const bool hasNewTicks = definition && definition.getValue().integer != 127 &&
                             header["FBXHeaderVersion"].getValue().integer >= 1004;
    return hasNewTicks ? 141'120'000 : 46'186'158'000;
}

double readFrameRate(const FbxProperties& settings) {
    constexpr double kNtscFactor = 1000.0 / 1001;
    const double customRate = std::clamp(settings.getNumber("CustomFrameRate", 30), 1.0, 1000.0);
    const std::array<double, 19> rates{30,
                                       120,
                                       100,
                                       60,
                                       50,
                                       48,
                                       30,
                                       30,
                                       30 * kNtscFactor,
                                       30 * kNtscFactor,
                                       25,
                                       24,
                                       1000,
                                       24 * kNtscFactor,
                                       customRate,
                                       96,
                                       72,
                                       60 * kNtscFactor,
                                       120 * kNtscFactor};
    const auto mode = static_cast<std::size_t>(settings.getValue("TimeMode").integer);
    return rates[mode < rates.size() ? mode : 0];
}

/// A curve is decoded once for each connection.
void checkDecodingLimit(const FbxGraph& graph, const FbxObject& curve) {
    graph.checkExpansionLimit(*curve.record, curve.record->endOffset - curve.record->beginOffset);
}

/// Returns the stack's declared range, or else that of the keys of `curveNodes`.
std::pair<double, double> findTickRange(const FbxGraph& graph, const FbxObject& stack,
                                        std::span<const FbxObject* const> curveNodes) {
    const double start = stack.properties.getNumber("LocalStart", 0);
    const double stop = stack.properties.getNumber("LocalStop", 0);
    if (stop > start) return {start, stop};
    std::vector<double> ticks;
    for (const FbxObject* node : curveNodes) {
        for (const FbxObject* curve : node->findSources("AnimationCurve")) {
            checkDecodingLimit(graph, *curve);
            const auto times = readFbxArray<std::int64_t>((*curve->record)["KeyTime"]);
            if (!times.empty())
                ticks.append_range(
                    std::array{static_cast<double>(times[0]), static_cast<double>(times[times.size() - 1])});
        }
    }
    return ticks.empty() ? std::pair(0.0, 0.0) : std::pair(std::ranges::min(ticks), std::ranges::max(ticks));
}

}  // namespace

FbxStacks::FbxStacks(const FbxGraph& graph)
    : graph_(graph), ticksPerSecond_(readTicksPerSecond(graph.document)) {
    std::vector<std::pair<double, double>> ranges;
    const double framesPerTick = readFrameRate(graph.settings) / ticksPerSecond_;
    double sampleCount = 0;
    for (const FbxObject& stack : graph.findObjects("AnimationStack")) {
        std::vector<const FbxObject*> stackNodes;
        for (bool isBaseLayer = true; const FbxObject* layer : stack.findSources("AnimationLayer")) {
            if (layer->properties.getNumber("Mute", 0) != 0) continue;
            for (const FbxObject* node : layer->findSources("AnimationCurveNode")) {
                graph.checkExpansionLimit(*layer->record, node->targets.size() * sizeof(CurveNode));
                stackNodes.push_back(node);
                for (const FbxConnection& target : node->targets) {
                    if (!target.property.empty())
                        curveNodes_[target.object][static_cast<Index>(stacks.size())].push_back(
                            {node, layer, target.property, isBaseLayer});
                }
            }
            isBaseLayer = false;
        }
        stacks.emplace_back().name = stack.name;
        const auto [start, stop] = ranges.emplace_back(findTickRange(graph, stack, stackNodes));
        sampleCount += (stop - start) * framesPerTick * static_cast<double>(stackNodes.size() + 1);
    }

    // A few keys can span any duration, so the rate is lowered to keep memory in proportion to the file.
    const double maxSampleCount = 1e6 + 2.0 * static_cast<double>(graph.document.bytes.size());
    const double samplesPerTick = framesPerTick * maxSampleCount / std::max(sampleCount, maxSampleCount);
    for (const auto [stack, range] : std::views::zip(stacks, ranges)) {
        const auto [start, stop] = range;
        const double intervalCount = std::isfinite(stop - start) && stop > start
                                         ? std::max(std::round((stop - start) * samplesPerTick), 1.0)
                                         : 0;
        for (std::size_t frame = 0; frame <= static_cast<std::size_t>(intervalCount); ++frame)
            stack.ticks.push_back(
                std::lerp(start, stop, static_cast<double>(frame) / std::max(intervalCount, 1.0)));
        stack.seconds = generateArray(stack.ticks.size(), [&](Index frame) {
            return static_cast<float>((stack.ticks[frame] - std::min(start, 0.0)) / ticksPerSecond_);
        });
    }
}

std::vector<Index> FbxStacks::findStacks(const FbxObject& object) const {
    const auto entry = curveNodes_.find(&object);
    if (entry == curveNodes_.end()) return {};
    return {std::from_range, entry->second | std::views::keys};
}

std::vector<FbxLayerSamples> FbxStacks::sampleLayers(Index stack, const FbxObject& object,
                                                     std::string_view property,
                                                     const dvec3& restValue) const {
    const auto entry = curveNodes_.find(&object);
    if (entry == curveNodes_.end() || !entry->second.contains(stack)) return {};
    const std::vector<double>& ticks = stacks[stack].ticks;
    std::vector<FbxLayerSamples> layers;
    for (const auto& [node, layer, targetProperty, isBaseLayer] : entry->second.at(stack)) {
        if (targetProperty != property) continue;
        graph_.checkExpansionLimit(*node->record, ticks.size() * sizeof(dvec3));
        const FbxProperties& defaults = node->properties;
        const dvec3 defaultValue(
            defaults.getNumber("d|X", defaults.getNumber(std::format("d|{}", property), restValue.x)),
            defaults.getNumber("d|Y", restValue.y), defaults.getNumber("d|Z", restValue.z));
        FbxLayerSamples& samples = layers.emplace_back(std::vector(ticks.size(), defaultValue));
        for (int doneAxes = 0; const FbxConnection& curve : node->sources) {
            const int axis = curve.property == "d|Y" ? 1 : curve.property == "d|Z" ? 2 : 0;
            if ((std::exchange(doneAxes, doneAxes | 1 << axis) >> axis & 1) != 0) continue;
            checkDecodingLimit(graph_, *curve.object);
            for (const auto [vector, value] : std::views::zip(
                     samples.values, sampleFbxCurve(*curve.object->record, ticks, ticksPerSecond_))) {
                if (std::isfinite(value)) vector[axis] = value;
            }
        }
        if (isBaseLayer) continue;
        samples.weights.assign(ticks.size(), layer->properties.getNumber("Weight", 100));
        for (const FbxConnection& weightNode : layer->sources) {
            if (weightNode.property != "Weight") continue;
            for (const FbxObject* curve : weightNode.object->findSources("AnimationCurve")) {
                checkDecodingLimit(graph_, *curve);
                std::ranges::copy(sampleFbxCurve(*curve->record, ticks, ticksPerSecond_),
                                  samples.weights.begin());
            }
        }
        for (double& weight : samples.weights) weight = weight > 0 ? std::min(weight / 100, 1.0) : 0;
        samples.isAdditive = layer->properties.getNumber("BlendMode", 0) == 0;
        samples.isMultiplicative =
            (property == "Lcl Rotation" && layer->properties.getNumber("RotationAccumulationMode", 0) == 0) ||
            (property == "Lcl Scaling" && layer->properties.getNumber("ScaleAccumulationMode", 0) == 0);
    }
    return layers;
}

dvec3 blendFbxLayers(std::span<const FbxLayerSamples> layers, std::size_t frame, dvec3 restValue) {
    const auto computeSignedPower = [](const dvec3& base, double exponent) {
        return glm::sign(base) * glm::pow(glm::abs(base), dvec3(exponent));
    };
    for (const FbxLayerSamples& layer : layers) {
        const dvec3& value = layer.values[frame];
        const double weight = layer.weights.empty() ? 1 : layer.weights[frame];
        const double restWeight = layer.isAdditive ? 1 : 1 - weight;
        restValue = layer.isMultiplicative && restWeight > 0
                        ? computeSignedPower(restValue, restWeight) * computeSignedPower(value, weight)
                        : restValue * restWeight + value * weight;
    }
    return restValue;
}

}  // namespace normalscope
