#pragma once

#include "core/formats/gltf/gltf_builder.h"

namespace normalscope {

/// Keeps extensions that refer to vertices or triangles valid when indices change, or else removes them.
class IndexExtensionPatcher {
public:
    IndexExtensionPatcher(GltfBuilder& builder, AccessorReader& sourceAccessors)
        : builder_(builder), sourceAccessors_(sourceAccessors) {}

    /// `indices` is the new triangle list of `primitive`, and `sourceVertices` has the source index of each
    /// new vertex.
    void patchPrimitive(Json& primitive, const Buffer<Index>& indices, std::span<const Index> sourceVertices);
    /// Removes the extensions of a mesh or primitive that hold indices and cannot be updated.
    void removeInvalidated(Json& owner);
    /// Undeclares the removed extensions and lists them as lost.
    void finish(ExportReport& report);

private:
    GltfBuilder& builder_;
    AccessorReader& sourceAccessors_;
    std::set<std::string> removedNames_;
};

}  // namespace normalscope
