#pragma once

#include "core/formats/obj/obj_parser.h"
#include "core/scene/mesh.h"

#include <optional>

namespace normalscope {

/// The elements between two consecutive `ObjMarker`s, and the parser state that applies to them.
struct ObjRun {
    std::size_t offset = 0;
    ObjCounts beginCounts;
    ObjCounts endCounts;
    Index objectIndex = 0;
    std::string_view objectName;
    std::string_view groupName;
    Index materialIndex = kInvalidIndex;
    std::optional<Index> smoothingGroup;
    Index mesh = kInvalidIndex;

    [[nodiscard]] std::size_t getFaceCount() const { return endCounts.faceCount - beginCounts.faceCount; }
    [[nodiscard]] bool empty() const {
        return getFaceCount() == 0 && endCounts.lineEndpointCount == beginCounts.lineEndpointCount &&
               endCounts.pointCount == beginCounts.pointCount;
    }
};

struct ObjMesh {
    Mesh mesh;
    Buffer<Index> fileNormalIndices;
};

/// Partitions the vertex pools of `data` into meshes, in file order, and sets `mesh` in each of `runs`.
[[nodiscard]] std::vector<ObjMesh> buildObjMeshes(ObjData data, std::vector<ObjRun>& runs);

}  // namespace normalscope
