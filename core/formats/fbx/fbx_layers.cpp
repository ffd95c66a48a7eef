#include "core/formats/fbx/fbx_layers.h"

#include "core/base/limits.h"
#include "core/base/parallel.h"

namespace normalscope {

FbxPolygons FbxPolygons::read(const FbxRecord& geometry) {
    // The last index of each polygon is complemented.
    const auto indices = readFbxArray<std::int32_t>(geometry["PolygonVertexIndex"]);
    limits::checkLimit(indices.size(), limits::kMaxElementCount, "corner");
    return {
        generateArray(indices.size(),
                      [&](Index c) { return static_cast<Index>(indices[c] < 0 ? ~indices[c] : indices[c]); }),
        findIndicesIf(indices.size() + 1,
                      [&](Index c) { return c == 0 || c == indices.size() || indices[c - 1] < 0; })};
}

std::vector<const FbxRecord*> findFbxLayers(const FbxRecord& geometry, const FbxLayerKind& kind) {
    std::vector<const FbxRecord*> layers;
    for (const FbxRecord& child : geometry) {
        if (child.name == kind.layerName) layers.push_back(&child);
    }
    std::ranges::stable_sort(layers, {}, [](const FbxRecord* layer) { return layer->getValue().integer; });
    return layers;
}

FbxMapping readFbxMapping(const FbxRecord& layer) {
    const std::string_view name = layer["MappingInformationType"].label;
    if (name == "ByPolygonVertex") return FbxMapping::Corner;
    if (name == "ByVertice" || name == "ByVertex" || name == "ByControlPoint") return FbxMapping::Vertex;
    if (name == "ByPolygon") return FbxMapping::Face;
    if (name == "ByEdge") return FbxMapping::Edge;
    return name == "AllSame" ? FbxMapping::Constant : FbxMapping::None;
}

Buffer<Index> getFbxCornerElements(const FbxPolygons& polygons, FbxMapping mapping) {
    if (mapping == FbxMapping::Vertex) return polygons.cornerVertices;
    if (mapping == FbxMapping::Corner) return makeIota(polygons.cornerVertices.size());
    Array<Index> elements(polygons.cornerVertices.size());
    forEachIndex(polygons.getFaceCount(), [&](Index face) {
        std::fill(elements.data() + polygons.faceOffsets[face],
                  elements.data() + polygons.faceOffsets[face + 1], mapping == FbxMapping::Face ? face : 0);
    });
    return elements;
}

FbxLayerIndexing::FbxLayerIndexing(const FbxRecord& layer, const FbxLayerKind& kind)
    : record(&layer), mapping(readFbxMapping(layer)) {
    if (layer["ReferenceInformationType"].label != "Direct")
        indices = readFbxArray<std::int32_t>(layer[kind.indicesName]);
}

Buffer<Index> FbxLayerIndexing::mapCorners(const FbxPolygons& polygons, std::size_t valueCount) const {
    if (valueCount == 0 || mapping == FbxMapping::None || mapping == FbxMapping::Edge) return {};
    const std::size_t cornerCount = polygons.cornerVertices.size();
    const std::size_t elementCount = indices.empty() ? valueCount : indices.size();
    const bool isPerCorner = polygons.isPerCorner(mapping, elementCount);
    const auto checkRange = [&](const Buffer<Index>& values, std::size_t count, const char* noun) {
        const Array<Index> invalidCorners = findIndicesIf(
            values.size(), [&](Index c) { return values[c] >= count && values[c] != kInvalidIndex; });
        if (!invalidCorners.empty())
            record->throwError("corner {} needs {} {}, but their count is {}", invalidCorners[0], noun,
                               static_cast<std::int32_t>(values[invalidCorners[0]]), count);
        return values;
    };
    const Buffer<Index> storedIndices(indices, 0, indices.size());
    if (isPerCorner && storedIndices.size() == cornerCount)
        return checkRange(storedIndices, valueCount, "value");
    const Buffer<Index> elements =
        checkRange(getFbxCornerElements(polygons, isPerCorner ? FbxMapping::Corner : mapping), elementCount,
                   indices.empty() ? "value" : "index");
    return indices.empty() ? elements
                           : checkRange(gatherValues(storedIndices, elements), valueCount, "value");
}

Array<Index> readFbxFaceValues(const FbxRecord& layer, const FbxLayerKind& kind,
                               const FbxPolygons& polygons) {
    const auto values = readFbxArray<std::int32_t>(layer[kind.valuesName]);
    const FbxMapping mapping = readFbxMapping(layer);
    return generateArray(values.empty() ? 0 : polygons.getFaceCount(), [&](Index face) {
        const Index corner = polygons.faceOffsets[face];
        const Index element = mapping == FbxMapping::Face     ? face
                              : mapping == FbxMapping::Corner ? corner
                              : mapping == FbxMapping::Vertex ? polygons.cornerVertices[corner]
                                                              : 0;
        return static_cast<Index>(values[std::min<std::size_t>(element, values.size() - 1)]);
    });
}

}  // namespace normalscope
