#include "core/normals/recompute.h"

#include "app/export_batch.h"
#include "core/io/export.h"

namespace normalscope {

ExitStatus runRecompute(const Arguments& arguments) {
    return runExportBatch(arguments, [&](ExportJob& job, Task& task) {
        checkSupportsSmoothNormals(job.targetFormat);
        const Scene& scene = job.model.scene;
        RecomputeOptions options = arguments.recomputeOptions;
        options.meshes = selectMeshes(scene, arguments.meshPatterns);
        options.topologyTimeFraction = &job.topologyTimeFraction;
        return recomputeNormals(scene, options, task);
    });
}

}  // namespace normalscope
