#pragma once

#include "core/scene/scene.h"

namespace normalscope {

/// Returns the transform from the coordinates of `source` to those of `target`. It scales only if both
/// declare a unit, and rotates only if both declare an up axis.
[[nodiscard]] dmat4 computeUnitConversion(const Scene& source, const Scene& target);

/// Returns `source` in the coordinates of `target`, under a new root node if they differ.
[[nodiscard]] Scene convertUnits(Scene source, const Scene& target);

/// Returns the meters in a unit as 3MF or AMF names it, such as "millimeter".
[[nodiscard]] std::optional<double> parseUnitName(std::string_view name);

/// Returns a symbol such as "mm", or a phrase such as "units of 0.2 m".
[[nodiscard]] std::string describeUnit(double metersPerUnit);

/// Returns a phrase such as "cm, y up", which is empty if `scene` declares neither.
[[nodiscard]] std::string describeCoordinateSystem(const Scene& scene);

/// Returns a phrase such as "10 × 10 × 20 mm, z up".
[[nodiscard]] std::string describeDimensions(const Scene& scene, const dvec3& size);

}  // namespace normalscope
