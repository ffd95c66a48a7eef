#pragma once

#include "core/formats/fbx/fbx_objects.h"
#include "core/scene/mesh.h"

namespace normalscope {

/// One slider, which blends through one shape or through several in sequence.
struct FbxBlendChannel {
    const FbxObject* owner;  ///< The object that holds the slider's value, from 0 to 100
    std::string_view property;
    double restPercentage;
    std::vector<double> fullPercentages;  ///< The value at which each shape is reached

    /// Appends the weight of each shape at the slider value `percentage`.
    void appendWeights(double percentage, std::vector<float>& weights) const;
};

struct FbxShape {
    const FbxRecord* record;
    Buffer<double> vertexPercentages{};  ///< Blender's vertex group, which scales each offset
};

struct FbxJoint {
    const FbxObject* model;  ///< Null for the mesh's own node, which carries the vertices without weights
    dmat4 nodeToJoint;
};

/// The deformers of a geometry. Shapes parallel the mesh's morph targets, in the order of the channels.
struct FbxDeformers {
    std::vector<FbxBlendChannel> channels;
    std::vector<FbxShape> shapes;
    std::vector<FbxJoint> joints;
};

/// Adds the morph targets and the joint influences of `geometry` to `mesh`.
[[nodiscard]] FbxDeformers readFbxDeformers(const FbxGraph& graph, const FbxObject& geometry, Mesh& mesh);

}  // namespace normalscope
