#pragma once

#include "core/formats/fbx/fbx_editor.h"
#include "core/formats/fbx/fbx_layers.h"
#include "core/scene/mesh.h"

#include <set>

namespace normalscope {

/// Relates the corners of an edited mesh, of the source file ("stored") and of the patched file ("output").
class FbxCornerMap {
public:
    FbxCornerMap(const FbxRecord& geometry, const Mesh& edited);

    /// Returns the output's edge list. An edge is named by its first corner, which reversal makes its last.
    [[nodiscard]] Array<Index> computeOutputEdges() const;
    /// Writes the polygons, the edge list and each per-corner layer in output order, except
    /// `rewrittenLayers`.
    void writeReversedFaces(FbxEditor& editor, const std::set<const FbxRecord*>& rewrittenLayers) const;

    FbxPolygons polygons;
    bool hasReversedFaces;
    Array<Index> meshCorners;    ///< By output corner; invalid in a point or a line
    Array<Index> storedCorners;  ///< By output corner, and its own inverse

private:
    void reorderArray(FbxEditor& editor, const FbxRecord& record, FbxMapping mapping) const;

    const FbxRecord& geometry_;
    const Mesh& edited_;
};

}  // namespace normalscope
