#pragma once

#include "core/scene/mesh.h"

namespace normalscope {

/// One flag per face.
using FaceMask = Buffer<std::uint8_t>;

/// Reverses the winding of the faces set in `faceMask`. Attribute indices are reordered with their
/// corners; attribute values are unchanged.
[[nodiscard]] Mesh reverseFaces(Mesh mesh, const FaceMask& faceMask);

/// Returns the index that `corner` has after the winding of `face` is reversed.
[[nodiscard]] inline Index getReversedCorner(const Mesh& mesh, Index face, Index corner) {
    return mesh.getFirstCorner(face) + mesh.getFirstCorner(face + 1) - 1 - corner;
}

}  // namespace normalscope
