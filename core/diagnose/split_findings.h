#pragma once

#include "core/base/task.h"
#include "core/diagnose/finding.h"

namespace normalscope {

class SurfaceCache;

/// The elements of a finding that lie in one shell. `finding` has the severity and visible fraction of the
/// whole.
struct ShellFinding {
    Index shell;  ///< Index in `Shells`, which edits preserve; `kInvalidIndex` for faces in no shell
    Finding finding;
};

struct SplitFinding {
    Finding finding;
    /// By descending element count. Empty unless the finding can be repaired one shell at a time.
    std::vector<ShellFinding> shells;
};

/// `findings` must describe `scene`.
[[nodiscard]] std::vector<SplitFinding> splitFindingsByShell(const Scene& scene,
                                                             std::span<const Finding> findings,
                                                             SurfaceCache& cache, Task& task);

/// Returns the union of `shells`, which must be at least one shell of one finding.
[[nodiscard]] Finding mergeShellFindings(std::span<const ShellFinding> shells);

}  // namespace normalscope
