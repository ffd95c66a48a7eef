#pragma once

#include "core/base/files.h"

#include <vector>

namespace normalscope {

/// In ascending order.
struct ModelFiles {
    std::vector<Path> readable;
    std::vector<Path> unsupported;
};

/// Searches `directory` and its subdirectories, except for hidden ones and `excludedDirectory`.
[[nodiscard]] ModelFiles findModelFiles(const Path& directory, const Path& excludedDirectory = {});

}  // namespace normalscope
