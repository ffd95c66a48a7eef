#pragma once

#include "core/base/task.h"
#include "core/diagnose/finding.h"

#include <functional>
#include <span>

namespace normalscope {

/// Repairs the elements of `findings`, which must describe `scene`; seams and tangents are repaired in the
/// whole mesh. Findings that are not repairable are skipped, and meshes without a finding share their buffers
/// with the input.
[[nodiscard]] Scene repairFindings(Scene scene, std::span<const Finding> findings, Task& task);

/// Reduces `findings`, which describe `scene`, to those that are to be repaired.
using FindingFilter = std::function<void(const Scene& scene, std::vector<Finding>& findings)>;

/// The default `FindingFilter`.
void keepOnlyErrors(const Scene& scene, std::vector<Finding>& findings);

struct RepairResult {
    Scene scene;
    std::vector<Finding> remainingFindings;  ///< Pass the filter, but could not be repaired
};

/// Alternates `checkScene` and `repairFindings` until no finding passes `filter`, because one repair can
/// expose another defect.
[[nodiscard]] RepairResult repairScene(Scene scene, Task& task, const FindingFilter& filter = keepOnlyErrors);

}  // namespace normalscope
