#pragma once

#include "core/formats/fbx/fbx_objects.h"

#include <map>

namespace normalscope {

/// The values that one animation layer gives a property, at each frame of its stack.
struct FbxLayerSamples {
    std::vector<dvec3> values;
    std::vector<double> weights{};  ///< Empty in the base layer, which replaces the rest value
    bool isAdditive = false;
    bool isMultiplicative =
        false;  ///< Whether it multiplies rotations or scales, instead of adding their components
};

/// The animation stacks of a file, each sampled at the file's frame rate.
class FbxStacks {
public:
    struct Stack {
        std::string name;
        std::vector<double> ticks;  ///< The time of each frame
        Buffer<float> seconds;      ///< The same, shifted so that none is negative
    };

    explicit FbxStacks(const FbxGraph& graph);

    /// Returns the indices of the stacks that animate `object`, in ascending order.
    [[nodiscard]] std::vector<Index> findStacks(const FbxObject& object) const;
    /// Returns the layers of `stack` that animate `property`, from the bottom up.
    [[nodiscard]] std::vector<FbxLayerSamples> sampleLayers(Index stack, const FbxObject& object,
                                                            std::string_view property,
                                                            const dvec3& restValue) const;

    std::vector<Stack> stacks;

private:
    struct CurveNode {
        const FbxObject* node;
        const FbxObject* layer;
        std::string_view property;
        bool isBaseLayer;
    };

    const FbxGraph& graph_;
    double ticksPerSecond_;
    std::map<const FbxObject*, std::map<Index, std::vector<CurveNode>>> curveNodes_;  ///< By target and stack
};

/// Returns the value at `frame` of the `layers` blended over `restValue`.
[[nodiscard]] dvec3 blendFbxLayers(std::span<const FbxLayerSamples> layers, std::size_t frame,
                                   dvec3 restValue);

}  // namespace normalscope
