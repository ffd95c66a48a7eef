#include "app/batch.h"
#include "app/html_report.h"
#include "core/base/text.h"
#include "core/diagnose/compare.h"

namespace normalscope {
namespace {

void appendExclusiveFeatures(const Model& model, const Model& otherModel,
                             std::vector<std::string>& differences) {
    for (const std::string& feature : model.extraFeatures) {
        if (feature != Model::kCommentsFeature && !std::ranges::contains(otherModel.extraFeatures, feature)) {
            differences.push_back(std::format("{}: only in {}", feature, model.path.string()));
        }
    }
}

void appendChangedFeatures(const Model& first, const Model& second, std::vector<std::string>& differences) {
    if (!first.patcher || !second.patcher) return;
    const FeatureDigests secondDigests = second.patcher->digestExtraFeatures(second);
    for (const auto& [feature, digest] : first.patcher->digestExtraFeatures(first)) {
        if (const auto entry = secondDigests.find(feature);
            entry != secondDigests.end() && entry->second != digest)
            differences.push_back("values of " + feature);
    }
}

}  // namespace

ExitStatus runDiff(const Arguments& arguments) {
    const Path& firstPath = arguments.inputPaths[0];
    const Path& secondPath = arguments.inputPaths[1];
    return runBatch(arguments, {{firstPath, {}}}, [&](std::size_t, JobResult& result, Task& task) {
        const Model firstModel = readInputModel(firstPath, result, task);
        const Model secondModel = [&] {
            try {
                return readInputModel(secondPath, result, task);
            } catch (const Error& error) {
                throwError(error.code, "cannot read the second model {}: {}", secondPath.string(),
                           error.what());
            }
        }();
        SceneComparison comparison = compareScenes(firstModel.scene, secondModel.scene, task);
        if (firstModel.format != nullptr && secondModel.format != nullptr &&
            firstModel.format->read == secondModel.format->read) {
            appendChangedFeatures(firstModel, secondModel, comparison.otherDifferences);
            const auto compareNames = [&](const char* label, const auto& first, const auto& second) {
                const auto getName = [](const auto& item) -> const std::string& { return item.name; };
                if (first.size() == second.size() && !std::ranges::equal(first, second, {}, getName, getName))
                    comparison.otherDifferences.emplace_back(label);
            };
            compareNames("material names", firstModel.scene.materials, secondModel.scene.materials);
            // The other formats name a mesh after its file.
            if (firstModel.format->capabilities.hierarchy) {
                compareNames("mesh names", firstModel.scene.meshes, secondModel.scene.meshes);
                compareNames("node names", firstModel.scene.nodes, secondModel.scene.nodes);
            }
            appendExclusiveFeatures(firstModel, secondModel, comparison.otherDifferences);
            appendExclusiveFeatures(secondModel, firstModel, comparison.otherDifferences);
        }
        const NormalDifference& normalDifference = comparison.normals;
        result.json.update(nlohmann::ordered_json{{"mean_deg", comparison.meanDegrees},
                                                  {"max_deg", normalDifference.getMaxDegrees()},
                                                  {"changed_corners", normalDifference.changedCount},
                                                  {"compared_corners", normalDifference.comparedCount},
                                                  {"other", comparison.otherDifferences}});
        result.stdoutLines.push_back(
            normalDifference.comparedCount == 0
                ? "normals: not compared, because no corners coincide"
                : std::format("normals: {} of {} differ; mean {:.3f}°, largest {:.3f}°",
                              formatInteger(normalDifference.changedCount),
                              formatCount(normalDifference.comparedCount, "corner"), comparison.meanDegrees,
                              normalDifference.getMaxDegrees()));
        for (const std::string& difference : comparison.otherDifferences)
            result.stdoutLines.push_back("also: " + difference);
        if (comparison.otherDifferences.empty()) result.stdoutLines.emplace_back("nothing else differs");
        if (!arguments.reportPath.empty()) {
            HtmlReport report(1);
            report.addComparison(0, firstModel, secondModel, result.stdoutLines, task);
            report.write(arguments.reportPath);
        }
        if (normalDifference.changedCount > 0 || !comparison.otherDifferences.empty())
            result.status = IssuesFound;
    });
}

}  // namespace normalscope
