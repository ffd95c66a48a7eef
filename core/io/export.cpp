#include "core/io/export.h"

#include "core/base/text.h"
#include "core/edit/normal_map_edits.h"
#include "core/edit/rebake.h"
#include "core/edit/unchanged_normals.h"
#include "core/io/export_report.h"
#include "core/io/format_registry.h"
#include "core/io/prepare_scene.h"

namespace normalscope {
namespace {

/// Returns a list such as ".glb, .obj or .ply".
std::string listExtensions(bool (*predicate)(const FormatDescriptor&)) {
    const std::vector<std::string> extensions = findExtensions(predicate);
    return std::format(".{} or .{}", joinStrings(std::span(extensions).first(extensions.size() - 1), ", ."),
                       extensions.back());
}

bool hasWriter(const FormatDescriptor& format) {
    return format.write != nullptr;
}

bool hasNewNormals(const Scene& scene) {
    return std::ranges::any_of(scene.meshes, &Mesh::hasNewNormals);
}

}  // namespace

const FormatDescriptor& getExportFormat(const Path& path) {
    if (const FormatDescriptor* format = findExportFormat(path)) return *format;
    throwError(ErrorCode::Unsupported,
               "cannot write {}: the extension must be {}, or {} for a model read from that format",
               quoteText(path.string()), listExtensions(hasWriter),
               listExtensions(
                   [](const FormatDescriptor& format) { return format.isPatchable && !hasWriter(format); }));
}

void checkSupportsSmoothNormals(const FormatDescriptor& format) {
    if (format.capabilities.vertexAttributes) return;
    throwError(ErrorCode::Unsupported,
               "{} has no vertex normals, so it cannot store smooth normals; export to {} instead",
               format.name, listExtensions([](const FormatDescriptor& other) {
                   return hasWriter(other) && other.capabilities.vertexAttributes;
               }));
}

std::vector<const FormatDescriptor*> getExportFormats(const Model& model) {
    std::vector<const FormatDescriptor*> formats;
    for (const FormatDescriptor& format : getFormats()) {
        if (hasWriter(format) || model.canBePatchedAs(format)) formats.push_back(&format);
    }
    return formats;
}

const FormatDescriptor& suggestExportFormat(const Model& model, const Scene& edited) {
    const bool canPatch = model.format != nullptr && model.canBePatchedAs(*model.format) &&
                          (model.format->capabilities.vertexAttributes || !hasNewNormals(edited));
    return canPatch ? *model.format : getDefaultExportFormat();
}

ExportPlan planExport(const std::shared_ptr<const Model>& model, const Scene& edited, const Path& path,
                      Task& task, const ExportOptions& options) {
    task.beginStage("Planning the export");
    const FormatDescriptor& format = getExportFormat(path);
    ExportPlan plan(model, path, format, options);
    model->checkNotSidecarFile(path);
    if (hasNewNormals(edited)) checkSupportsSmoothNormals(format);
    Scene scene = restoreUnchangedMeshes(model->scene, edited);
    if (options.rebakesNormalMaps && format.capabilities.materials)
        scene = rebakeNormalMaps(model->scene, std::move(scene), plan.report.warnings, task);
    const bool isPatch = model->canBePatchedAs(format, isContentEdited(model->scene, scene));
    if (isPatch) {
        plan.inventory = computeInventory(scene);
        if (!format.capabilities.tangents) plan.inventory.removeItems({SceneInventory::Tangents});
        if (!format.capabilities.materials) plan.inventory.setMaterials(model->scene.materials);
        model->patcher->patch(*model, scene, plan, task);
        // Beside the model, a patch leaves its references as they are.
        for (const Path& file : model->sidecarFiles) {
            if (!isInsideDirectory(file, model->getDirectory()))
                plan.externalFiles.try_emplace(std::filesystem::weakly_canonical(file), false);
        }
    } else if (hasWriter(format)) {
        if (format.capabilities.materials && !format.capabilities.bumpMaps)
            scene = convertHeightMaps(std::move(scene));
        plan.inventory = format.write(prepareScene(scene, plan, task), plan, task);
    } else {
        throwError(ErrorCode::Unsupported,
                   ".{0} export requires a model that was read from .{0}; export to {1}",
                   format.getDefaultExtension(), listExtensions(hasWriter));
    }
    task.throwIfCancelled();
    completeReport(*model, scene, isPatch, plan, task);
    return plan;
}

}  // namespace normalscope
