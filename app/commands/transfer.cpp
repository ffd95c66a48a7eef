#include "core/edit/transfer.h"

#include "app/export_batch.h"
#include "app/mesh_selection.h"
#include "core/base/text.h"
#include "core/io/export.h"
#include "core/io/model.h"
#include "core/scene/units.h"

namespace normalscope {

namespace {

Model readSourceModel(const Path& path) {
    try {
        Task task;
        return readModel(path, task);
    } catch (const Error& error) {
        throwError(error.code, "{}: {}", path.string(), error.what());
    }
}

}  // namespace

ExitStatus runTransfer(const Arguments& arguments) {
    const TransferArguments& transfer = arguments.transfer;
    std::optional<Model> sourceModel;
    if (!transfer.sourcePath.empty()) {
        if (isSameFile(transfer.sourcePath, arguments.outputPath) && !arguments.isInPlace)
            throwError(ErrorCode::InvalidArgument,
                       "the output {} is the source; add --in-place to overwrite it",
                       quoteText(arguments.outputPath.string()));
        sourceModel = readSourceModel(transfer.sourcePath);
    }
    return runExportBatch(arguments, [&](ExportJob& job, Task& task) {
        checkSupportsSmoothNormals(job.targetFormat);
        const Scene& scene = job.model.scene;
        const Scene& source = sourceModel ? sourceModel->scene : scene;
        const MeshSelection sourceMeshes = selectMeshes(source, transfer.sourceMeshPatterns);
        MeshSelection targetMeshes = selectMeshes(scene, arguments.meshPatterns);
        if (!sourceModel && !sourceMeshes.empty()) {
            targetMeshes.resize(scene.meshes.size(), true);
            for (std::size_t m = 0; m < targetMeshes.size(); ++m)
                targetMeshes[m] = targetMeshes[m] && !sourceMeshes[m];
        }
        const ElementSelection selection = selectWholeMeshes(scene, targetMeshes);
        if (selection.meshes.empty())
            throwError(ErrorCode::InvalidArgument, "no mesh remains to receive normals");

        SurfaceCache cache;
        const EditContext context{cache, task};
        const dmat4 sourceToWorld = computeUnitConversion(source, scene) * dmat4(dmat3(transfer.sourceScale));
        const auto field = transfer.direction ? makeDirectionField(*transfer.direction)
                           : transfer.shape ? makeShapeField(*transfer.shape,
                                                             getSelectedPositions(scene, selection, context),
                                                             transfer.center, task)
                                            : makeSurfaceField(source, sourceMeshes, sourceToWorld, task);
        if (const std::string warning = sourceModel ? describeMisalignment(scene, source, sourceToWorld) : "";
            !warning.empty())
            job.result.addWarning(warning);
        TransferResult result = transferNormals(scene, selection, *field, transfer.options, context);
        if (result.skippedVertexCount > 0) job.result.addWarning(describeSkippedVertices(result));
        return std::move(result.scene);
    });
}

}  // namespace normalscope
