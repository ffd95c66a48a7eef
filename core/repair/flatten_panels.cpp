#include "core/repair/flatten_panels.h"

#include "core/edit/flat_panels.h"
#include "core/normals/average.h"
#include "core/normals/seams.h"

namespace normalscope {

namespace {

/// Follows the bevels in `bevelFaces` to the much larger faces on their far side, such as the wall of a
/// cylinder, and gives the fans there the normals of those faces.
void straightenWalls(const Surface& surface, std::vector<Index> bevelFaces, std::vector<bool>& isDone,
                     std::vector<NormalReplacement>& replacements) {
    constexpr int kMaxSegmentCount = 8;
    constexpr float kMinAreaRatio = 4;
    const Mesh& mesh = surface.mesh;
    std::vector<Index> corners, wallCorners;
    for (int segment = 0; segment < kMaxSegmentCount; ++segment) {
        for (const Index face : std::exchange(bevelFaces, {})) {
            for (Index corner = mesh.getFirstCorner(face); corner < mesh.getFirstCorner(face + 1); ++corner) {
                if (isDone[corner] || !mesh.normals.hasValue(corner)) continue;
                corners = wallCorners = {};
                forEachFanCorner(surface, corner, [&](Index c) {
                    if (isDone[c] || !mesh.normals.hasValue(c)) return;
                    isDone[c] = true;
                    corners.push_back(c);
                    if (surface.getCornerFaceNormal(c).area > kMinAreaRatio * surface.faceNormals[face].area)
                        wallCorners.push_back(c);
                });
                const vec3 normal = averageCorners(surface, wallCorners, Weighting::Angle);
                for (const Index c : corners) {
                    if (wallCorners.empty())
                        bevelFaces.push_back(surface.topology->getCornerFace(c));
                    else
                        replacements.push_back({c, normal});
                }
            }
        }
    }
}

}  // namespace

Mesh flattenPanels(const Scene& scene, const Mesh& mesh, std::span<const Index> panelFaces, Task& task) {
    const Surface surface(mesh, task);
    auto [replacements, bevelFaces] = computeFlatPanels(surface, panelFaces);
    std::vector<bool> isDone(mesh.getCornerCount());
    for (const NormalReplacement& replacement : replacements) isDone[replacement.corner] = true;
    straightenWalls(surface, std::move(bevelFaces), isDone, replacements);
    return replaceNormals(scene, surface, replacements);
}

}  // namespace normalscope
