#pragma once

#include "core/formats/common/export_plan.h"

namespace normalscope {

/// Copies an unedited Collada file verbatim, which preserves the content that Assimp does not import. If
/// the output directory differs from the model's, also copies the textures.
struct ColladaCopier final : Model::Patcher {
    [[nodiscard]] bool supportsEdits() const override { return false; }
    void patch(const Model& model, const Scene& edited, ExportPlan& plan, Task& task) const override;
};

}  // namespace normalscope
