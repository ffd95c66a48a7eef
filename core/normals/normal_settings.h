#pragma once

#include "core/base/names.h"
#include "core/scene/mesh.h"

namespace normalscope {

enum class Weighting : std::uint8_t { Uniform, Area, Angle, AreaAngle, Max, Adaptive };

constexpr auto getEnumNames(Weighting /*tag*/) {
    return makeNameList("uniform", "area", "angle", "area-angle", "max", "adaptive");
}

inline constexpr std::array kClassicWeightings{Weighting::Angle, Weighting::Uniform, Weighting::Area,
                                               Weighting::AreaAngle, Weighting::Max};

/// Determines which edges are hard.
enum class HardEdgeRule : std::uint8_t {
    Angle,   ///< Edges whose dihedral angle exceeds the crease angle
    Groups,  ///< Boundaries between smoothing groups
    Stored,  ///< Edges across which the mesh's current normals are split
};

constexpr auto getEnumNames(HardEdgeRule /*tag*/) {
    return makeNameList("angle", "groups", "stored");
}

inline constexpr double kDefaultCreaseDegrees = 42;
inline constexpr double kFullySmoothDegrees = 180;

/// Parameters of normal computation. If the mesh lacks the data for `hardEdgeRule`, `crease` applies.
struct NormalSettings {
    Weighting weighting = Weighting::Angle;
    double crease = kDefaultCreaseDegrees;  ///< Degrees
    HardEdgeRule hardEdgeRule = HardEdgeRule::Angle;

    bool operator==(const NormalSettings&) const = default;
};

/// Settings requested by the user; unset fields are resolved per mesh.
struct NormalSettingsRequest {
    Weighting weighting = Weighting::Angle;
    std::optional<double> crease{};
    std::optional<HardEdgeRule> hardEdgeRule{};

    /// Throws `Error` if `crease` is below 180° for a keyframed mesh, whose format cannot store hard edges.
    [[nodiscard]] NormalSettings resolveForMesh(const Mesh& mesh) const;

    bool operator==(const NormalSettingsRequest&) const = default;
};

[[nodiscard]] bool hasMultipleSmoothingGroups(const Mesh& mesh);

}  // namespace normalscope
