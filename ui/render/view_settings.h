#pragma once

#include "core/base/files.h"
#include "core/normals/normal_settings.h"
#include "core/scene/scene.h"
#include "ui/render/presets.h"

#include <set>

namespace normalscope {

enum class ShadingMode : std::uint8_t {
    Flat,
    Gouraud,
    Phong,
    Normals,
    Orientation,
    Deviation,
    Zebra,
    Matcap,
    Pbr,
    Handedness
};
constexpr auto getEnumNames(ShadingMode /*tag*/) {
    return makeNameList("flat", "gouraud", "phong", "normals", "orientation", "deviation", "zebra", "matcap",
                        "pbr", "handedness");
}

[[nodiscard]] constexpr bool isLit(ShadingMode mode) {
    return mode <= ShadingMode::Phong || mode == ShadingMode::Pbr;
}

[[nodiscard]] constexpr bool appliesNormalMaps(ShadingMode mode) {
    using enum ShadingMode;
    return mode == Phong || mode == Pbr || mode == Normals || mode == Zebra || mode == Matcap;
}

[[nodiscard]] inline ShadingMode getDefaultShadingMode(const Scene& scene) {
    return std::ranges::any_of(scene.materials,
                               [](const Material& material) { return material.pbr.has_value(); })
               ? ShadingMode::Pbr
               : ShadingMode::Phong;
}

enum class ArrowKind : std::uint8_t { None, Vertex, Face, Tangent };
constexpr auto getEnumNames(ArrowKind /*tag*/) {
    return makeNameList("none", "vertex", "face", "tangent");
}

enum class BackFaceMode : std::uint8_t { Auto, Cull, Tint, Show };
constexpr auto getEnumNames(BackFaceMode /*tag*/) {
    return makeNameList("auto", "cull", "tint", "show");
}

enum class StandardView : std::uint8_t { Front, Side, Top, Iso, Back, Left, Right, Bottom };
constexpr auto getEnumNames(StandardView /*tag*/) {
    return makeNameList("front", "side", "top", "iso", "back", "left", "right", "bottom");
}

struct ArrowStyle {
    ArrowKind kind = ArrowKind::Vertex;
    float lengthScale = 1;  ///< Multiplies the default length, which depends on the model and the zoom
    float density = 1;      ///< Multiplies the number of arrows per unit of screen length
    vec3 color{0.25F, 0.8F, 0.95F};

    bool operator==(const ArrowStyle&) const = default;
};

/// Pairs of a mesh index and a submesh index.
using SubmeshSet = std::set<std::pair<Index, Index>>;

/// A plane across a world axis that hides what lies on its positive side.
struct SectionPlane {
    bool isEnabled = false;
    int axis = 1;
    double position = 0.5;  ///< From 0 to 1 across the model's bounds
    bool isFlipped = false;

    bool operator==(const SectionPlane&) const = default;
};

/// Display settings shared by the viewport and the `render` command.
struct ViewSettings {
    ShadingMode shadingMode = ShadingMode::Phong;
    ArrowStyle arrowStyle;
    Lighting lighting = getLightingPresets()[0].lights;
    Path environment = "studio";    ///< See `loadEnvironment`
    float environmentRotation = 0;  ///< Degrees around the up axis
    float environmentIntensity = 1;
    Path matcap = "clay";  ///< See `loadMatcap`
    SectionPlane section{};
    bool showTextures = true;
    bool showNormalMaps = true;
    bool showVertexColors = true;
    bool showWireframe = false;
    bool showSpecialEdges = false;  ///< Hard, boundary and non-manifold edges
    bool showUvSeams = false;
    BackFaceMode backFaceMode = BackFaceMode::Auto;
    bool showGrid = true;
    bool useLightBackground = false;
    bool showSplitView = false;  ///< Original normals on the left, current normals on the right
    float splitPosition = 0.5F;
    float deviationRange = 30;  ///< The upper limit of the heat map, in degrees
    /// Recompute a deforming mesh's normals from each pose, instead of blending or skinning them.
    bool useLiveNormals = false;
    Weighting liveNormalWeighting = Weighting::Angle;

    /// The heat map compares the two sides itself.
    [[nodiscard]] bool isSplit() const { return showSplitView && shadingMode != ShadingMode::Deviation; }
    bool operator==(const ViewSettings&) const = default;
};

}  // namespace normalscope
