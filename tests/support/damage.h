#pragma once

#include "core/scene/reverse.h"
#include "tests/support/shapes.h"

namespace normalscope::testing {

/// Reverses the winding and negates the normals of the faces in `faceMask`. `Mesh::reversedFaces` records
/// them.
[[nodiscard]] Mesh reverseWithNormals(const Mesh& mesh, const FaceMask& faceMask);

/// Applies `reverseWithNormals` to each connected component, by vertex position, with probability `fraction`.
[[nodiscard]] Scene reverseRandomComponents(Scene scene, double fraction, Random& random);

}  // namespace normalscope::testing
