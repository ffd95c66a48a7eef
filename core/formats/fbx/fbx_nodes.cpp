#include "core/formats/fbx/fbx_nodes.h"

#include "core/base/limits.h"
#include "core/base/parallel.h"
#include "core/base/task.h"

#include <glm/gtc/type_ptr.hpp>

#include <set>

namespace normalscope {
namespace {

enum class InheritType : std::uint8_t { ComponentwiseScale, Matrix, NoParentScale };

/// Applies `combine` to the values of `tracks`, at rest and at each frame of the stacks that animate any.
template <class Combiner, class... Tracks>
auto combineTracks(Combiner combine, const Tracks&... tracks) {
    FbxTrack<decltype(combine(tracks.rest...))> result{combine(tracks.rest...)};
    const auto addStacks = [&](const auto& track) {
        for (const auto& [stack, frames] : track.frames) result.frames[stack].resize(frames.size());
    };
    (addStacks(tracks), ...);
    for (auto& [stack, frames] : result.frames) {
        for (std::size_t frame = 0; frame < frames.size(); ++frame)
            frames[frame] = combine(tracks.getValue(stack, frame)...);
    }
    return result;
}

FbxTrack<dvec3> extractScale(const FbxTrack<FbxTransform>& track) {
    FbxTrack<dvec3> scale{track.rest.scale};
    for (const auto& [stack, frames] : track.frames) {
        if (std::ranges::any_of(frames, [&](const FbxTransform& frame) { return frame.scale != scale.rest; }))
            scale.frames[stack].assign_range(frames | std::views::transform(&FbxTransform::scale));
    }
    return scale;
}

bool isAlwaysUniform(const FbxTrack<dvec3>& scale) {
    const auto isUniform = [](const dvec3& s) {
        return glm::distance(s, dvec3(s.x)) <= 1e-5 * std::abs(s.x);
    };
    return isUniform(scale.rest) &&
           std::ranges::all_of(scale.frames | std::views::values | std::views::join, isUniform);
}

dvec3 invertScale(const dvec3& scale) {
    return 1.0 / glm::mix(scale, dvec3(1), glm::equal(scale, dvec3(0)));
}

const FbxObject* findParentModel(const FbxObject& model) {
    const auto link = std::ranges::find_if(model.targets, [](const FbxConnection& target) {
        return target.object->kind == "Model" && target.property.empty();
    });
    return link == model.targets.end() ? nullptr : link->object;
}

/// Returns the models with their parents, in depth-first order.
std::vector<std::pair<const FbxObject*, const FbxObject*>> sortModels(const FbxGraph& graph) {
    std::unordered_map<const FbxObject*, std::vector<const FbxObject*>> children;
    for (const FbxObject& model : graph.findObjects("Model"))
        children[findParentModel(model)].push_back(&model);
    std::vector<std::pair<const FbxObject*, const FbxObject*>> sorted, pending{{nullptr, nullptr}};
    while (!pending.empty()) {
        const auto [model, parent] = pending.back();
        pending.pop_back();
        if (model != nullptr) sorted.emplace_back(model, parent);
        if (const auto entry = children.extract(model)) {
            for (const FbxObject* child : entry.mapped() | std::views::reverse)
                pending.emplace_back(child, model);
        }
    }
    for (const FbxObject& model : graph.findObjects("Model")) {
        if (children.contains(&model))
            model.record->throwError("the ancestors of model {} form a cycle", quoteText(model.name));
    }
    limits::checkLimit(sorted.size(), limits::kMaxNodeCount, "node");
    return sorted;
}

}  // namespace

FbxNodeBuilder::FbxNodeBuilder(const FbxGraph& graph, Scene& scene, Index rootNode, Task& task)
    : graph_(graph),
      scene_(scene),
      rootNode_(rootNode),
      stacks_(graph),
      stackChannels_(stacks_.stacks.size()) {
    const auto models = sortModels(graph);
    std::vector<FbxTrack<FbxTransform>> tracks(models.size());
    forEachJob(models.size(), [&](std::size_t i) {
        task.throwIfCancelled();
        tracks[i] = readFbxTrack(*models[i].first, stacks_);
    });
    for (std::size_t i = 0; i < models.size(); ++i) {
        const auto [model, parent] = models[i];
        addModel(*model, parent == nullptr ? nullptr : &models_.at(parent), std::move(tracks[i]));
    }
}

void FbxNodeBuilder::addModel(const FbxObject& model, const ModelState* parent,
                              FbxTrack<FbxTransform> track) {
    ModelState& state = models_[&model];
    Index parentNode = parent == nullptr ? rootNode_ : parent->node;
    const auto inheritType =
        static_cast<InheritType>(std::clamp(model.properties.getNumber("InheritType", 1), 0.0, 2.0));
    if (parent == nullptr || inheritType == InheritType::Matrix) {
        state.scale = extractScale(track);
        state.node = addNode(model.name, parentNode, track);
        return;
    }

    // These types apply the transform below the parent's translation and rotation, without its scale.
    state.scaleSource = inheritType == InheritType::ComponentwiseScale ? parent : parent->scaleSource;
    const FbxTrack<dvec3> unitScale{dvec3(1)};
    track = combineTracks(
        [](const FbxTransform& local, const dvec3& parentScale, const dvec3& inheritedScale) {
            return FbxTransform{local.translation * parentScale, local.rotation,
                                local.scale * inheritedScale};
        },
        track, parent->scale, state.scaleSource == nullptr ? unitScale : state.scaleSource->scale);
    for (const auto& frames : track.frames | std::views::values)
        graph_.checkExpansionLimit(*model.record, frames.size() * sizeof(FbxTransform));
    state.scale = extractScale(track);
    // Cancelling a non-uniform scale takes a node of its own.
    if (isAlwaysUniform(parent->scale)) {
        track = combineTracks(
            [](const FbxTransform& local, const dvec3& parentScale) {
                return FbxTransform{local.translation * invertScale(parentScale), local.rotation,
                                    local.scale * invertScale(parentScale)};
            },
            track, parent->scale);
    } else {
        parentNode = addNode(
            model.name + " scale", parentNode,
            combineTracks([](const dvec3& scale) { return FbxTransform{.scale = invertScale(scale)}; },
                          parent->scale));
    }
    state.node = addNode(model.name, parentNode, track);
}

Index FbxNodeBuilder::addNode(std::string name, Index parent, const FbxTrack<FbxTransform>& track) {
    const auto node = static_cast<Index>(scene_.nodes.size());
    scene_.nodes.append({.name = std::move(name),
                         .parent = parent,
                         .translation = track.rest.translation,
                         .rotation = track.rest.rotation,
                         .scale = track.rest.scale});
    for (const auto& [stack, frames] : track.frames) {
        const auto addProperty = [&](AnimationChannel::Property property, auto getValue) {
            const auto restValue = getValue(track.rest);
            constexpr std::size_t kSize = decltype(restValue)::length();
            Array<float> values(kSize * frames.size());
            for (std::size_t frame = 0; frame < frames.size(); ++frame) {
                const auto value = getValue(frames[frame]);
                std::copy_n(glm::value_ptr(value), kSize, &values[kSize * frame]);
            }
            addChannel(stack, node, property, std::move(values), {glm::value_ptr(restValue), kSize});
        };
        using enum AnimationChannel::Property;
        addProperty(Translation, [](const FbxTransform& t) { return vec3(t.translation); });
        addProperty(Rotation, [](const FbxTransform& t) {
            return vec4(t.rotation.x, t.rotation.y, t.rotation.z, t.rotation.w);
        });
        addProperty(Scale, [](const FbxTransform& t) { return vec3(t.scale); });
    }
    return node;
}

void FbxNodeBuilder::addChannel(Index stack, Index node, AnimationChannel::Property property,
                                Array<float> values, std::span<const float> restValue) {
    const auto areAllFramesEqual = [&](std::span<const float> expected) {
        return std::ranges::all_of(values | std::views::chunk(expected.size()),
                                   [&](const auto& value) { return std::ranges::equal(value, expected); });
    };
    if (areAllFramesEqual(restValue)) return;
    Buffer<float> times = stacks_.stacks[stack].seconds;
    if (times.size() > 2 && areAllFramesEqual({values.data(), restValue.size()})) {
        times = {times[0], times[times.size() - 1]};
        values.resize(2 * restValue.size());
        values.shrink_to_fit();
    }
    stackChannels_[stack].push_back(
        {.node = node, .property = property, .times = times, .values = std::move(values)});
}

void FbxNodeBuilder::addMorphWeights(Index node, const FbxDeformers& deformers) {
    if (deformers.shapes.empty()) return;
    std::set<Index> stacks;
    std::vector<dvec3> restValues;
    for (const FbxBlendChannel& channel : deformers.channels) {
        channel.appendWeights(restValues.emplace_back(channel.restPercentage).x,
                              scene_.nodes.edit(node).morphWeights);
        stacks.insert_range(stacks_.findStacks(*channel.owner));
    }
    for (const Index stack : stacks) {
        const std::size_t frameCount = stacks_.stacks[stack].ticks.size();
        graph_.checkExpansionLimit(*deformers.shapes[0].record,
                                   frameCount * deformers.shapes.size() * sizeof(float));
        std::vector<std::vector<FbxLayerSamples>> layers;
        for (const auto [channel, restValue] : std::views::zip(deformers.channels, restValues))
            layers.push_back(stacks_.sampleLayers(stack, *channel.owner, channel.property, restValue));
        std::vector<float> weights;
        for (std::size_t frame = 0; frame < frameCount; ++frame) {
            for (std::size_t i = 0; i < layers.size(); ++i)
                deformers.channels[i].appendWeights(blendFbxLayers(layers[i], frame, restValues[i]).x,
                                                    weights);
        }
        addChannel(stack, node, AnimationChannel::Property::MorphWeights, {std::from_range, weights},
                   scene_.nodes[node].morphWeights);
    }
}

void FbxNodeBuilder::addMeshInstance(const FbxObject& model, Index meshIndex, const FbxDeformers& deformers) {
    const Index modelNode = models_.at(&model).node;
    const FbxTransform geometricTransform = readFbxGeometricTransform(model);
    const bool isDirect =
        geometricTransform == FbxTransform{} && scene_.nodes[modelNode].mesh == kInvalidIndex;
    const Index node =
        isDirect ? modelNode : addNode(model.name + " geometry", modelNode, {geometricTransform});
    scene_.nodes.edit(node).mesh = meshIndex;
    graph_.checkExpansionLimit(
        *model.record, deformers.shapes.size() * sizeof(float) + deformers.joints.size() * sizeof(dmat4));
    addMorphWeights(node, deformers);
    if (deformers.joints.empty()) return;

    scene_.nodes.edit(node).skin = static_cast<Index>(scene_.skins.size());
    Skin& skin = scene_.skins.emplace_back();
    const dmat4 geometryToNode = isDirect ? dmat4(1) : scene_.nodes[node].computeLocalMatrix();
    std::set<Index> usedNodes;
    for (const FbxJoint& joint : deformers.joints) {
        const FbxObject& bone = joint.model == nullptr ? model : *joint.model;
        const Index jointNode =
            models_.contains(&bone) ? models_.at(&bone).node : addNode(bone.name, rootNode_, {});
        // The joints of a skin must be distinct.
        skin.joints.push_back(usedNodes.insert(jointNode).second
                                  ? jointNode
                                  : addNode(scene_.nodes[jointNode].name + " joint", jointNode, {}));
        skin.inverseBindMatrices.push_back(joint.nodeToJoint * geometryToNode);
    }
}

void FbxNodeBuilder::addClips() {
    for (const auto [stack, channels] : std::views::zip(stacks_.stacks, stackChannels_)) {
        if (channels.empty()) continue;
        scene_.clips.push_back({stack.name, std::move(channels), stack.seconds[0],
                                stack.seconds[stack.seconds.size() - 1] - stack.seconds[0],
                                stack.seconds.size()});
    }
}

}  // namespace normalscope
