#pragma once

// Overlays use the Okabe-Ito palette and the heat map approximates viridis. Both are colorblind-safe.

#include "core/diagnose/finding.h"

namespace normalscope::colors {

inline constexpr vec3 kOrange{0.9F, 0.62F, 0};
inline constexpr vec3 kSkyBlue{0.34F, 0.71F, 0.91F};
inline constexpr vec3 kGreen{0, 0.62F, 0.45F};
inline constexpr vec3 kYellow{0.94F, 0.89F, 0.26F};
inline constexpr vec3 kBlue{0, 0.45F, 0.7F};
inline constexpr vec3 kVermilion{0.84F, 0.37F, 0};
inline constexpr vec3 kPurple{0.8F, 0.47F, 0.65F};

inline constexpr vec3 kDarkBackground{0.145F, 0.155F, 0.175F};
inline constexpr vec3 kLightBackground{0.86F, 0.875F, 0.9F};
inline constexpr vec3 kHardEdge = kBlue;
inline constexpr vec3 kBoundaryEdge = kYellow;
inline constexpr vec3 kUvSeam = kPurple;
inline constexpr vec3 kTangent = kVermilion;
inline constexpr vec3 kBitangent = kGreen;
inline constexpr vec3 kNonManifoldEdge = kVermilion;
inline constexpr std::array<vec3, 3> kAxes{kVermilion, kGreen, kSkyBlue};
inline constexpr std::array<vec3, 5> kHeatMap{vec3(0.27F, 0, 0.33F), vec3(0.23F, 0.32F, 0.55F),
                                              vec3(0.13F, 0.57F, 0.55F), vec3(0.37F, 0.79F, 0.38F),
                                              vec3(0.99F, 0.91F, 0.15F)};

[[nodiscard]] inline vec3 getFindingColor(const Finding& finding) {
    switch (finding.kind) {
        case FindingKind::InvertedNormal: return kPurple;
        case FindingKind::InvalidNormal:
        case FindingKind::NonUnitNormal: return kOrange;
        default:
            return std::array{kVermilion, kYellow, kGreen}.at(static_cast<std::size_t>(finding.severity));
    }
}

}  // namespace normalscope::colors
