#include "app/batch.h"

#include "app/progress_bar.h"
#include "core/base/files.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/io/model_files.h"

namespace normalscope {
namespace fs = std::filesystem;
namespace {

/// Ignores write errors, so that a closed stream does not stop a batch.
void printLine(std::FILE* stream, const std::string& line) {
    std::fputs((line + '\n').c_str(), stream);
}

void printJobResult(const JobResult& result, const std::string& path, bool printsJson) {
    for (const std::string& message : result.stderrMessages) {
        printLine(stderr, std::format("normalscope: {}: {}", toPrintable(path), toPrintable(message)));
    }
    if (printsJson) {
        printLine(stdout, result.json.dump(-1, ' ', true, nlohmann::ordered_json::error_handler_t::replace));
        return;
    }
    for (const std::string& line : result.stdoutLines) printLine(stdout, toPrintable(line));
}

}  // namespace

void JobResult::addWarning(const std::string& warning) {
    stderrMessages.push_back("warning: " + warning);
    json["warnings"].push_back(warning);
}

Model readInputModel(const Path& path, JobResult& result, Task& task) {
    Model model = readModel(path, task);
    for (const std::string& warning : model.warnings) result.addWarning(warning);
    return model;
}

std::vector<InputFile> findInputFiles(const std::vector<Path>& paths, const Path& excludedDirectory) {
    std::vector<InputFile> inputs;
    for (const Path& path : paths) {
        if (std::error_code errorCode; !fs::is_directory(path, errorCode)) {
            inputs.push_back({path, path.filename()});
            continue;
        }
        const ModelFiles files = findModelFiles(path, excludedDirectory);
        for (const Path& file : files.unsupported)
            printLine(stderr,
                      std::format("normalscope: {}: warning: skipped, because the format is not supported",
                                  toPrintable(file.string())));
        for (const Path& file : files.readable) inputs.push_back({file, file.lexically_relative(path)});
    }
    if (inputs.empty())
        throwError(ErrorCode::InvalidArgument, "{}: no model files found in the directory",
                   paths[0].string());
    return inputs;
}

ExitStatus runBatch(const Arguments& arguments, const std::vector<InputFile>& inputs,
                    const std::function<void(std::size_t, JobResult&, Task&)>& job) {
    Task batchTask;
    batchTask.beginStage("Processing", inputs.size());
    ProgressBar progressBar(batchTask);
    std::array<std::size_t, Failed + 1> statusCounts{};
    const auto runJob = [&](std::size_t i, JobResult& result) {
        result = {{{"path", inputs[i].path.string()}}, {}, {}};
        const auto setFailure = [&](const char* message) {
            result = {{{"path", inputs[i].path.string()}, {"error", message}}, {}, {message}, Failed};
        };
        try {
            Task jobTask;
            job(i, result, inputs.size() == 1 ? batchTask : jobTask);
        } catch (const std::bad_alloc&) {
            setFailure("out of memory");
        } catch (const std::exception& error) {
            setFailure(error.what());
        }
    };
    runOrderedPipeline<JobResult>(inputs.size(), runJob, [&](std::size_t i, const JobResult& result) {
        const auto progressLock = progressBar.hide();
        printJobResult(result, inputs[i].path.string(), arguments.printsJson);
        ++statusCounts.at(result.status);
        batchTask.advance();
    });

    if (inputs.size() > 1 && !arguments.printsJson) {
        const auto progressLock = progressBar.hide();
        const std::string issueSummary =
            statusCounts[IssuesFound] > 0 ? std::format(", {} with findings", statusCounts[IssuesFound]) : "";
        printLine(stdout,
                  std::format("{}: {} done{}, {} failed", formatCount(inputs.size(), "file"),
                              inputs.size() - statusCounts[Failed], issueSummary, statusCounts[Failed]));
    }
    return statusCounts[Failed] > 0 ? Failed : statusCounts[IssuesFound] > 0 ? IssuesFound : Succeeded;
}

}  // namespace normalscope
