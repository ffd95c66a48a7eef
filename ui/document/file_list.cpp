#include "ui/document/file_list.h"

#include "core/base/text.h"
#include "core/diagnose/check.h"
#include "core/io/export.h"
#include "core/io/model.h"
#include "core/io/model_files.h"
#include "ui/document/text.h"
#include "ui/render/thumbnail.h"

#include <set>

namespace normalscope {

FileList::FileList(Document& document) : document_(document) {
    connect(&listWorker_, &Worker::failed, this, [this](const QString& errorMessage) {
        Q_EMIT document_.failed(tr("Cannot open the directory"), errorMessage);
    });
    connect(&scanWorker_, &Worker::finished, this, [this] {
        const auto next = std::ranges::find(entries_, false, &Entry::isScanned);
        if (next != entries_.end()) scanEntry(next - entries_.begin());
    });
    connect(&document, &Document::exported, this, [this](const QString& path) {
        if (const auto index = findIndex(toPath(path))) scanEntry(*index);
    });
}

void FileList::openDirectory(const Path& directory) {
    listWorker_.start([this, confirmedScene = document_.getScene(),
                       root = std::filesystem::absolute(directory).lexically_normal()](
                          Task&) -> Worker::CompletionCallback {
        const std::vector<Path> paths = findModelFiles(root).readable;
        if (paths.empty())
            throwError(ErrorCode::InvalidArgument, "{}: no model files found in the directory",
                       root.string());
        return [this, root, paths, confirmedScene] {
            directory_ = root;
            entries_.clear();
            for (const Path& path : paths) entries_.push_back({path});
            Q_EMIT listed();
            // The user agreed to discard only the edits that were made before the listing.
            if (document_.getScene() == confirmedScene && !document_.isEditing()) document_.open(paths[0]);
            scanEntry(0);
        };
    });
}

std::optional<std::size_t> FileList::findIndex(const Path& path) const {
    const auto entry = std::ranges::find(entries_, path, &Entry::path);
    return entry == entries_.end() ? std::nullopt : std::optional<std::size_t>(entry - entries_.begin());
}

void FileList::scanEntry(std::size_t index) {
    constexpr glm::ivec2 kThumbnailSize(224, 140);
    if (!renderer_) renderer_ = std::make_shared<HeadlessRenderer>();
    scanWorker_.start([this, index, path = entries_[index].path, renderer = renderer_,
                       kThumbnailSize](Task& task) -> Worker::CompletionCallback {
        Entry entry{path, true};
        try {
            const Scene scene = readModel(path, task).scene;
            const std::vector<Finding> findings = checkScene(scene, task);
            std::set<std::string> kinds;
            for (const Finding& finding : findings) {
                if (finding.severity == Severity::Note) continue;
                (finding.severity == Severity::Error ? entry.errorCount : entry.warningCount) +=
                    finding.count;
                kinds.insert(getEnumName(finding.kind));
            }
            entry.summary = kinds.empty()
                                ? tr("No errors or warnings")
                                : toDisplayString(joinStrings(std::vector(std::from_range, kinds), ", "));
            entry.thumbnail = renderThumbnail(*renderer, scene, findings, kThumbnailSize, task);
        } catch (const std::exception& error) {
            entry.hasFailed = entry.summary.isEmpty();
            entry.summary += (entry.hasFailed ? "" : "\n") + toDisplayString(error.what());
        }
        return [this, index, entry] {
            entries_[index] = entry;
            Q_EMIT entryChanged(index);
        };
    });
}

void FileList::startBatch(const std::vector<std::size_t>& indices, const SceneEdit& edit,
                          const Path& outputDirectory) {
    batchWorker_.start(
        [=, this, entries = entries_, directory = directory_](Task& task) -> Worker::CompletionCallback {
            std::set<Path> takenPaths;
            for (const Entry& entry : entries)
                takenPaths.insert(std::filesystem::weakly_canonical(entry.path));
            const ExportOptions options;
            std::size_t writtenCount = 0;
            QStringList problems;
            for (const std::size_t index : indices) {
                const Path relativePath = entries[index].path.lexically_relative(directory);
                const auto addProblem = [&](const std::string& text) {
                    problems << toDisplayString(quoteText(relativePath.string()) + ": " + text);
                };
                try {
                    task.throwIfCancelled();
                    const auto model = std::make_shared<const Model>(readModel(entries[index].path, task));
                    std::vector<std::string> warnings = model->warnings;
                    const Scene edited = edit(model->scene, warnings, task);
                    Path outputPath = outputDirectory / relativePath;
                    if (const FormatDescriptor& format = suggestExportFormat(*model, edited);
                        &format != model->format)
                        outputPath.replace_extension(format.getDefaultExtension());
                    if (!takenPaths.insert(std::filesystem::weakly_canonical(outputPath)).second)
                        throwError(ErrorCode::InvalidArgument,
                                   "the output {} is an input or the output of another file",
                                   quoteText(outputPath.string()));
                    const ExportPlan plan = planExport(model, edited, outputPath, task, options);
                    plan.writeFiles(task);
                    ++writtenCount;
                    warnings.append_range(plan.report.warnings);
                    std::ranges::for_each(warnings, addProblem);
                    if (!plan.report.lostFeatures.empty())
                        addProblem("lost " + joinStrings(plan.report.lostFeatures, "; "));
                } catch (const CancelledError&) {
                    addProblem("cancelled, with the checked files after it");
                    break;
                } catch (const std::exception& error) {
                    addProblem(error.what());
                }
            }
            return [this, writtenCount, problems] { Q_EMIT batchFinished(writtenCount, problems); };
        });
}

}  // namespace normalscope
