#include "core/diagnose/check.h"

#include "app/batch.h"
#include "app/finding_output.h"
#include "app/html_report.h"
#include "core/base/text.h"

namespace normalscope {

ExitStatus runCheck(const Arguments& arguments) {
    const std::vector<InputFile> inputs = findInputFiles(arguments.inputPaths);

    HtmlReport report(arguments.reportPath.empty() ? 0 : inputs.size());

    const auto checkInputFile = [&](std::size_t i, JobResult& result, Task& task) {
        const Model model = readInputModel(inputs[i].path, result, task);
        std::vector<Finding> findings = checkScene(model.scene, task);
        removeIgnoredFindings(model.scene, arguments.ignoreRules, findings);
        result.json["findings"] = toJson(model.scene, findings);
        result.stdoutLines.push_back(model.path.string() + (findings.empty() ? ": no findings" : ""));
        result.stdoutLines.append_range(formatFindings(model.scene, findings));
        if (!findings.empty() && findings.front().severity <= arguments.failOnSeverity)
            result.status = IssuesFound;
        if (!arguments.reportPath.empty()) report.addModel(i, model, findings, task);
    };
    const ExitStatus status = runBatch(arguments, inputs, [&](std::size_t i, JobResult& result, Task& task) {
        try {
            checkInputFile(i, result, task);
        } catch (const Error& error) {
            if (!arguments.reportPath.empty()) report.addFailure(i, inputs[i].path, error.what());
            throw;
        }
    });
    if (!arguments.reportPath.empty()) report.write(arguments.reportPath);
    return status;
}

}  // namespace normalscope
