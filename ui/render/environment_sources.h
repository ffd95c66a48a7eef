#pragma once

#include "core/base/files.h"
#include "core/base/math.h"

#include <functional>

namespace normalscope {

/// Returns the linear radiance that arrives from a unit direction.
using RadianceFunction = std::function<vec3(const vec3& direction)>;

/// See `loadEnvironment`.
[[nodiscard]] RadianceFunction makeRadianceFunction(const Path& source);

}  // namespace normalscope
