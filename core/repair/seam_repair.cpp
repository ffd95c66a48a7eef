#include "core/repair/seam_repair.h"

#include "core/base/disjoint_sets.h"
#include "core/base/parallel.h"
#include "core/diagnose/normal_defects.h"
#include "core/diagnose/seam_defects.h"
#include "core/edit/replace_normals.h"
#include "core/normals/detect_settings.h"
#include "core/normals/seams.h"
#include "core/normals/weights.h"

#include <map>

namespace normalscope {

Mesh repairSeamCracks(const Scene& scene, const Mesh& mesh, Task& task) {
    if (mesh.normals.empty() || mesh.isKeyframed) return mesh;
    const Surface surface(mesh, task);
    const Topology& topology = *surface.topology;
    const EdgeAdjacency edges(surface);
    const Array<Index> crackEdges =
        analyzeSmoothness(surface, edges,
                          findNormalDefects(surface, makeFilledArray<std::uint8_t>(mesh.getFaceCount(), 0)))
            .seamCracks;
    if (crackEdges.empty()) return mesh;

    // At both endpoints of each crack edge, merge the stored fans on either side.
    const Fans fans = findFans(surface, {.hardEdgeRule = HardEdgeRule::Stored}, task);
    DisjointSets mergedFans(fans.size());
    std::vector<bool> isMerged(fans.size(), false);
    for (const Index c : crackEdges) {
        const Index oppositeCorner = edges.oppositeCorners[c];
        for (const auto& [a, b] : {std::pair(c, topology.getCornerAdjacency(oppositeCorner).next),
                                   {topology.getCornerAdjacency(c).next, oppositeCorner}}) {
            if (mergedFans.mergeSets(fans.cornerFans[a], fans.cornerFans[b])) {
                isMerged[fans.cornerFans[a]] = isMerged[fans.cornerFans[b]] = true;
            }
        }
    }
    std::map<Index, std::vector<Index>> cornersByFan;
    for (Index c = 0; c < mesh.getCornerCount(); ++c) {
        if (isMerged[fans.cornerFans[c]] && mesh.normals.hasValue(c)) {
            cornersByFan[mergedFans.findRoot(fans.cornerFans[c])].push_back(c);
        }
    }
    const Weighting weighting =
        detectNormalSettings({&surface, 1}, task).value_or(DetectedSettings{}).settings.weighting;
    std::vector<NormalReplacement> replacements;
    for (const auto& [fan, corners] : cornersByFan) {
        // The stored normals may be authored, so they are blended instead of being replaced from the faces.
        dvec3 sum(0);
        for (const Index c : corners)
            sum += dvec3(normalizeOrDefault(mesh.normals.at(c), {})) *
                   computeCornerWeight(surface, c, weighting);
        const vec3 normal = normalizeOrDefault(sum, mesh.normals.at(corners[0]));
        for (const Index c : corners) replacements.push_back({c, normal});
    }
    return replaceNormals(scene, surface, replacements);
}

Scene repairBorderCracks(Scene scene, const MeshSelection& meshes, Task& task) {
    const SceneStructure structure(scene, nullptr, task);
    const SceneSeams seams(structure, task);
    SeamJoiner joiner(seams.borders, seams.surfaces);
    for (const Index s : seams.findCracks(structure)) {
        const Seam& seam = seams.borders.seams[s];
        const auto getMesh = [&](int side) { return seams.borders.edges[seam.edges[side]].mesh; };
        if (meshes[getMesh(0)] && meshes[getMesh(1)]) joiner.joinSeam(seam);
        for (const int side : {0, 1}) {
            if (meshes[getMesh(side)] && !meshes[getMesh(1 - side)])
                joiner.matchNeighbor(seam, side, scene.meshes[getMesh(1 - side)]);
        }
    }
    std::map<Index, std::map<Index, vec3>> normalsByMesh;
    for (const SeamFan& fan : joiner.computeFans(Weighting::Angle)) {
        const Surface& surface = *seams.surfaces[fan.mesh].surface;
        forEachFanCorner(surface, fan.corner, [&](Index c) {
            if (surface.mesh.normals.hasValue(c) &&
                computeSquaredLength(surface.mesh.normals.at(c) - fan.normal) > kUnchangedSquaredChord)
                normalsByMesh[fan.mesh][c] = fan.normal;
        });
    }
    for (const auto& [m, normals] : normalsByMesh) {
        std::vector<NormalReplacement> replacements;
        for (const auto& [corner, normal] : normals) replacements.push_back({corner, normal});
        scene.meshes.set(m, replaceNormals(scene, *seams.surfaces[m].surface, replacements));
    }
    return scene;
}

}  // namespace normalscope
