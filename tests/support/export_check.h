#pragma once

#include "core/io/export.h"

namespace normalscope::testing {

/// Exports `edited` to `path` and reads it back. Returns each way in which the output contradicts the
/// recorded inventory, the report or `edited`.
[[nodiscard]] std::vector<std::string> findExportMismatches(const std::shared_ptr<const Model>& model,
                                                            const Scene& edited, const Path& path);

}  // namespace normalscope::testing
