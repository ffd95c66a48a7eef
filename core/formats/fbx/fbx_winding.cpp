#include "core/formats/fbx/fbx_winding.h"

#include "core/base/parallel.h"

namespace normalscope {
namespace {

bool isArrayRecord(const FbxRecord& record) {
    const FbxValue first = record.getValue();
    return record.name != "Version" && (first.type == FbxValue::Type::Array ||
                                        first.type == FbxValue::Type::Number || first.text.starts_with('*'));
}

}  // namespace

FbxCornerMap::FbxCornerMap(const FbxRecord& geometry, const Mesh& edited)
    : polygons(FbxPolygons::read(geometry)),
      hasReversedFaces(std::ranges::contains(edited.reversedFaces, 1)),
      meshCorners(makeFilledArray(polygons.cornerVertices.size(), kInvalidIndex)),
      storedCorners(makeIota(meshCorners.size())),
      geometry_(geometry),
      edited_(edited) {
    forEachIndex(edited.getFaceCount(), [&](Index face) {
        const Index first = polygons.faceOffsets[edited.getSourceFaceIndex(face)];
        std::ranges::iota(std::span(meshCorners).subspan(first, edited.getFaceSize(face)),
                          edited.getFirstCorner(face));
        if (edited.isFaceReversed(face))
            std::ranges::reverse(std::span(storedCorners).subspan(first, edited.getFaceSize(face)));
    });
}

Array<Index> FbxCornerMap::computeOutputEdges() const {
    const auto stored = readFbxArray<std::int32_t>(geometry_["Edges"]);
    return generateArray(stored.size(), [&](Index i) {
        const auto corner = static_cast<Index>(stored[i]);
        if (!hasReversedFaces || corner >= meshCorners.size() || meshCorners[corner] == kInvalidIndex)
            return corner;
        const Index face = edited_.findCornerFace(meshCorners[corner]);
        const bool isLast = meshCorners[corner] + 1 == edited_.getFirstCorner(face + 1);
        return edited_.isFaceReversed(face) && !isLast ? storedCorners[corner + 1] : corner;
    });
}

void FbxCornerMap::writeReversedFaces(FbxEditor& editor,
                                      const std::set<const FbxRecord*>& rewrittenLayers) const {
    if (!hasReversedFaces) return;
    Array<double> indices(std::from_range, gatherValues(polygons.cornerVertices, storedCorners));
    for (const Index end : polygons.faceOffsets | std::views::drop(1))
        indices[end - 1] = -1 - indices[end - 1];
    editor.setChildArray(geometry_, "PolygonVertexIndex", indices);
    if (const Array<Index> edges = computeOutputEdges(); !edges.empty())
        editor.setChildArray(geometry_, "Edges", generateArray(edges.size(), [&](Index i) -> double {
                                 return static_cast<std::int32_t>(edges[i]);
                             }));

    for (const FbxRecord& layer : geometry_) {
        const FbxMapping mapping = readFbxMapping(layer);
        if ((mapping != FbxMapping::Corner && mapping != FbxMapping::Face) ||
            rewrittenLayers.contains(&layer))
            continue;
        // In an indexed layer, only the indices are per corner.
        bool isIndexed = false;
        for (const FbxRecord& child : layer)
            isIndexed |= layer["ReferenceInformationType"].label != "Direct" &&
                         child.name.ends_with("Index") && isArrayRecord(child) &&
                         !readFbxArray<double>(child).empty();
        for (const FbxRecord& child : layer) {
            if (child.name.ends_with("Index") == isIndexed)
                reorderArray(editor, child["UserData"] ? child["UserData"] : child, mapping);
        }
    }
}

void FbxCornerMap::reorderArray(FbxEditor& editor, const FbxRecord& record, FbxMapping mapping) const {
    if (!isArrayRecord(record)) return;
    const auto values = readFbxArray<double>(record);
    std::size_t stride = record.name == "UserData" ? std::max(values.size() / storedCorners.size(), 1UZ) : 1;
    for (const FbxLayerKind& kind : {kFbxNormals, kFbxTangents, kFbxBinormals, kFbxUvs, kFbxColors}) {
        if (record.name == kind.valuesName) stride = kind.componentCount;
    }
    const std::size_t elementCount = values.size() / stride;
    if (elementCount < storedCorners.size() || !polygons.isPerCorner(mapping, elementCount)) return;
    const Array<double> reordered = generateArray(values.size(), [&](Index i) {
        return values[i / stride < storedCorners.size() ? storedCorners[i / stride] * stride + i % stride
                                                        : i];
    });
    if (!std::ranges::equal(values, reordered))
        editor.setValues(record, editor.encodeArray(reordered, record.depth, record));
}

}  // namespace normalscope
