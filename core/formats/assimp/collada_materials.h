#pragma once

#include "core/formats/common/export_plan.h"

namespace normalscope {

/// Escapes `text` for an attribute value. Replaces the characters that XML forbids.
[[nodiscard]] std::string escapeXml(std::string_view text);

/// Returns the id of material `index`. Ids sort like their indices, because Assimp orders materials by id.
[[nodiscard]] std::string getColladaMaterialId(std::size_t index);

/// Returns the libraries of images, effects and materials, and adds the images to `plan`. Reduces the
/// materials of `scene` to what is written.
[[nodiscard]] std::string writeColladaMaterials(Scene& scene, ExportPlan& plan);

}  // namespace normalscope
