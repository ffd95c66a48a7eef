#include "core/edit/flat_panels.h"

#include "core/normals/average.h"
#include "core/normals/fans.h"
#include "core/normals/seams.h"

namespace normalscope {

FlatPanels computeFlatPanels(const Surface& surface, std::span<const Index> panelFaces) {
    // The faces of a panel differ by rounding, which must not split its vertices.
    const float maxPanelSquaredChord = toCreaseSquaredChord(1);
    const float maxBevelSquaredChord = toCreaseSquaredChord(kMaxBevelDegrees);
    const Mesh& mesh = surface.mesh;
    std::vector<bool> isPanel(mesh.getFaceCount());
    for (const Index face : panelFaces) isPanel[face] = !surface.faceNormals[face].isDegenerate();
    const auto getSquaredChord = [&](Index a, Index b) {
        return computeSquaredLength(surface.getCornerFaceNormal(a).unitNormal -
                                    surface.getCornerFaceNormal(b).unitNormal);
    };

    FlatPanels result;
    std::vector<bool> isDone(mesh.getCornerCount());
    std::vector<Index> panelCorners, otherCorners, splitCorners, coplanarCorners;
    const auto computePanelNormal = [&](Index corner) {
        coplanarCorners.assign_range(panelCorners | std::views::filter([&](Index c) {
                                         return getSquaredChord(c, corner) <= maxPanelSquaredChord;
                                     }));
        return averageCorners(surface, coplanarCorners, Weighting::Area);
    };
    for (const Index face : panelFaces) {
        for (Index corner = mesh.getFirstCorner(face);
             isPanel[face] && corner < mesh.getFirstCorner(face + 1); ++corner) {
            if (isDone[corner] || !mesh.normals.hasValue(corner)) continue;
            panelCorners = otherCorners = splitCorners = {};
            forEachFanCorner(surface, corner, [&](Index c) {
                if (!isDone[c] && mesh.normals.hasValue(c))
                    (isPanel[surface.topology->getCornerFace(c)] ? panelCorners : otherCorners).push_back(c);
                isDone[c] = true;
            });
            for (const Index c : panelCorners) result.replacements.push_back({c, computePanelNormal(c)});
            for (const Index c : otherCorners) {
                const Index nearest = std::ranges::min(
                    panelCorners, {}, [&](Index panelCorner) { return getSquaredChord(panelCorner, c); });
                if (getSquaredChord(nearest, c) > maxBevelSquaredChord) {
                    splitCorners.push_back(c);
                    continue;
                }
                result.replacements.push_back({c, computePanelNormal(nearest)});
                if (!surface.getCornerFaceNormal(c).isDegenerate())
                    result.bevelFaces.push_back(surface.topology->getCornerFace(c));
            }
            const vec3 splitNormal = averageCorners(surface, splitCorners, Weighting::Angle);
            for (const Index c : splitCorners) result.replacements.push_back({c, splitNormal});
        }
    }
    return result;
}

}  // namespace normalscope
