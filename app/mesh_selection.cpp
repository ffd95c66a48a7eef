#include "app/mesh_selection.h"

#include "core/base/text.h"
#include "core/platform/system.h"

#include <algorithm>

namespace normalscope {

MeshSelection matchMeshes(const Scene& scene, const std::vector<std::string>& patterns) {
    const auto matchesAnyPattern = [&](const std::string& name) {
        return std::ranges::any_of(patterns, [&](const std::string& pattern) {
            return pattern == name || platform::matchesGlob(pattern, name);
        });
    };
    MeshSelection selection;
    for (const std::string& name : getMeshDisplayNames(scene)) selection.push_back(matchesAnyPattern(name));
    for (const Node& node : scene.nodes) {
        if (node.mesh != kInvalidIndex && matchesAnyPattern(node.name)) selection[node.mesh] = true;
    }
    return selection;
}

MeshSelection selectMeshes(const Scene& scene, const std::vector<std::string>& patterns) {
    if (patterns.empty()) return {};
    MeshSelection selection = matchMeshes(scene, patterns);
    if (std::ranges::contains(selection, true)) return selection;
    constexpr std::size_t kMaxListedNameCount = 8;
    std::vector<std::string> names = getMeshDisplayNames(scene);
    names.resize(std::min(names.size(), kMaxListedNameCount));
    std::ranges::transform(names, names.begin(), quoteText);
    throwError(ErrorCode::InvalidArgument, "no mesh matches {}; the model has {}{}", quoteText(patterns[0]),
               joinStrings(names, ", "), selection.size() > kMaxListedNameCount ? " and more" : "");
}

void removeIgnoredFindings(const Scene& scene, const std::vector<IgnoreRule>& rules,
                           std::vector<Finding>& findings) {
    for (const IgnoreRule& rule : rules) {
        const MeshSelection isMatch = matchMeshes(scene, {rule.meshPattern});
        std::erase_if(findings, [&](const Finding& finding) {
            return finding.kind == rule.kind && isMatch[finding.mesh];
        });
    }
}

}  // namespace normalscope
