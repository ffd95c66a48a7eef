#pragma once

#include "core/formats/common/source_model.h"
#include "core/formats/obj/mtl_reader.h"
#include "core/formats/obj/obj_parser.h"

namespace normalscope {

/// Maps a scene to byte ranges of its source OBJ file.
struct ObjLayout final : Model::Patcher {
    /// A byte range of the file that starts at a line boundary and contains faces of at most one mesh.
    struct Segment {
        std::size_t offset;
        std::size_t precedingNormalCount;
        Index meshIndex;  ///< `kInvalidIndex` if the segment has no faces
        Index firstFace;  ///< Face index in `mesh`
    };
    /// A path in an `mtllib` statement.
    struct LibraryReference {
        std::string_view path;
        Index libraryIndex;
    };

    Bytes text;
    std::vector<Segment> segments;
    std::size_t normalCount = 0;
    bool hasFreeFormGeometry = false;
    /// Per mesh, the `vn` statement index of each normal; empty if the mapping is the identity.
    std::vector<Buffer<Index>> fileNormalIndices;
    std::vector<MtlLibrary> libraries;
    std::vector<LibraryReference> libraryReferences;

    [[nodiscard]] FeatureDigests digestExtraFeatures(const Model& model) const override;
    void patch(const Model& model, const Scene& editedScene, ExportPlan& plan, Task& task) const override;
};

}  // namespace normalscope
