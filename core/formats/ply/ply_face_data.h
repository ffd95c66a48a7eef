#pragma once

#include "core/formats/ply/ply_record_copier.h"

namespace normalscope {

/// Makes the normal and the per-corner lists of a face record follow an edit.
class FaceDataRewriter {
public:
    /// If `storesEditedNormals` is true, each face gets its normal in `editedMesh`.
    FaceDataRewriter(const PlyElement& element, const Mesh& editedMesh, bool storesEditedNormals)
        : element_(element),
          mesh_(editedMesh),
          storesEditedNormals_(storesEditedNormals),
          normalProperties_(findNormalProperties(element)) {}

    /// `cursor` is at the start of the record of `face`.
    void beginFace(PlyCursor cursor, Index face);
    /// Copies property `p`, which is not the list of vertices.
    void copyProperty(RecordCopier& copier, Index p) const;

private:
    void reverseCornerList(RecordCopier& copier, const PlyProperty& property) const;

    const PlyElement& element_;
    const Mesh& mesh_;
    bool storesEditedNormals_;
    std::array<Index, 3> normalProperties_;

    Index face_ = 0;
    bool isReversed_ = false;
    vec3 storedNormal_{0};
    vec3 outputNormal_{0};
};

}  // namespace normalscope
