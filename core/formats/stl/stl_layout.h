#pragma once

#include "core/formats/common/source_model.h"

namespace normalscope {

/// Byte offsets of a scene's facets in its source STL file.
struct StlLayout final : Model::Patcher {
    static constexpr std::size_t kHeaderBytes = 84;
    static constexpr std::size_t kFacetBytes = 50;

    Bytes text;                       ///< Empty for a binary file
    Array<std::size_t> facetOffsets;  ///< Offset in `text` after each "facet" keyword

    void patch(const Model& model, const Scene& edited, ExportPlan& plan, Task& task) const override;
};

}  // namespace normalscope
