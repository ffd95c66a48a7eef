#pragma once

#include "core/normals/normal_settings.h"
#include "tests/support/shapes.h"

namespace normalscope::testing {

enum class SurfaceKind : std::uint8_t { Smooth, Extruded, Cad, Noisy, Extracted };
constexpr auto getEnumNames(SurfaceKind /*tag*/) {
    return makeNameList("smooth", "extruded", "CAD", "noisy", "extracted");
}

/// A mesh whose stored normals are the analytic normals of the surface that it samples.
struct ExactSurface {
    std::string name;
    SurfaceKind kind;
    Mesh mesh;
};

[[nodiscard]] std::vector<ExactSurface> makeExactSurfaces(unsigned seed);

/// Returns the mean angular error over the welded vertices, with fully smooth normals.
[[nodiscard]] double computeMeanErrorDegrees(const ExactSurface& surface, Weighting weighting);

}  // namespace normalscope::testing
