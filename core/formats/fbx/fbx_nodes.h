#pragma once

#include "core/formats/fbx/fbx_deformers.h"
#include "core/formats/fbx/fbx_transforms.h"
#include "core/scene/scene.h"

#include <unordered_map>

namespace normalscope {

/// Builds the nodes, skins and clips of a scene.
class FbxNodeBuilder {
public:
    /// Adds a node for each model, under `rootNode` if that is valid.
    FbxNodeBuilder(const FbxGraph& graph, Scene& scene, Index rootNode, Task& task);

    /// Attaches mesh `meshIndex` to the node of `model`.
    void addMeshInstance(const FbxObject& model, Index meshIndex, const FbxDeformers& deformers);
    /// Adds a clip for each stack that moves anything.
    void addClips();

private:
    /// What the children of a model inherit if they do not simply multiply its matrix.
    struct ModelState {
        Index node = 0;
        FbxTrack<dvec3> scale{dvec3(1)};
        const ModelState* scaleSource = nullptr;  ///< The ancestor whose `scale` is part of this one
    };

    void addModel(const FbxObject& model, const ModelState* parent, FbxTrack<FbxTransform> track);
    Index addNode(std::string name, Index parent, const FbxTrack<FbxTransform>& track);
    void addMorphWeights(Index node, const FbxDeformers& deformers);
    void addChannel(Index stack, Index node, AnimationChannel::Property property, Array<float> values,
                    std::span<const float> restValue);

    const FbxGraph& graph_;
    Scene& scene_;
    Index rootNode_;
    FbxStacks stacks_;
    std::unordered_map<const FbxObject*, ModelState> models_;
    std::vector<std::vector<AnimationChannel>> stackChannels_;
};

}  // namespace normalscope
