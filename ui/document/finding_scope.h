#pragma once

#include "core/diagnose/split_findings.h"

namespace normalscope {

/// Identifies findings, or parts of them, independently of edits. An unset member matches everything.
struct FindingScope {
    std::optional<FindingKind> kind{};
    std::optional<Index> mesh{};
    std::optional<Index> shell{};  ///< Requires `mesh`

    /// Returns whether `kind` and `mesh` match `finding`.
    [[nodiscard]] bool matches(const Finding& finding) const {
        return kind.value_or(finding.kind) == finding.kind && mesh.value_or(finding.mesh) == finding.mesh;
    }
    bool operator==(const FindingScope&) const = default;
};

/// Returns the parts of `findings` that lie in `scope`.
[[nodiscard]] std::vector<Finding> selectFindings(std::span<const SplitFinding> findings,
                                                  const FindingScope& scope);

/// Returns the parts of `findings` that lie in none of `scopes`.
[[nodiscard]] std::vector<SplitFinding> excludeFindings(std::span<const SplitFinding> findings,
                                                        std::span<const FindingScope> scopes);

}  // namespace normalscope
