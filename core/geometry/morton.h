#pragma once

#include "core/base/buffer.h"
#include "core/base/math.h"

namespace normalscope {

inline constexpr int kMortonLevels = 10;

/// Sorts `positions` in Morton order within their bounding cube. Each entry holds the Morton code (three
/// bits per level) in its high 32 bits and the position index in its low 32 bits.
[[nodiscard]] Array<std::uint64_t> computeMortonOrder(std::span<const vec3> positions);

}  // namespace normalscope
