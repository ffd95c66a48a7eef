#pragma once

#include "app/arguments.h"
#include "core/io/model.h"

#include <nlohmann/json.hpp>

namespace normalscope {

struct InputFile {
    Path path;
    Path relativePath;  ///< Relative to the searched directory, or the file name of an explicit input
};

/// Returns the files in `paths`, and the models found recursively in its directories. Skips
/// `excludedDirectory`.
[[nodiscard]] std::vector<InputFile> findInputFiles(const std::vector<Path>& paths,
                                                    const Path& excludedDirectory = {});

/// The output and exit status of a command for one input file.
struct JobResult {
    nlohmann::ordered_json json;
    std::vector<std::string> stdoutLines;     ///< Human-readable output, printed unless `--json` is set
    std::vector<std::string> stderrMessages;  ///< Printed in both output modes
    ExitStatus status = Succeeded;

    void addWarning(const std::string& warning);
};

/// Reads the model at `path` and adds its warnings to `result`.
[[nodiscard]] Model readInputModel(const Path& path, JobResult& result, Task& task);

/// Runs `job(inputIndex, result, task)` on `inputs` in parallel and prints the results in input order. An
/// exception fails only the job that threw it. Returns the most severe exit status.
ExitStatus runBatch(const Arguments& arguments, const std::vector<InputFile>& inputs,
                    const std::function<void(std::size_t, JobResult&, Task&)>& job);

}  // namespace normalscope
