#pragma once

#include "core/scene/scene.h"

namespace normalscope {

/// A scene stored as its differences from a base scene with the same meshes, so that a local edit takes
/// memory in proportion to what it changes.
class SceneDelta {
public:
    /// Arrays that `target` shares with `original`, which the caller retains anyway, stay shared.
    SceneDelta(const Scene& base, Scene target, const Scene& original);

    /// `base` must have the same contents as in the constructor.
    [[nodiscard]] Scene restoreScene(const Scene& base) const;
    [[nodiscard]] std::size_t getByteCount() const { return byteCount_; }

private:
    /// The chunks of an array that differ from the base's array.
    struct ArrayDelta {
        Index meshIndex;
        Index arrayIndex;  ///< The position in the mesh's editable arrays
        std::size_t byteCount;
        Array<Index> chunkIndices;
        Array<char> chunks;
    };

    Scene scene_;  ///< Without the arrays in `arrays_` and the meshes in `baseMeshIndices_`
    std::vector<Index> baseMeshIndices_;  ///< The meshes that are those of the base
    std::vector<ArrayDelta> arrays_;
    std::size_t byteCount_ = 0;
};

}  // namespace normalscope
