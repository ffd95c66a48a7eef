#include "app/export_batch.h"
#include "app/finding_output.h"
#include "core/repair/repair.h"

namespace normalscope {
namespace {

bool isRequested(const Arguments& arguments, const Finding& finding) {
    if (!arguments.repairKinds.empty()) return std::ranges::contains(arguments.repairKinds, finding.kind);
    return finding.severity == Severity::Error ||
           (arguments.repairsWarnings && !isRepairOptional(finding.kind));
}

}  // namespace

ExitStatus runFix(const Arguments& arguments) {
    return runExportBatch(arguments, [&](ExportJob& job, Task& task) {
        const MeshSelection selection = selectMeshes(job.model.scene, arguments.meshPatterns);
        RepairResult repair =
            repairScene(job.model.scene, task, [&](const Scene& scene, std::vector<Finding>& findings) {
                removeIgnoredFindings(scene, arguments.ignoreRules, findings);
                std::erase_if(findings, [&](const Finding& finding) {
                    return !isMeshSelected(selection, finding.mesh) || !isRequested(arguments, finding);
                });
            });

        job.result.json["remaining"] = toJson(repair.scene, repair.remainingFindings);
        if (!repair.remainingFindings.empty()) {
            if (repair.remainingFindings.front().severity == Severity::Error) job.result.status = IssuesFound;
            job.result.stderrMessages.emplace_back("these findings remain after the repair:");
            job.result.stderrMessages.append_range(formatFindings(repair.scene, repair.remainingFindings));
        }
        return std::move(repair.scene);
    });
}

}  // namespace normalscope
