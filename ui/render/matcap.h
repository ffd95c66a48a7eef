#pragma once

#include "core/base/files.h"
#include "ui/render/mipmaps.h"

#include <array>

namespace normalscope {

inline constexpr std::array kBuiltInMatcaps{"clay", "wax", "chrome", "jade"};

/// `source` is one of `kBuiltInMatcaps`, or the path of an image of a lit sphere that fills it. Throws
/// `Error` if it cannot be read.
[[nodiscard]] std::shared_ptr<const MipChain> loadMatcap(const Path& source);

}  // namespace normalscope
