#pragma once

#include "core/base/math.h"

namespace normalscope {

/// A matrix as `outerRotation * scale * innerRotation`.
struct SingularValueDecomposition {
    dmat3 outerRotation;
    dvec3 scale;  ///< One component is negative if the matrix mirrors
    dmat3 innerRotation;
};

/// Uses one-sided Jacobi rotations, so `innerRotation` is the identity if the columns of `matrix` are
/// orthogonal.
[[nodiscard]] SingularValueDecomposition decomposeMatrix(dmat3 matrix);

}  // namespace normalscope
