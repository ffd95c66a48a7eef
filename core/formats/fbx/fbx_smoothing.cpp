#include "core/formats/fbx/fbx_smoothing.h"

#include "core/base/parallel.h"
#include "core/formats/fbx/fbx_editor.h"
#include "core/formats/fbx/fbx_winding.h"
#include "core/normals/compute.h"
#include "core/normals/hard_edges.h"

namespace normalscope {

Buffer<Index> readFbxSmoothing(const FbxRecord& geometry, const FbxPolygons& polygons) {
    const FbxRecord& layer = geometry[kFbxSmoothing.layerName];
    const FbxMapping mapping = readFbxMapping(layer);
    if (mapping == FbxMapping::None) return {};
    if (mapping != FbxMapping::Edge) {
        const Array<Index> groups = readFbxFaceValues(layer, kFbxSmoothing, polygons);
        return groups.empty() ? Buffer<Index>()
                              : gatherValues(groups, getFbxCornerElements(polygons, FbxMapping::Face));
    }
    // The edge list names one corner of each edge.
    const auto edgeCorners = readFbxArray<std::int32_t>(geometry["Edges"]);
    const auto smoothFlags = readFbxArray<std::int32_t>(layer[kFbxSmoothing.valuesName]);
    if (edgeCorners.empty() || smoothFlags.empty()) return {};
    Array<Index> masks = makeFilledArray<Index>(polygons.cornerVertices.size(), 1);
    for (const auto [corner, isSmooth] : std::views::zip(edgeCorners, smoothFlags)) {
        if (corner >= std::ssize(masks))
            geometry["Edges"].throwError("corner index {} is out of range (corner count {})", corner,
                                         masks.size());
        if (isSmooth == 0 && corner >= 0) masks[corner] = 0;
    }
    return masks;
}

bool patchFbxSmoothing(FbxEditor& editor, const FbxRecord& geometry,
                       const IndexedAttribute<vec3>& originalNormals, const Mesh& edited,
                       const FbxCornerMap& corners, Task& task) {
    if (edited.smoothingMasks.empty() || edited.normals.empty()) return false;
    const Surface surface(edited, task);
    const EdgeAdjacency edges(surface);
    const bool isRecomputed = edited.normalSource == NormalSource::Computed || originalNormals.empty();
    const EdgeMask wasHard =
        findSplitEdges(surface, edges,
                       isRecomputed ? computeNormals(surface, {.hardEdgeRule = HardEdgeRule::Groups}, task)
                                    : originalNormals);
    const EdgeMask isSplit = findSplitEdges(surface, edges, edited.normals);
    if (wasHard == isSplit) return false;
    // After a local edit, the other edges keep their state even where authored normals contradict it.
    const EdgeMask isHard = generateArray(edited.getCornerCount(), [&](Index c) -> std::uint8_t {
        if (edges.isPaired(c) && (isRecomputed || wasHard[c] != isSplit[c])) return isSplit[c];
        return edges.isPaired(c) && !edited.isSmoothByGroups(c, edges.oppositeCorners[c]);
    });

    const FbxRecord& layer = geometry[kFbxSmoothing.layerName];
    const FbxRecord& valuesRecord = layer[kFbxSmoothing.valuesName];
    Array<double> values = copyToArray(readFbxArray<double>(valuesRecord));
    if (readFbxMapping(layer) == FbxMapping::Edge) {
        const Array<Index> edgeCorners = corners.computeOutputEdges();
        values.resize(std::max(values.size(), edgeCorners.size()), 1);
        for (const auto [value, edgeCorner] : std::views::zip(values, edgeCorners)) {
            const Index corner =
                edgeCorner < corners.meshCorners.size() ? corners.meshCorners[edgeCorner] : kInvalidIndex;
            if (corner != kInvalidIndex && edges.isPaired(corner)) value = isHard[corner] != 0 ? 0 : 1;
        }
    } else {
        const Array<Index> groups = assignSmoothingGroups(
            surface, edges, isHard, generateArray(edited.getFaceCount(), [&](Index face) {
                return edited.smoothingMasks[edited.getFirstCorner(face)];
            }));
        values.resize(corners.polygons.getFaceCount(), 0);
        for (Index face = 0; face < groups.size(); ++face)
            values[edited.getSourceFaceIndex(face)] = static_cast<std::int32_t>(groups[face]);
        editor.setChildValues(layer, "MappingInformationType", {"ByPolygon"});
    }
    editor.setChildArray(layer, kFbxSmoothing.valuesName, values);
    return true;
}

}  // namespace normalscope
