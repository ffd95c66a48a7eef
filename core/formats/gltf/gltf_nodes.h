#pragma once

#include "core/formats/gltf/gltf_accessors.h"

namespace normalscope {

constexpr auto getEnumNames(AnimationChannel::Property /*tag*/) {
    return makeNameList("translation", "rotation", "scale", "weights");
}

constexpr auto getEnumNames(AnimationChannel::Interpolation /*tag*/) {
    return makeNameList("STEP", "LINEAR", "CUBICSPLINE");
}

/// Reads nodes, skins and animations into `scene`, whose meshes must already be loaded. Only nodes of the
/// default glTF scene instance their meshes.
void readGltfNodes(const Json& root, AccessorReader& accessors, Scene& scene);

}  // namespace normalscope
