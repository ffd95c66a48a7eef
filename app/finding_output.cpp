#include "app/finding_output.h"

#include "core/base/text.h"

#include <ranges>

namespace normalscope {
namespace {

/// Returns the zero-based file indices of the first faces or vertices of `finding`.
std::vector<Index> getFileElementIndices(const Finding& finding, const Mesh& mesh) {
    constexpr std::size_t kMaxListedCount = 100;
    std::vector<Index> fileIndices;
    for (std::size_t i = 0; i < finding.elements.size() && fileIndices.size() < kMaxListedCount; ++i) {
        const Index element = finding.elements[i];
        const Index fileIndex = finding.elementKind == ElementKind::Vertex
                                    ? mesh.getSourceVertexIndex(element)
                                    : mesh.getSourceFaceIndex(finding.elementKind == ElementKind::Face
                                                                  ? element
                                                                  : mesh.findCornerFace(element));
        if (fileIndices.empty() || fileIndices.back() != fileIndex) fileIndices.push_back(fileIndex);
    }
    return fileIndices;
}

}  // namespace

nlohmann::ordered_json toJson(const Scene& scene, const std::vector<Finding>& findings) {
    const std::vector<std::string> meshNames = getMeshDisplayNames(scene);
    auto json = nlohmann::ordered_json::array();
    for (const Finding& finding : findings) {
        json.push_back({{"kind", getEnumName(finding.kind)},
                        {"severity", getEnumName(finding.severity)},
                        {"mesh", meshNames[finding.mesh]},
                        {"count", finding.count},
                        {"visible_fraction", finding.visibleFraction},
                        {finding.elementKind == ElementKind::Vertex ? "vertices" : "faces",
                         getFileElementIndices(finding, scene.meshes[finding.mesh])},
                        {"explanation", getExplanation(finding.kind)}});
    }
    return json;
}

std::vector<std::string> formatFindings(const Scene& scene, const std::vector<Finding>& findings) {
    constexpr std::size_t kMaxListedMeshCount = 10;
    const std::vector<std::string> meshNames = getMeshDisplayNames(scene);
    const auto isSameGroup = [](const Finding& a, const Finding& b) {
        return a.kind == b.kind && a.severity == b.severity;
    };
    std::vector<std::string> lines;
    for (const auto group : findings | std::views::chunk_by(isSameGroup)) {
        Finding total = group.front();
        for (const Finding& finding : group | std::views::drop(1)) {
            total.count += finding.count;
            total.visibleFraction += finding.visibleFraction;
        }
        const auto describe = [](const Finding& finding, const std::string& location) {
            return std::format("{} in {}, {}", describeFinding(finding), location,
                               describeVisibleFraction(finding.visibleFraction));
        };
        lines.push_back(
            std::format("  {:<7}  {}: {}", getEnumName(total.severity), getEnumName(total.kind),
                        describe(total, group.size() == 1 ? quoteText(meshNames[total.mesh])
                                                          : formatCount(group.size(), "mesh", "meshes"))));
        for (const Finding& finding : group | std::views::take(group.size() > 1 ? kMaxListedMeshCount : 0)) {
            lines.push_back(
                std::format("{:13}{}", "", describe(finding, quoteText(meshNames[finding.mesh]))));
        }
        if (group.size() > kMaxListedMeshCount) {
            lines.push_back(
                std::format("{:13}and {} more, which --json lists", "", group.size() - kMaxListedMeshCount));
        }
        lines.push_back(std::format("{:11}{}", "", getExplanation(total.kind)));
    }
    return lines;
}

}  // namespace normalscope
