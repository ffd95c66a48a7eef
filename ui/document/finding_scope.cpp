#include "ui/document/finding_scope.h"

namespace normalscope {

std::vector<Finding> selectFindings(std::span<const SplitFinding> findings, const FindingScope& scope) {
    std::vector<Finding> selectedFindings;
    for (const auto& [finding, shells] : findings) {
        if (!scope.matches(finding)) continue;
        if (!scope.shell) {
            selectedFindings.push_back(finding);
        } else if (const auto shell = std::ranges::find(shells, *scope.shell, &ShellFinding::shell);
                   shell != shells.end()) {
            selectedFindings.push_back(shell->finding);
        }
    }
    return selectedFindings;
}

std::vector<SplitFinding> excludeFindings(std::span<const SplitFinding> findings,
                                          std::span<const FindingScope> scopes) {
    std::vector<SplitFinding> remainingFindings;
    for (const SplitFinding& splitFinding : findings) {
        const auto isExcluded = [&](std::optional<Index> shell) {
            return std::ranges::any_of(scopes, [&](const FindingScope& scope) {
                return scope.shell == shell && scope.matches(splitFinding.finding);
            });
        };
        if (isExcluded(std::nullopt)) continue;
        SplitFinding remainder = splitFinding;
        if (std::erase_if(remainder.shells,
                          [&](const ShellFinding& shell) { return isExcluded(shell.shell); }) > 0) {
            if (remainder.shells.empty()) continue;
            remainder.finding = mergeShellFindings(remainder.shells);
        }
        remainingFindings.push_back(std::move(remainder));
    }
    return remainingFindings;
}

}  // namespace normalscope
