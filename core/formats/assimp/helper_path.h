#pragma once

#include "core/base/files.h"

namespace normalscope {

/// Sets the path of the helper executable that runs Assimp, and returns the previous one. A relative `path`,
/// such as the default, starts at the directory of the running executable. Not thread-safe.
Path setAssimpHelperPath(Path path);

// The installed CMake package defines this macro, so that a program finds the helper wherever the library is
// installed.
#ifdef NORMALSCOPE_INSTALLED_HELPER
[[gnu::used]] inline const bool kIsInstalledHelperSet =
    !setAssimpHelperPath(NORMALSCOPE_INSTALLED_HELPER).empty();
#endif

}  // namespace normalscope
