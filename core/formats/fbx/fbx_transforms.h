#pragma once

#include "core/formats/fbx/fbx_stacks.h"

#include <glm/gtc/quaternion.hpp>

namespace normalscope {

struct FbxTransform {
    dvec3 translation{0};
    glm::dquat rotation{1, 0, 0, 0};
    dvec3 scale{1};

    bool operator==(const FbxTransform&) const = default;
};

/// A value at rest, and at each frame of the stacks that animate it.
template <class T>
struct FbxTrack {
    T rest;
    std::map<Index, std::vector<T>> frames{};  ///< By stack

    [[nodiscard]] const T& getValue(Index stack, std::size_t frame) const {
        const auto entry = frames.find(stack);
        return entry == frames.end() ? rest : entry->second[frame];
    }
};

/// Returns the local transform of `model`, with its pivots, offsets, and pre- and post-rotation applied.
[[nodiscard]] FbxTrack<FbxTransform> readFbxTrack(const FbxObject& model, const FbxStacks& stacks);

/// Returns the transform that applies to the geometry of `model` and not to its children.
[[nodiscard]] FbxTransform readFbxGeometricTransform(const FbxObject& model);

}  // namespace normalscope
