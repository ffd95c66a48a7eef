#pragma once

#include "core/base/buffer.h"
#include "core/base/names.h"
#include "core/scene/scene.h"

namespace normalscope {

enum class Severity : std::uint8_t { Error, Warning, Note };

constexpr auto getEnumNames(Severity /*tag*/) {
    return makeNameList("error", "warning", "note");
}

enum class FindingKind : std::uint8_t {
    FlippedFace,
    InsideOutShell,
    InvertedNormal,
    MisalignedNormals,
    InvalidNormal,
    NonUnitNormal,
    AmbiguousOrientation,
    SeamCrack,
    SmearedFlat,
    StaleTangent,
    TangentHandedness,
    InvertedGreenChannel,
    InvalidNormalMap,
    TJunction,
    DegenerateFace,
    DuplicateFace,
    NonManifoldEdge,
    NonOrientableShell,
    InwardShell,
    MissingNormals,
    MissingTangents,
    Faceted,
    OpenEdge,
    MirroredNode,
};

constexpr auto getEnumNames(FindingKind /*tag*/) {
    return makeNameList("flipped-face", "inside-out-shell", "inverted-normal", "misaligned-normals",
                        "invalid-normal", "non-unit-normal", "ambiguous-orientation", "seam-crack",
                        "smeared-flat", "stale-tangent", "tangent-handedness", "inverted-green-channel",
                        "invalid-normal-map", "t-junction", "degenerate-face", "duplicate-face",
                        "non-manifold-edge", "non-orientable-shell", "inward-shell", "missing-normals",
                        "missing-tangents", "faceted", "open-edge", "mirrored-node");
}

/// The type of a finding's elements. An edge is identified by its start corner.
enum class ElementKind : std::uint8_t { WholeMesh, Face, Corner, Edge, Vertex };

struct Finding {
    FindingKind kind;
    Index mesh;
    std::size_t
        count;  ///< In the unit that `describeFinding` reports, such as shells or stored normal values
    ElementKind elementKind;
    Buffer<Index> elements;
    Severity severity = Severity::Error;  ///< At most `getMaxSeverity(kind)`
    double visibleFraction = 0;           ///< The affected share of the scene's visible surface, in [0, 1]
    mat3 normalCorrection{1};             ///< Aligns the mesh's normals, if it also has `MisalignedNormals`
    std::string detail{};                 ///< For a normal map, its name and what it is
};

/// Returns the severity of `kind` when it is visible.
[[nodiscard]] Severity getMaxSeverity(FindingKind kind);
[[nodiscard]] bool isRepairable(FindingKind kind);
/// Whether `kind` is repaired only when it is named, because it may be deliberate or harmless.
[[nodiscard]] bool isRepairOptional(FindingKind kind);
/// Whether `kind` is about the image of a normal map, which its repair replaces.
[[nodiscard]] bool isNormalMapKind(FindingKind kind);
/// Whether the elements of `kind` are faces that its repair reverses.
[[nodiscard]] bool isWindingKind(FindingKind kind);

/// Returns a summary such as "20 flipped faces".
[[nodiscard]] std::string describeFinding(const Finding& finding);

/// Returns one sentence that describes the rendering artifact and how to repair it.
[[nodiscard]] const char* getExplanation(FindingKind kind);

/// Returns a phrase such as "12% of the visible surface" or "not visible".
[[nodiscard]] std::string describeVisibleFraction(double visibleFraction);

}  // namespace normalscope
