#pragma once

#include "core/base/math.h"

#include <array>

namespace normalscope {

/// Lookup table of the unit normals that an MD2 vertex indexes with its normal byte.
extern const std::array<vec3, 162> kMd2Normals;

/// Returns the index of the `kMd2Normals` entry nearest to `direction`. The maximum error is 10.8°.
[[nodiscard]] std::uint8_t findNearestMd2Normal(const vec3& direction);

}  // namespace normalscope
