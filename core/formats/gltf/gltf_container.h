#pragma once

#include "core/formats/common/export_plan.h"
#include "core/formats/gltf/gltf_document.h"

namespace normalscope {

/// Whether `plan` writes the binary container.
[[nodiscard]] inline bool isGlbOutput(const ExportPlan& plan) {
    return plan.getFormat().getDefaultExtension() == "glb";
}

/// Packs the buffer views of `changedBuffers` anew, and adds the external buffers to `plan`. A conversion to
/// GLB merges all buffers that have data. Returns the segments of the binary chunk.
[[nodiscard]] std::vector<Bytes> exportBuffers(GltfDocument& document, const std::set<Index>& changedBuffers,
                                               ExportPlan& plan);

/// Sets the content of `plan` to a .gltf or a GLB.
void writeContainer(GltfDocument document, std::vector<Bytes> binarySegments, ExportPlan& plan);

/// Makes the "uri" of `item` refer to `path`, unless it already does.
void setUri(Json& item, const Path& path);

}  // namespace normalscope
