#pragma once

#include "core/base/task.h"
#include "core/diagnose/finding.h"
#include "core/scene/scene.h"

namespace normalscope {

class NormalMapCache;
class SurfaceCache;

/// Narrower scopes are faster.
enum class CheckScope : std::uint8_t {
    All,
    Repairable,  ///< Only kinds that satisfy `isRepairable`
    Winding,     ///< Only kinds that satisfy `isWindingKind`, and `InwardShell`; without measuring visibility
};

struct CheckOptions {
    CheckScope scope = CheckScope::All;
    SurfaceCache* cache = nullptr;
    NormalMapCache* normalMapCache = nullptr;
};

/// Returns the findings in `scene`, ordered by severity, kind and descending visible fraction.
[[nodiscard]] std::vector<Finding> checkScene(const Scene& scene, Task& task,
                                              const CheckOptions& options = {});

}  // namespace normalscope
