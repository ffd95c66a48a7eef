#include "core/io/export_report.h"

#include "core/base/text.h"
#include "core/diagnose/compare.h"
#include "core/normals/mesh_tangents.h"

namespace normalscope {
namespace {

/// Returns `names` in parentheses, abbreviated if they are many.
std::string formatNameList(std::vector<std::string> names) {
    constexpr std::size_t kMaxNameCount = 12;
    const bool isAbbreviated = names.size() > kMaxNameCount;
    names.resize(std::min(names.size(), kMaxNameCount));
    std::ranges::transform(names, names.begin(), quoteText);
    return std::format("({}{})", joinStrings(names, ", "), isAbbreviated ? ", …" : "");
}

class ReportBuilder {
public:
    using enum SceneInventory::Item;

    ReportBuilder(const Model& model, const Scene& edited, bool isPatch, ExportPlan& plan)
        : before_(model.scene),
          after_(edited),
          isPatch_(isPatch),
          rebakesNormalMaps_(plan.getOptions().rebakesNormalMaps),
          source_(computeInventory(edited)),
          output_(plan.inventory),
          report_(plan.report),
          isMeshWritten_(edited.meshes.size(), isPatch) {
        for (const Node& node : edited.nodes) {
            if (node.mesh != kInvalidIndex) isMeshWritten_[node.mesh] = true;
        }
    }

    void addMeshEdits(Task& task) {
        NormalDifference totalDifference;
        std::size_t changedMeshCount = 0;
        std::size_t reversedFaceCount = 0;
        std::size_t morphTargetCount = 0;
        std::size_t tangentMeshCount = 0;
        for (std::size_t m = 0; m < after_.meshes.size(); ++m) {
            const Mesh& originalMesh = before_.meshes[m];
            const Mesh& mesh = after_.meshes[m];
            if (!isEdited(originalMesh, mesh)) continue;
            task.throwIfCancelled();
            report_.losesEdits |= !isMeshWritten_[m];
            if (!isMeshWritten_[m]) continue;
            reversedFaceCount += static_cast<std::size_t>(std::ranges::count(mesh.reversedFaces, 1));
            tangentMeshCount += originalMesh.tangents.values.sharesStorage(mesh.tangents.values) ? 0 : 1;
            if (originalMesh.normals.values.sharesStorage(mesh.normals.values)) continue;
            ++changedMeshCount;
            morphTargetCount += static_cast<std::size_t>(std::ranges::count_if(
                mesh.morphTargets,
                [](const MorphTarget& morphTarget) { return !morphTarget.normals.empty(); }));
            const NormalDifference difference = compareEditedNormals(originalMesh, mesh);
            totalDifference += difference;
            constexpr double kWarningThresholdDegrees = 1;
            if (difference.getMaxDegrees() > kWarningThresholdDegrees && mesh.hasNewNormals() &&
                !rebakesNormalMaps_ && output_.counts[Textures] > 0 && usesNormalMap(after_, mesh)) {
                report_.warnings.push_back(
                    std::format("mesh {} has a normal map that depends on the original normals; re-encode it "
                                "(--rebake-normal-maps) to keep the shading",
                                quoteText(mesh.name)));
            }
        }
        const std::string summary = totalDifference.comparedCount == 0 ? "added"
                                    : totalDifference.changedCount == 0
                                        ? "rewritten, with the same directions at rest"
                                        : std::format("{} changed, by up to {:.1f}°",
                                                      formatCount(totalDifference.changedCount, "normal"),
                                                      totalDifference.getMaxDegrees());
        addEdit(changedMeshCount, Normals,
                std::format("normals of {}: {}", describeItem(Meshes, changedMeshCount), summary));
        addEdit(
            morphTargetCount, MorphTargets,
            "normals of " + formatCount(morphTargetCount, morphTargetCount > 0 && after_.meshes[0].isKeyframed
                                                              ? "frame"
                                                              : "morph target"));
        addEdit(tangentMeshCount, Tangents,
                std::format("tangents of {}: {}", describeItem(Meshes, tangentMeshCount),
                            computeInventory(before_).counts[Tangents] > 0 ? "rebuilt" : "added"));
        addEdit(reversedFaceCount, Faces, "winding of " + describeItem(Faces, reversedFaceCount));
        isReplaced_[Normals] = changedMeshCount > 0;
        isReplaced_[Tangents] = tangentMeshCount > 0;
    }

    void addMaterialEdits() {
        for (std::size_t i = 0; i < before_.images.size(); ++i) {
            if (isImageReplaced(before_, after_, i))
                addEdit(1, Textures,
                        std::format("texture {} replaced by {}", quoteText(before_.images[i].name),
                                    quoteText(after_.images[i].name)));
        }
        for (std::size_t m = 0; m < after_.materials.size(); ++m) {
            const Material& original =
                before_.getMaterial(m < before_.materials.size() ? static_cast<Index>(m) : kInvalidIndex);
            if (original == after_.materials[m]) continue;
            const auto listDifferences = [&](const Material& other) {
                return listMaterialDifferences({&other, 1}, {&after_.materials[m], 1});
            };
            const std::vector<std::string> editedSettings = listDifferences(original);
            std::vector<std::string> lostSettings =
                m < output_.materials.size() ? listDifferences(output_.materials[m]) : editedSettings;
            std::erase_if(lostSettings, [&](const std::string& name) {
                return !std::ranges::contains(editedSettings, name);
            });
            const std::string name = "material " + quoteText(after_.materials[m].name);
            if (lostSettings.empty() || lostSettings != editedSettings) report_.changes.push_back(name);
            if (lostSettings.empty()) continue;
            report_.losesEdits = true;
            report_.lostFeatures.push_back(
                std::format("edits of {} ({})", name, joinStrings(lostSettings, ", ")));
        }
    }

    void addInventoryDifferences() {
        std::vector<std::string> keptItems{"positions"};
        for (std::size_t i = 0; i < ItemCount; ++i) {
            const auto item = static_cast<SceneInventory::Item>(i);
            const std::size_t sourceCount = source_.counts[item];
            const std::size_t outputCount = output_.counts[item];
            if (sourceCount > 0 && outputCount > 0 && !isReplaced_[item])
                keptItems.push_back(describeItem(item, outputCount));
            if (sourceCount == outputCount) continue;
            // Instancing, triangulation and merging change these counts without losing geometry.
            const bool isGeometry = item <= Meshes && outputCount > 0;
            if (outputCount < sourceCount && !isGeometry) {
                report_.lostFeatures.push_back(describeItem(item, sourceCount - outputCount) +
                                               (item == Textures ? " " + listLostTextures() : ""));
            } else if (item != Hierarchy && item != Normals) {
                report_.changes.push_back(sourceCount == 0 ? describeItem(item, outputCount) + " added"
                                                           : std::format("{} written for the source's {}",
                                                                         describeItem(item, outputCount),
                                                                         describeItem(item, sourceCount)));
            }
        }
        report_.preservedFeatures.insert_range(report_.preservedFeatures.begin(), keptItems);
        if (isPatch_) return;
        if (const auto settings = listMaterialDifferences(source_.materials, output_.materials);
            !settings.empty())
            report_.lostFeatures.push_back(
                std::format("material settings ({})", joinStrings(settings, ", ")));
        addLostMeshes();
    }

private:
    void addEdit(std::size_t editCount, SceneInventory::Item item, std::string description) {
        if (editCount > 0 && output_.counts[item] > 0) report_.changes.push_back(std::move(description));
        report_.losesEdits |= editCount > 0 && output_.counts[item] == 0;
    }

    [[nodiscard]] std::string listLostTextures() const {
        const std::vector<Index> usedImages = output_.findUsedImages();
        std::vector<std::string> names;
        for (Index i = 0; i < after_.images.size(); ++i) {
            if (!std::ranges::binary_search(usedImages, i)) names.push_back(after_.images[i].name);
        }
        return formatNameList(std::move(names));
    }

    void addLostMeshes() {
        const std::vector<std::string> names = getMeshDisplayNames(after_);
        std::vector<std::string> unusedNames;
        for (std::size_t m = 0; m < names.size(); ++m) {
            if (!isMeshWritten_[m] && after_.meshes[m].hasPrimitives()) unusedNames.push_back(names[m]);
        }
        if (!unusedNames.empty())
            report_.lostFeatures.push_back(formatCount(unusedNames.size(), "unused mesh", "unused meshes") +
                                           " " + formatNameList(unusedNames));
    }

    const Scene& before_;
    const Scene& after_;
    bool isPatch_;
    bool rebakesNormalMaps_;
    SceneInventory source_;
    const SceneInventory& output_;
    ExportReport& report_;
    std::vector<bool> isMeshWritten_;
    std::array<bool, ItemCount> isReplaced_{};
};

void reportExternalFiles(ExportPlan& plan) {
    for (const auto& [path, isCopied] : plan.externalFiles) {
        const std::string name = quoteText(plan.makeReference(path).string());
        if (isCopied) {
            plan.report.changes.push_back(
                std::format("{} included from outside the model's directory", name));
        } else {
            plan.report.preservedFeatures.push_back(std::format("reference to {}", name));
            plan.report.warnings.push_back(std::format(
                "{} is outside the model's directory, so it is referenced and not included", name));
        }
    }
}

}  // namespace

void completeReport(const Model& model, const Scene& edited, bool isPatch, ExportPlan& plan, Task& task) {
    ExportReport& report = plan.report;
    const std::vector<std::string> writerChanges = std::exchange(report.changes, {});
    ReportBuilder builder(model, edited, isPatch, plan);
    builder.addMeshEdits(task);
    builder.addMaterialEdits();
    builder.addInventoryDifferences();
    report.changes.append_range(writerChanges);
    for (const std::string& feature : model.extraFeatures) {
        const auto isReportedLost = [&](const std::string& entry) {
            return entry == feature || entry.starts_with(feature + " (");
        };
        if (std::ranges::none_of(report.lostFeatures, isReportedLost))
            (isPatch ? report.preservedFeatures : report.lostFeatures).push_back(feature);
    }
    reportExternalFiles(plan);
}

}  // namespace normalscope
