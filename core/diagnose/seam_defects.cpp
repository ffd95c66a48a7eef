#include "core/diagnose/seam_defects.h"

#include "core/base/parallel.h"
#include "core/normals/average.h"
#include "core/normals/fans.h"
#include "core/normals/seams.h"

namespace normalscope {
namespace {

std::vector<BorderedSurface> findBorderedSurfaces(const SceneStructure& structure) {
    std::vector<BorderedSurface> surfaces(structure.meshes.size());
    forEachJob(surfaces.size(), [&](std::size_t m) {
        if (structure.meshes[m] && !structure.scene.meshes[m].isKeyframed)
            surfaces[m] = {&structure.meshes[m]->surface, findBorderCorners(structure.meshes[m]->surface)};
    });
    return surfaces;
}

std::vector<Array<Index>> sortCorners(std::vector<Array<Index>> meshCorners) {
    for (Array<Index>& corners : meshCorners) {
        std::ranges::sort(corners);
        corners.erase(std::ranges::unique(corners).begin(), corners.end());
    }
    return meshCorners;
}

/// Whether the normals of `edge` are what averaging only the faces of its own mesh gives. An exact or an
/// authored normal leans further, toward the surface that would continue it.
bool isAveragedOnOneSide(const Surface& surface, const BorderEdge& edge, float seamSquaredChord) {
    return std::ranges::all_of(edge.corners, [&](Index corner) {
        std::vector<Index> corners;
        forEachFanCorner(surface, corner, [&](Index c) { corners.push_back(c); });
        const vec3 stored = normalizeOrDefault(surface.mesh.normals.at(corner), {});
        return std::ranges::any_of(kClassicWeightings, [&](Weighting weighting) {
            return computeSquaredLength(averageCorners(surface, corners, weighting) - stored) <=
                   std::max(kEqualNormalSquaredChord, seamSquaredChord / 16);
        });
    });
}

/// Returns the squared chord of the sharpest fold that is shaded smooth near `edge`, between faces that
/// follow each other away from it.
float findSharpestSmoothFold(const MeshStructure& mesh, const BorderEdge& edge) {
    constexpr std::size_t kMaxFaceCount = 6;
    const Surface& surface = mesh.surface;
    std::vector<Index> faces{surface.topology->getCornerFace(edge.corners[0])};
    const vec3 direction = normalizeOrDefault(
        surface.mesh.getCornerPosition(edge.corners[1]) - surface.mesh.getCornerPosition(edge.corners[0]),
        {});
    float sharpest = 0;
    for (std::size_t i = 0; i < std::min(faces.size(), kMaxFaceCount); ++i) {
        for (Index c = surface.mesh.getFirstCorner(faces[i]);
             c < surface.mesh.getFirstCorner(faces[i] + 1) && faces.size() < 4 * kMaxFaceCount; ++c) {
            if (!mesh.edges.isPaired(c) || isHardEdge(surface, mesh.edges, c)) continue;
            const Index neighbor = surface.topology->getCornerFace(mesh.edges.oppositeCorners[c]);
            if (!std::ranges::contains(faces, neighbor)) faces.push_back(neighbor);
            // Only the turn about the seam's own direction compares with the fold at the seam.
            const vec3 turn =
                surface.faceNormals[neighbor].unitNormal - surface.faceNormals[faces[i]].unitNormal;
            sharpest = std::max(sharpest, computeSquaredLength(turn - direction * glm::dot(turn, direction)));
        }
    }
    return sharpest;
}

}  // namespace

SceneSeams::SceneSeams(const SceneStructure& structure, Task& task)
    : surfaces(findBorderedSurfaces(structure)), borders(structure.scene, surfaces, {}, task) {}

Array<Index> SceneSeams::findCracks(const SceneStructure& structure) const {
    const float maxSquaredChord = toCreaseSquaredChord(kDefaultCreaseDegrees);
    return findIndicesIf(borders.seams.size(), [&](Index s) {
        const Seam& seam = borders.seams[s];
        const std::array edges{borders.edges[seam.edges[0]], borders.edges[seam.edges[1]]};
        const float squaredChord = computeSquaredLength(edges[0].faceNormal - edges[1].faceNormal);
        if (squaredChord > maxSquaredChord || borders.isSharedByInstances(seam) ||
            isSeamContinuous(structure.scene, borders, seam) != false)
            return false;
        float sharpestFold = 0;
        for (const BorderEdge& edge : edges) {
            const MeshStructure& mesh = *structure.meshes[edge.mesh];
            if (mesh.surface.mesh.hasFacetNormals() ||
                mesh.surface.mesh.normalSource == NormalSource::Importer ||
                !isAveragedOnOneSide(mesh.surface, edge, squaredChord))
                return false;
            sharpestFold = std::max(sharpestFold, findSharpestSmoothFold(mesh, edge));
        }
        constexpr float kMaxFoldRatio = 3;
        return sharpestFold > kEqualNormalSquaredChord &&
               squaredChord <= kMaxFoldRatio * kMaxFoldRatio * sharpestFold;
    });
}

std::vector<Array<Index>> SceneSeams::listEdges(std::span<const Index> seamIndices) const {
    std::vector<Array<Index>> corners(surfaces.size());
    for (const Index s : seamIndices) {
        for (const Index edge : borders.seams[s].edges)
            corners[borders.edges[edge].mesh].push_back(borders.edges[edge].corners[0]);
    }
    return sortCorners(std::move(corners));
}

std::vector<Array<Index>> SceneSeams::listClosedEdges() const {
    return listEdges(
        findIndicesIf(borders.seams.size(), [&](Index s) { return !borders.seams[s].hasTJunction(); }));
}

std::vector<Array<Index>> SceneSeams::listTJunctions() const {
    std::vector<Array<Index>> corners(surfaces.size());
    for (const Seam& seam : borders.seams) {
        for (const Seam::Contact& contact : seam.contacts) {
            if (!contact.isTJunction()) continue;
            const BorderEdge& edge = borders.edges[seam.edges[contact.side]];
            const Topology& topology = *surfaces[edge.mesh].surface->topology;
            corners[edge.mesh].push_back(
                topology.getPointCorners(topology.getCornerPoint(edge.corners[contact.end]))[0]);
        }
    }
    return sortCorners(std::move(corners));
}

}  // namespace normalscope
