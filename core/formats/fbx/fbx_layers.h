#pragma once

#include "core/formats/fbx/fbx_arrays.h"

namespace normalscope {

/// The elements that a layer has a value for.
enum class FbxMapping : std::uint8_t { None, Corner, Vertex, Face, Edge, Constant };

/// The polygons of a geometry as stored, including those with fewer than three corners.
struct FbxPolygons {
    Buffer<Index> cornerVertices;
    Buffer<Index> faceOffsets;  ///< First corner of each polygon, followed by the corner count

    [[nodiscard]] static FbxPolygons read(const FbxRecord& geometry);
    [[nodiscard]] std::size_t getFaceCount() const { return faceOffsets.size() - 1; }
    /// Some exporters write "ByPolygon" over one value for each corner.
    [[nodiscard]] bool isPerCorner(FbxMapping mapping, std::size_t elementCount) const {
        return mapping == FbxMapping::Corner ||
               (mapping == FbxMapping::Face && elementCount == cornerVertices.size());
    }
};

/// The record names of a kind of layer.
struct FbxLayerKind {
    const char* layerName;
    const char* valuesName;
    const char* indicesName = "";
    const char* weightsName = "";  ///< The fourth components
    std::size_t componentCount = 1;
};

inline constexpr FbxLayerKind kFbxNormals{"LayerElementNormal", "Normals", "NormalsIndex", "NormalsW", 3};
inline constexpr FbxLayerKind kFbxTangents{"LayerElementTangent", "Tangents", "TangentsIndex", "TangentsW",
                                           3};
inline constexpr FbxLayerKind kFbxBinormals{"LayerElementBinormal", "Binormals", "BinormalsIndex",
                                            "BinormalsW", 3};
inline constexpr FbxLayerKind kFbxUvs{"LayerElementUV", "UV", "UVIndex", "", 2};
inline constexpr FbxLayerKind kFbxColors{"LayerElementColor", "Colors", "ColorIndex", "", 4};
inline constexpr FbxLayerKind kFbxMaterials{"LayerElementMaterial", "Materials"};
inline constexpr FbxLayerKind kFbxSmoothing{"LayerElementSmoothing", "Smoothing"};

/// Returns the layers of `kind` in `geometry`, ordered by their index.
[[nodiscard]] std::vector<const FbxRecord*> findFbxLayers(const FbxRecord& geometry,
                                                          const FbxLayerKind& kind);

[[nodiscard]] FbxMapping readFbxMapping(const FbxRecord& layer);

/// How the corners of a geometry address the values of a layer.
struct FbxLayerIndexing {
    const FbxRecord* record = nullptr;
    FbxMapping mapping = FbxMapping::None;
    Buffer<std::int32_t> indices;  ///< Empty if the values are addressed directly

    FbxLayerIndexing() = default;
    FbxLayerIndexing(const FbxRecord& layer, const FbxLayerKind& kind);

    /// Returns the value index of each corner, or nothing if the layer has no usable values.
    [[nodiscard]] Buffer<Index> mapCorners(const FbxPolygons& polygons, std::size_t valueCount) const;
};

/// Returns the index of the element that holds the value of each corner under `mapping`.
[[nodiscard]] Buffer<Index> getFbxCornerElements(const FbxPolygons& polygons, FbxMapping mapping);

/// Returns the value of each polygon in a layer of integers. The last value extends to the remaining
/// polygons.
[[nodiscard]] Array<Index> readFbxFaceValues(const FbxRecord& layer, const FbxLayerKind& kind,
                                             const FbxPolygons& polygons);

}  // namespace normalscope
