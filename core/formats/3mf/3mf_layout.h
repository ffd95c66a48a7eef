#pragma once

#include "core/formats/common/source_model.h"

namespace normalscope {

/// Where the meshes of a scene are in their 3MF archive.
struct ThreeMfLayout final : Model::Patcher {
    struct ObjectLocation {
        Index entry;  ///< Of the model part in the archive
        Index index;  ///< Among the objects of that part
    };

    std::vector<ObjectLocation> meshObjects;
    FeatureDigests partChecksums;  ///< Of the parts that the scene does not represent

    [[nodiscard]] FeatureDigests digestExtraFeatures(const Model& /*model*/) const override {
        return partChecksums;
    }
    void patch(const Model& model, const Scene& edited, ExportPlan& plan, Task& task) const override;
};

}  // namespace normalscope
