#pragma once

#include "app/batch.h"

namespace normalscope {

/// The input of a command's edit, and what the edit reports besides the scene.
struct ExportJob {
    const Model& model;
    const FormatDescriptor& targetFormat;
    JobResult& result;
    double topologyTimeFraction = 0;  ///< Fraction of the edit's time that was spent on topology
};

/// Produces the scene to export.
using SceneEditFunction = std::function<Scene(ExportJob& job, Task& task)>;

/// Reads each input, applies `editScene`, exports the result and prints the export report.
ExitStatus runExportBatch(const Arguments& arguments, const SceneEditFunction& editScene);

}  // namespace normalscope
