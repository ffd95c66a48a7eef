#include "app/export_batch.h"

#include "core/base/files.h"
#include "core/base/stopwatch.h"
#include "core/base/text.h"
#include "core/io/export.h"
#include "core/io/format_registry.h"

#include <format>
#include <ranges>

namespace normalscope {
namespace fs = std::filesystem;
namespace {

/// A format that can only be patched, and holds no normals, cannot take the result of `recompute`.
bool canKeepFormat(const Arguments& arguments, const Path& path) {
    const FormatDescriptor* format = findExportFormat(path);
    return format != nullptr &&
           (format->write != nullptr || format->capabilities.vertexAttributes ||
            (arguments.commandHandler != runRecompute && arguments.commandHandler != runTransfer));
}

std::vector<Path> resolveOutputPaths(const Arguments& arguments, const std::vector<InputFile>& inputs) {
    const Path& requestedPath = arguments.outputPath;
    if (requestedPath.empty() && !arguments.isInPlace) {
        throwError(ErrorCode::InvalidArgument,
                   "no output path: specify one with -o, or overwrite the input with --in-place");
    }
    const bool isDirectoryOutput = arguments.inputPaths.size() > 1 ||
                                   fs::is_directory(arguments.inputPaths[0]) ||
                                   fs::is_directory(requestedPath) || !requestedPath.has_filename() ||
                                   (arguments.format && !requestedPath.has_extension());
    if (isDirectoryOutput && !requestedPath.empty() && !fs::is_directory(requestedPath) &&
        (fs::exists(requestedPath) || findExportFormat(requestedPath))) {
        throwError(ErrorCode::InvalidArgument,
                   "the output {} must be a directory when there are multiple inputs",
                   quoteText(requestedPath.string()));
    }
    if (!isDirectoryOutput && arguments.format && arguments.format != findExportFormat(requestedPath)) {
        throwError(ErrorCode::InvalidArgument, "--format {} does not match the extension of {}",
                   arguments.format->getDefaultExtension(), quoteText(requestedPath.string()));
    }

    std::vector<Path> outputPaths;
    for (const InputFile& input : inputs) {
        Path& outputPath = outputPaths.emplace_back(requestedPath.empty() ? input.path
                                                    : isDirectoryOutput   ? requestedPath / input.relativePath
                                                                          : requestedPath);
        if (isDirectoryOutput &&
            (arguments.format || (!canKeepFormat(arguments, outputPath) && !requestedPath.empty()))) {
            outputPath.replace_extension(
                (arguments.format ? *arguments.format : getDefaultExportFormat()).getDefaultExtension());
        }
    }
    return outputPaths;
}

/// Returns one error message per output path, which is empty if the path has no conflict.
std::vector<std::string> findOutputConflicts(const Arguments& arguments, const std::vector<InputFile>& inputs,
                                             const std::vector<Path>& outputPaths) {
    const auto toCanonicalPath = [](const Path& path) {
        std::error_code errorCode;
        return fs::weakly_canonical(fs::absolute(path), errorCode);
    };
    std::map<Path, std::size_t> inputIndexByPath;
    std::map<Path, std::size_t> outputIndexByPath;
    std::vector<std::string> conflicts(inputs.size());
    for (std::size_t i = 0; i < inputs.size(); ++i)
        inputIndexByPath.try_emplace(toCanonicalPath(inputs[i].path), i);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        const Path outputPath = toCanonicalPath(outputPaths[i]);
        const std::string quotedPath = quoteText(outputPaths[i].string());
        if (const auto [outputEntry, isNew] = outputIndexByPath.try_emplace(outputPath, i); !isNew) {
            conflicts[i] = conflicts[outputEntry->second] = std::format(
                "{} and {} would both be written to {}", quoteText(inputs[outputEntry->second].path.string()),
                quoteText(inputs[i].path.string()), quotedPath);
        } else if (const auto inputEntry = inputIndexByPath.find(outputPath);
                   inputEntry != inputIndexByPath.end() && inputEntry->second != i) {
            conflicts[i] = std::format("the output {} is another input", quotedPath);
        } else if (inputEntry != inputIndexByPath.end() && !arguments.isInPlace) {
            conflicts[i] =
                std::format("the output {} is the input; add --in-place to overwrite it", quotedPath);
        }
    }
    return conflicts;
}

/// Applies `--scale` and `--up`.
void declareCoordinateSystem(const Arguments& arguments, const FormatDescriptor& format, Scene& scene,
                             JobResult& result) {
    const auto isEffective = [&](const char* option, bool isDeclared) {
        if (!isDeclared && format.capabilities.units) return true;
        result.addWarning(std::format(
            "{} has no effect, because {}", option,
            isDeclared ? "the input declares its own" : format.name + " declares no unit or up axis"));
        return false;
    };
    if (arguments.metersPerUnit && isEffective("--scale", scene.metersPerUnit.has_value()))
        scene.metersPerUnit = arguments.metersPerUnit;
    if (arguments.upAxis && isEffective("--up", scene.declaresUpAxis)) {
        scene.upAxis = *arguments.upAxis;
        scene.declaresUpAxis = true;
    }
}

/// Plans again whenever a concurrent export takes the name of a sidecar file.
ExportPlan exportScene(const std::shared_ptr<const Model>& model, const Scene& scene, const Path& outputPath,
                       const ExportOptions& options, Task& task) {
    while (true) {
        ExportPlan plan = planExport(model, scene, outputPath, task, options);
        if (!plan.report.lostFeatures.empty() && plan.isInPlace()) {
            throwError(ErrorCode::InvalidArgument,
                       "overwriting the input would lose {}; specify another output path with -o",
                       joinStrings(plan.report.lostFeatures, "; "));
        }
        try {
            plan.writeFiles(task);
            return plan;
        } catch (const Error& error) {
            if (error.code != ErrorCode::NameTaken) throw;
        }
    }
}

void addExportReport(const ExportPlan& plan, const Path& inputPath, const Path& outputPath,
                     JobResult& result) {
    const ExportReport& exportReport = plan.report;
    result.json["output"] = outputPath.string();
    result.json["receipt"] = {{"kept", exportReport.preservedFeatures},
                              {"changed", exportReport.changes},
                              {"lost", exportReport.lostFeatures}};
    result.stdoutLines.push_back(std::format("{} → {}", inputPath.string(), outputPath.string()));
    result.stdoutLines.push_back("  kept: " + joinStrings(exportReport.preservedFeatures, ", "));
    for (const std::string& change : exportReport.changes)
        result.stdoutLines.push_back("  changed: " + change);
    if (exportReport.changes.empty()) result.stdoutLines.emplace_back("  changed: nothing");
    for (const Path& file : plan.getSidecarFiles()) {
        result.stdoutLines.push_back("  also wrote: " +
                                     file.lexically_relative(plan.getDirectory()).string());
    }
    for (const std::string& warning : exportReport.warnings) result.addWarning(warning);
    if (std::ranges::contains(plan.externalFiles | std::views::values, false))
        result.stderrMessages.emplace_back("to include such files, add --asset-root DIR");
    if (!exportReport.lostFeatures.empty()) {
        result.stderrMessages.push_back("lost: " + joinStrings(exportReport.lostFeatures, "; "));
    }
}

}  // namespace

ExitStatus runExportBatch(const Arguments& arguments, const SceneEditFunction& editScene) {
    const std::vector<InputFile> inputs = findInputFiles(arguments.inputPaths, arguments.outputPath);
    const std::vector<Path> outputPaths = resolveOutputPaths(arguments, inputs);
    const std::vector<std::string> conflicts = findOutputConflicts(arguments, inputs, outputPaths);
    const ExportOptions baseOptions{.useAscii = arguments.isAscii,
                                    .assetRoot = arguments.assetRoot,
                                    .rebakesNormalMaps = arguments.rebakesNormalMaps};

    return runBatch(arguments, inputs, [&](std::size_t i, JobResult& result, Task& task) {
        if (!conflicts[i].empty()) throw Error(ErrorCode::InvalidArgument, conflicts[i]);
        const FormatDescriptor& format = getExportFormat(outputPaths[i]);
        Stopwatch stopwatch;
        const auto model = std::make_shared<const Model>(readInputModel(inputs[i].path, result, task));
        const double readMs = stopwatch.restart();
        ExportJob job{*model, format, result};
        Scene editedScene = editScene(job, task);
        declareCoordinateSystem(arguments, format, editedScene, result);
        const double editMs = stopwatch.restart();

        ExportOptions options = baseOptions;
        if (arguments.frameIndex) options.animationTime = toAnimationTime(editedScene, *arguments.frameIndex);
        const ExportPlan plan = exportScene(model, editedScene, outputPaths[i], options, task);
        addExportReport(plan, inputs[i].path, outputPaths[i], result);
        result.json["timings_ms"] = {{"read", readMs},
                                     {"topology", editMs * job.topologyTimeFraction},
                                     {"normals", editMs * (1 - job.topologyTimeFraction)},
                                     {"write", stopwatch.restart()}};
    });
}

}  // namespace normalscope
