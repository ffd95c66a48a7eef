#include "tests/support/export_check.h"

#include "core/base/text.h"
#include "core/diagnose/compare.h"
#include "tests/support/files.h"

namespace normalscope::testing {
namespace {

/// Whether the report accounts for `difference`, a line of `diff`.
bool isReported(const std::string& difference, const ExportReport& report) {
    const std::string text = joinStrings(report.changes, "\n") + joinStrings(report.lostFeatures, "\n");
    // The first three letters identify an item in the singular and in the plural.
    static const std::vector<std::pair<std::string, std::string>> aliases{
        {"texture images", "converted to PNG"},
        {"material settings", "UVs"},
        {"colors", "vertex "},
        {"texture", "included"}};
    return text.contains(difference.substr(0, 3)) || std::ranges::any_of(aliases, [&](const auto& alias) {
               return difference.starts_with(alias.first) && text.contains(alias.second);
           });
}

}  // namespace

std::vector<std::string> findExportMismatches(const std::shared_ptr<const Model>& model, const Scene& edited,
                                              const Path& path) {
    Task task;
    const ExportPlan plan = planExport(model, edited, path, task);
    plan.writeFiles(task);
    std::shared_ptr<const Model> output;
    try {
        output = loadModel(path);
    } catch (const Error& error) {
        return {std::string("cannot be read: ") + error.what()};
    }
    std::vector<std::string> mismatches;
    const SceneInventory actual = computeInventory(output->scene);
    const bool hasSmoothNormals = plan.getFormat().capabilities.vertexAttributes;
    for (std::size_t i = 0; i < SceneInventory::ItemCount; ++i) {
        const auto item = static_cast<SceneInventory::Item>(i);
        // Readers add a root node, and facet normals.
        if (actual.counts[i] == plan.inventory.counts[i] || item == SceneInventory::Hierarchy ||
            (item == SceneInventory::Normals && !hasSmoothNormals))
            continue;
        mismatches.push_back(std::format("{}: recorded {}, read {}", getItemName(item),
                                         plan.inventory.counts[i], actual.counts[i]));
    }
    for (const std::string& setting : listMaterialDifferences(plan.inventory.materials, actual.materials))
        mismatches.push_back("recorded material differs in " + setting);

    const SceneComparison comparison = compareScenes(edited, output->scene, task);
    for (const std::string& difference : comparison.otherDifferences) {
        if (difference.starts_with("positions") || difference.starts_with("winding") ||
            !isReported(difference, plan.report))
            mismatches.push_back("unreported: " + difference);
    }
    constexpr double kMaxMeanDegrees = 0.1;
    if (hasSmoothNormals && comparison.meanDegrees > kMaxMeanDegrees && !isReported("normals", plan.report))
        mismatches.push_back(std::format("normals differ by {:.2f}° on average", comparison.meanDegrees));
    if (model->patcher && model->canBePatchedAs(plan.getFormat()) &&
        !std::ranges::any_of(edited.meshes, [](const Mesh& mesh) { return !mesh.reversedFaces.empty(); })) {
        const FeatureDigests digests = output->patcher->digestExtraFeatures(*output);
        for (const auto& [feature, digest] : model->patcher->digestExtraFeatures(*model)) {
            if (std::ranges::contains(plan.report.preservedFeatures, feature) &&
                (!digests.contains(feature) || digests.at(feature) != digest))
                mismatches.push_back("changed: " + feature);
        }
    }
    return mismatches;
}

}  // namespace normalscope::testing
