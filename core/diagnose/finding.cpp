#include "core/diagnose/finding.h"

#include <format>

namespace normalscope {
namespace {

struct FindingText {
    const char* singular;
    const char* plural;
    const char* explanation;
};

const FindingText& getFindingText(FindingKind kind) {
    static constexpr std::array<FindingText, getEnumNames(FindingKind{}).size()> kFindingTexts{{
        {"flipped face", "flipped faces",
         "These faces have reversed winding, so they render dark or are culled; repair flips them."},
        {"inside-out shell", "inside-out shells",
         "The whole shell faces inward, so backface culling shows its interior; repair flips it."},
        {"inverted normal", "inverted normals",
         "These normals point into the surface and cause dark shading artifacts; repair flips them."},
        {"misaligned normal", "misaligned normals",
         "All normals use other axes than the positions, so light comes from the wrong direction; repair "
         "rotates or mirrors them."},
        {"invalid normal", "invalid normals",
         "These normals are zero or not finite and render black; repair recomputes them from the adjacent "
         "faces."},
        {"non-unit normal", "non-unit normals",
         "These normals are not unit length, so lighting is too bright or too dark; repair normalizes them."},
        {"shell with ambiguous orientation", "shells with ambiguous orientation",
         "These shells show their back faces, which may be deliberate; they are flipped only on request."},
        {"cracked seam edge", "cracked seam edges",
         "Normals differ across a UV seam, a material border or a border between meshes, and cause a visible "
         "line on a smooth surface; repair merges them."},
        {"smeared flat panel", "smeared flat panels",
         "These flat panels share normals with their bevels or neighbors, so they shade like a pillow; "
         "repair flattens them and keeps bevels smooth."},
        {"corner with a stale tangent", "corners with stale tangents",
         "These tangents are not perpendicular to their normals and distort the normal map; recompute the "
         "tangents."},
        {"face with contradicting tangents", "faces with contradicting tangents",
         "These tangents point against their UVs, as on a mirrored half, so bumps are lit from the wrong "
         "side; repair recomputes them."},
        {"normal map with inverted green", "normal maps with inverted green",
         "The map is in the other convention (DirectX or OpenGL) than its tangents, so bumps are lit from "
         "the wrong side; repair inverts green. Inverted red looks the same, so check the result."},
        {"invalid normal map", "invalid normal maps",
         "The image is a height map, or an object-space, gamma-encoded or two-channel map, so the surface is "
         "lit wrongly; repair converts it."},
        {"T-junction", "T-junctions",
         "These vertices lie on another face's edge, which can show a crack or a line; recompute smooths "
         "across them, and a modeling application can connect them."},
        {"degenerate face", "degenerate faces",
         "These faces have zero area and cause invalid normals in other tools; delete them in a modeling "
         "application."},
        {"duplicate face", "duplicate faces",
         "These faces coincide with other faces and cause z-fighting; delete them in a modeling "
         "application."},
        {"non-manifold edge", "non-manifold edges",
         "More than two faces share these edges, so shading and 3D printing are ambiguous; split the edges "
         "in a modeling application."},
        {"non-orientable shell", "non-orientable shells",
         "The shell has no consistent winding, like a Möbius strip, so part of it shades incorrectly; split "
         "it in a modeling application."},
        {"inward shell", "inward shells",
         "These shells face what they enclose, like a room, a sky dome or an outline hull; no repair is "
         "needed."},
        {"face without normals", "faces without normals",
         "The file stores no normals here, so each application generates its own; recompute to store them."},
        {"normal-mapped face without tangents", "normal-mapped faces without tangents",
         "Each engine generates its own tangents, which may not be those of the baker; repair stores "
         "MikkTSpace tangents."},
        {"faceted face", "faceted faces",
         "Every face is flat shaded, so curved surfaces look faceted; recompute to smooth them."},
        {"open edge", "open edges",
         "These boundary edges are valid on an open surface but are holes in a solid; fill holes in a "
         "modeling application."},
        {"mirrored node", "mirrored nodes",
         "A negative scale mirrors this mesh, and tools that ignore it render the mesh inside out; no repair "
         "is needed."},
    }};
    return kFindingTexts.at(static_cast<std::size_t>(kind));
}

}  // namespace

Severity getMaxSeverity(FindingKind kind) {
    if (kind < FindingKind::AmbiguousOrientation) return Severity::Error;
    return kind < FindingKind::InwardShell ? Severity::Warning : Severity::Note;
}

bool isRepairable(FindingKind kind) {
    return kind <= FindingKind::InvalidNormalMap || kind == FindingKind::MissingTangents;
}

bool isRepairOptional(FindingKind kind) {
    return kind == FindingKind::AmbiguousOrientation || kind == FindingKind::MissingTangents;
}

bool isNormalMapKind(FindingKind kind) {
    return kind == FindingKind::InvertedGreenChannel || kind == FindingKind::InvalidNormalMap;
}

bool isWindingKind(FindingKind kind) {
    return kind == FindingKind::FlippedFace || kind == FindingKind::InsideOutShell ||
           kind == FindingKind::AmbiguousOrientation;
}

std::string describeFinding(const Finding& finding) {
    if (finding.elementKind == ElementKind::Vertex && finding.kind == FindingKind::MissingNormals) {
        return formatCount(finding.count, "point") + " without normals";
    }
    return formatCount(finding.count, getFindingText(finding.kind).singular,
                       getFindingText(finding.kind).plural) +
           (finding.detail.empty() ? "" : " (" + finding.detail + ")");
}

const char* getExplanation(FindingKind kind) {
    return getFindingText(kind).explanation;
}

std::string describeVisibleFraction(double visibleFraction) {
    if (visibleFraction == 0) return "not visible";
    const double percent = 100 * std::min(visibleFraction, 1.0);
    return (percent < 0.01 ? "under 0.01"
            : percent < 10 ? std::format("{:.2g}", percent)
                           : std::format("{:.0f}", percent)) +
           "% of the visible surface";
}

}  // namespace normalscope
