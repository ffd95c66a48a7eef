#pragma once

#include "core/base/parallel.h"
#include "core/geometry/surface.h"

namespace normalscope {

/// Normals (`vec3`) or tangents (`vec4`) for a list of corners.
template <class T>
struct CornerValues {
    Array<T> values;
    /// One array per morph target, parallel to `values`. An empty array means zero deltas.
    std::vector<Array<vec3>> morphDeltas;
};

/// Returns the values of `mesh` at `corners`.
template <class T>
[[nodiscard]] CornerValues<T> gatherCornerValues(const Mesh& mesh, std::span<const Index> corners);

/// Writes `newValues` to `corners`, which must be in ascending order, and leaves all other corners unchanged.
/// A stored value is overwritten if no other corner needs it; otherwise the new value is appended.
template <class T>
void assignCornerValues(Surface& surface, std::span<const Index> corners, const CornerValues<T>& newValues);

template <class T>
[[nodiscard]] Buffer<vec3> computeDeltas(const Buffer<T>& restValues, const Buffer<T>& morphedValues) {
    return generateArray(restValues.size(),
                         [&](Index i) { return vec3(morphedValues[i]) - vec3(restValues[i]); });
}

/// Gives `surface` the locks and the locked normals of `source`, which has the same corners.
void copyLockedNormals(const Mesh& source, Surface& surface);

}  // namespace normalscope
