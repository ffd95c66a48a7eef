#pragma once

#include "core/formats/common/export_plan.h"
#include "core/formats/common/output.h"
#include "core/formats/obj/obj_layout.h"

namespace normalscope {

/// Adds to `plan` a new library with the materials at `materialIndices`, named `materialNames`, and their
/// textures. Returns its path.
Path writeMtl(const Scene& scene, std::span<const Index> materialIndices,
              const std::vector<std::string>& materialNames, ExportPlan& plan);

/// Adds to `plan` the libraries of a patched OBJ with material edits applied, and their textures if the
/// output directory differs from the source directory. Returns the splices to apply to the OBJ text.
[[nodiscard]] std::vector<Splice> patchMaterials(const Model& model, const ObjLayout& layout,
                                                 const Scene& editedScene, ExportPlan& plan);

}  // namespace normalscope
