#pragma once

#include "core/formats/common/export_plan.h"
#include "core/formats/gltf/gltf_accessors.h"
#include "core/formats/gltf/gltf_container.h"

#include <set>
#include <unordered_map>

namespace normalscope {

/// Adds data to a document and serializes it. Accessors and buffer views keep their indices, because
/// unknown extensions may reference them. A view whose reference count drops to zero is reused.
class GltfBuilder {
public:
    enum class BufferUsage : std::uint8_t { Other, Vertices, Indices, TriangleIndices };

    explicit GltfBuilder(GltfDocument document);

    [[nodiscard]] Json& getJson() { return document_.json; }
    /// Overwritten accessors have their old data in it.
    [[nodiscard]] const GltfDocument& getDocument() const { return document_; }

    /// Replaces the data of an accessor and keeps its other properties. Creates one if `accessorIndex` is
    /// `kInvalidIndex`. Returns its index.
    Index setAccessor(Index accessorIndex, const AccessorData& elements, BufferUsage usage,
                      bool writesBounds = false);
    /// Overwrites the data of an accessor in place. Returns false if `elements` does not fit, or the data is
    /// aliased or compressed.
    bool tryOverwriteAccessor(Index accessorIndex, const AccessorData& elements);
    /// Stores `indices` in the smallest component type that can address `vertexCount` vertices, at least
    /// `minComponentType`.
    Index setIndices(Index accessorIndex, const Buffer<Index>& indices, BufferUsage usage,
                     std::size_t vertexCount, ComponentType minComponentType = ComponentType::Uint16);

    /// If the document uses meshopt, a `compression` with a mode, a stride and a count compresses the view.
    Index addBufferView(const Bytes& bytes, Json viewJson = Json::object(), Json compression = {});
    /// Decrements the reference count of each buffer view referenced in `owner`.
    void releaseBufferViews(const Json& owner);
    /// Embeds `image` in a GLB, or adds it as a sidecar file of a .gltf. Returns its index, or
    /// `kInvalidIndex` if it cannot be converted to PNG or JPEG.
    Index addImage(const Image& image, ExportPlan& plan);

    /// Sets the content of `plan`, which is `sourceBytes` if the output would equal `sourceJson` and its
    /// buffers. Consumes the document.
    void finish(ExportPlan& plan, const Json& sourceJson = {}, const Bytes& sourceBytes = {});

private:
    void markBuffersChanged(const Json& view);

    GltfDocument document_;
    Index mainBuffer_ = 0;      ///< Receives new data
    Index fallbackBuffer_ = 0;  ///< Receives the uncompressed side of new compressed views
    std::vector<bool> isAccessorAliased_;
    std::unordered_map<Index, int> viewReferenceCounts_;
    std::set<Index> freeViewIndices_;
    std::map<Index, Array<char>> modifiedViewBytes_;
    std::set<Index> changedBuffers_;
};

}  // namespace normalscope
