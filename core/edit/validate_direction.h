#pragma once

#include "core/base/math.h"
#include "core/base/text.h"

namespace normalscope {

/// Throws `Error` unless a user's `direction` can be normalized.
inline void validateDirection(const dvec3& direction) {
    if (isValidDirection(direction)) return;
    throwError(ErrorCode::InvalidArgument, "the direction ({}, {}, {}) must be finite and not zero",
               direction.x, direction.y, direction.z);
}

}  // namespace normalscope
