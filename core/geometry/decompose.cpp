#include "core/geometry/decompose.h"

#include <tuple>

namespace normalscope {

SingularValueDecomposition decomposeMatrix(dmat3 matrix) {
    constexpr double kMaxOrthogonalCosine = 1e-7;
    dmat3 inverseRotation(1);
    for (int step = 0; step < 60; ++step) {
        const int p = step % 3;
        const int q = (step + 1) % 3;
        const double product = glm::dot(matrix[p], matrix[q]);
        if (std::abs(product) <= kMaxOrthogonalCosine * glm::length(matrix[p]) * glm::length(matrix[q]))
            continue;
        // The smaller of the two possible angles makes the iteration converge.
        const double angle =
            std::atan(2 * product / (computeSquaredLength(matrix[p]) - computeSquaredLength(matrix[q]))) / 2;
        for (dmat3* m : {&matrix, &inverseRotation}) {
            std::tie((*m)[p], (*m)[q]) = std::pair(std::cos(angle) * (*m)[p] + std::sin(angle) * (*m)[q],
                                                   std::cos(angle) * (*m)[q] - std::sin(angle) * (*m)[p]);
        }
    }
    // The frame starts from the longest column, because the others may be zero.
    const dvec3 lengths(glm::length(matrix[0]), glm::length(matrix[1]), glm::length(matrix[2]));
    const int first = lengths.x >= std::max(lengths.y, lengths.z) ? 0 : lengths.y >= lengths.z ? 1 : 2;
    const int second =
        lengths[(first + 1) % 3] >= lengths[(first + 2) % 3] ? (first + 1) % 3 : (first + 2) % 3;
    const int third = 3 - first - second;
    dmat3 frame;
    frame[first] = lengths[first] > 0 ? matrix[first] / lengths[first] : dvec3(1, 0, 0);
    frame[second] = lengths[second] > kMaxOrthogonalCosine * lengths[first]
                        ? matrix[second] / lengths[second]
                        : dvec3(computePerpendicular(frame[first]));
    frame[third] = glm::cross(frame[(third + 1) % 3], frame[(third + 2) % 3]);
    return {frame,
            {glm::dot(frame[0], matrix[0]), glm::dot(frame[1], matrix[1]), glm::dot(frame[2], matrix[2])},
            glm::transpose(inverseRotation)};
}

}  // namespace normalscope
