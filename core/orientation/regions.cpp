#include "core/orientation/regions.h"

#include "core/base/disjoint_sets.h"
#include "core/base/parallel.h"

#include <ranges>

namespace normalscope {
namespace {

/// An edge between two regions.
struct RegionLink {
    Index first, second;
    bool isOpposite;
};

/// Two faces that fold onto each other are layers of one surface, and their edge says nothing about their
/// relative winding.
bool areLayered(const vec3& firstNormal, const vec3& secondNormal, bool isOpposite) {
    constexpr float kMinLayerCosine = 0.99F;
    return glm::dot(firstNormal, secondNormal) * (isOpposite ? 1.0F : -1.0F) > kMinLayerCosine;
}

bool isInconsistentEdge(const MeshStructure& mesh, Index corner) {
    const Index other = mesh.edges.oppositeCorners[corner];
    return other < corner &&
           mesh.surface.topology->getCornerPoint(corner) == mesh.surface.topology->getCornerPoint(other);
}

void addMeshRegions(const SceneStructure& structure, Index meshIndex, RegionSet& set,
                    std::vector<RegionLink>& links) {
    const MeshStructure& mesh = *structure.meshes[meshIndex];
    const Topology& topology = *mesh.surface.topology;
    const Array<Index>& faceShells = mesh.shells.faceShells;
    const auto firstRegion = static_cast<Index>(set.regions.size());
    Index* faceRegions = &set.faceRegions[structure.faceOffsets[meshIndex]];
    const Array<Index> inconsistentCorners = findIndicesIf(
        mesh.edges.oppositeCorners.size(), [&](Index c) { return isInconsistentEdge(mesh, c); });
    if (inconsistentCorners.empty()) {
        for (Index shell = 0; shell < mesh.shells.size(); ++shell) set.regions.push_back({meshIndex, shell});
        forEachIndex(faceShells.size(), [&](Index face) {
            faceRegions[face] =
                faceShells[face] == kInvalidIndex ? kInvalidIndex : firstRegion + faceShells[face];
        });
        return;
    }
    DisjointSets faceSets(faceShells.size());
    for (Index c = 0; c < mesh.edges.oppositeCorners.size(); ++c) {
        const Index other = mesh.edges.oppositeCorners[c];
        if (other < c && !isInconsistentEdge(mesh, c))
            faceSets.mergeSets(topology.getCornerFace(c), topology.getCornerFace(other));
    }
    for (Index face = 0; face < faceShells.size(); ++face) {
        if (const Index root = faceSets.findRoot(face); root != face || faceShells[face] == kInvalidIndex) {
            faceRegions[face] = root != face ? faceRegions[root] : kInvalidIndex;
        } else {
            faceRegions[face] = static_cast<Index>(set.regions.size());
            set.regions.push_back({meshIndex, faceShells[face]});
        }
    }
    for (const Index c : inconsistentCorners) {
        const Index face = topology.getCornerFace(c);
        const Index otherFace = topology.getCornerFace(mesh.edges.oppositeCorners[c]);
        // In a solid, even a sliver that folds over must be wound like its neighbors.
        if (faceRegions[face] != faceRegions[otherFace] &&
            (structure.scene.describesSolids ||
             !areLayered(mesh.surface.faceNormals[face].unitNormal,
                         mesh.surface.faceNormals[otherFace].unitNormal, true))) {
            links.push_back({faceRegions[face], faceRegions[otherFace], true});
        }
    }
}

/// Links open edges that coincide in world space and belong to exactly two meshes. Instanced meshes are left
/// out, because each instance has other neighbors.
void addLinksBetweenMeshes(const SceneStructure& structure, const RegionSet& set,
                           std::vector<RegionLink>& links) {
    struct OpenEdge {
        std::array<float, 6> endpoints;  ///< In lexicographic order
        Index region;
        bool isDescending;
        vec3 normal;
    };
    std::vector<Index> instanceCounts(structure.meshes.size(), 0);
    for (const MeshInstance& instance : structure.instances) ++instanceCounts[instance.mesh];
    if (std::ranges::count(instanceCounts, 1) < 2) return;
    const dvec3 origin = structure.instances[0].matrix[3];
    Array<OpenEdge> edges =
        collectValues<OpenEdge>(structure.instances.size(), [&](Index i, std::vector<OpenEdge>& out) {
            const MeshInstance& instance = structure.instances[i];
            const MeshStructure* mesh = structure.meshes[instance.mesh].get();
            if (mesh == nullptr || instanceCounts[instance.mesh] != 1) return;
            const Buffer<vec3> positions = deformPositions(mesh->surface.mesh, instance);
            const auto getEndpoint = [&](Index c) {
                const vec3 p =
                    transformPoint(instance.matrix, positions[mesh->surface.mesh.cornerVertices[c]]) - origin;
                return isFinite(p) ? std::array{p.x, p.y, p.z} : std::array<float, 3>{};
            };
            const dmat3 normalMatrix = computeNormalMatrix(instance.matrix);
            for (Index c = 0; c < mesh->edges.oppositeCorners.size(); ++c) {
                if (mesh->edges.oppositeCorners[c] != EdgeAdjacency::kBoundaryEdge) continue;
                const CornerAdjacency adjacency = mesh->surface.topology->getCornerAdjacency(c);
                const auto start = getEndpoint(c);
                const auto end = getEndpoint(adjacency.next);
                const auto [low, high] = std::minmax(start, end);
                out.push_back(
                    {{low[0], low[1], low[2], high[0], high[1], high[2]},
                     set.faceRegions[structure.faceOffsets[instance.mesh] + adjacency.face],
                     (end < start) != hasNegativeDeterminant(instance.matrix),
                     normalizeOrDefault(
                         normalMatrix * dvec3(mesh->surface.faceNormals[adjacency.face].unitNormal), {})});
            }
        });
    std::ranges::sort(edges, {}, &OpenEdge::endpoints);
    for (const auto group : edges | std::views::chunk_by([](const OpenEdge& a, const OpenEdge& b) {
                                return a.endpoints == b.endpoints;
                            })) {
        if (group.size() != 2) continue;
        const bool isOpposite = group[0].isDescending == group[1].isDescending;
        if (!areLayered(group[0].normal, group[1].normal, isOpposite))
            links.push_back({group[0].region, group[1].region, isOpposite});
    }
}

}  // namespace

RegionSet findRegions(const SceneStructure& structure) {
    RegionSet set{Array<Index>(structure.faceOffsets.back()), {}};
    std::vector<RegionLink> links;
    for (Index m = 0; m < structure.meshes.size(); ++m) {
        if (structure.meshes[m]) addMeshRegions(structure, m, set, links);
    }
    addLinksBetweenMeshes(structure, set, links);

    // Element 2r represents region r as it is wound, and 2r + 1 its reverse.
    DisjointSets windings(2 * set.regions.size());
    for (const auto& [first, second, isOpposite] : links) {
        windings.mergeSets(2 * first, 2 * second + (isOpposite ? 1 : 0));
        windings.mergeSets(2 * first + 1, 2 * second + (isOpposite ? 0 : 1));
    }
    for (Index r = 0; r < set.regions.size(); ++r) {
        const Index root = windings.findRoot(2 * r);
        const bool startsPatch = root == 2 * r || root == windings.findRoot(2 * r + 1);
        set.regions[r].patch =
            startsPatch ? static_cast<Index>(set.patchCount++) : set.regions[root / 2].patch;
        set.regions[r].isOpposite = !startsPatch && root % 2 == 1;
    }
    return set;
}

}  // namespace normalscope
