#pragma once

#include "core/formats/common/source_model.h"

namespace normalscope {

/// Byte ranges of a mesh's elements in its source OFF file.
struct OffLayout final : Model::Patcher {
    Bytes text;
    std::string_view keyword;  ///< For example "STCOFF"; an empty view at the file's start if absent
    std::string_view vertexCountToken;
    std::size_t dimensionCount = 3;
    bool hasNormals = false;
    std::vector<std::string_view> vertexLines;
    std::vector<std::string_view> faceLines;  ///< Vertex index list of each face, without the count

    void patch(const Model& model, const Scene& edited, ExportPlan& plan, Task& task) const override;
};

}  // namespace normalscope
