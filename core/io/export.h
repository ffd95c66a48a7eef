#pragma once

#include "core/formats/common/export_plan.h"

namespace normalscope {

/// Plans the export of `edited`, a version of `model->scene`, to `path`, whose extension selects the format.
/// Patches the source file if the format is unchanged, and converts otherwise. Throws `Error` if the
/// format cannot store the edit.
[[nodiscard]] ExportPlan planExport(const std::shared_ptr<const Model>& model, const Scene& edited,
                                    const Path& path, Task& task, const ExportOptions& options = {});

/// Returns the formats to which `model` can be exported.
[[nodiscard]] std::vector<const FormatDescriptor*> getExportFormats(const Model& model);

/// Returns the format of `model` if a patch can store `edited`, which loses nothing; otherwise the default
/// export format.
[[nodiscard]] const FormatDescriptor& suggestExportFormat(const Model& model, const Scene& edited);

/// Throws `Error`, suggesting other formats, if `format` cannot store recomputed normals.
void checkSupportsSmoothNormals(const FormatDescriptor& format);

/// Returns the format for the extension of `path`. Throws `Error` if it is not an export format.
[[nodiscard]] const FormatDescriptor& getExportFormat(const Path& path);

}  // namespace normalscope
