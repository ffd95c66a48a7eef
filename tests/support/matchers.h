#pragma once

#include "tests/support/files.h"

#include <gmock/gmock.h>

namespace glm {

template <length_t N, class T>
std::ostream& operator<<(std::ostream& out, const vec<N, T>& v) {
    for (length_t i = 0; i < N; ++i) out << (i == 0 ? "(" : ", ") << +v[i];
    return out << ")";
}

}  // namespace glm

namespace normalscope::testing {

using ::testing::AllOf;
using ::testing::AnyOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::UnorderedElementsAre;

/// Matches a vector whose first three components are within a distance of 2e-4 of (x, y, z).
MATCHER_P3(Near, x, y, z, "") {
    return glm::distance(dvec3(arg), dvec3(x, y, z)) < 2e-4;
}

template <class T>
[[nodiscard]] std::vector<T> toVector(const Buffer<T>& buffer) {
    return {buffer.begin(), buffer.end()};
}

/// Returns the maximum angle between the corner normals `a` and `b`, which have the same corner count.
[[nodiscard]] inline double computeMaxAngleDegrees(const IndexedAttribute<vec3>& a,
                                                   const IndexedAttribute<vec3>& b) {
    double maxDegrees = 0;
    for (Index c = 0; c < a.indices.size(); ++c) {
        maxDegrees =
            std::max(maxDegrees, isValidDirection(b.at(c)) ? computeAngleDegrees(a.at(c), b.at(c)) : 180);
    }
    return maxDegrees;
}

[[nodiscard]] inline Mesh recomputeMeshNormals(const Mesh& mesh, const NormalSettingsRequest& settings = {}) {
    return recomputeSceneNormals(makeScene(mesh), settings).meshes[0];
}

/// Computes normals with `settings` and marks them as read from a file.
[[nodiscard]] inline Mesh bakeStoredNormals(const Mesh& mesh, const NormalSettingsRequest& settings = {}) {
    Mesh result = recomputeMeshNormals(mesh, settings);
    result.normalSource = NormalSource::File;
    return result;
}

}  // namespace normalscope::testing
