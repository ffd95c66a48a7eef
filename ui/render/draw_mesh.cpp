#include "ui/render/draw_mesh.h"

#include "core/base/parallel.h"
#include "core/diagnose/normal_defects.h"
#include "core/geometry/measure.h"
#include "core/geometry/simplify.h"
#include "core/geometry/triangulate.h"
#include "core/normals/mesh_tangents.h"
#include "core/normals/recompute.h"

namespace normalscope {
namespace {

/// Splitting vertices per face would triple the vertex count of a large flat-shaded mesh such as an STL scan.
bool isLargeFlatShadedMesh(const Mesh& mesh) {
    constexpr std::size_t kMinFaceCount = 200'000;
    if (mesh.getFaceCount() < kMinFaceCount || !mesh.isTriangleMesh() || mesh.isDeformable() ||
        mesh.isPerVertex(mesh.normals)) {
        return false;
    }
    // Conservative single-precision test: the tolerance is halved to allow for rounding error.
    const auto isConservativelyFlat = [&](Index face) {
        const Index* normalIndices = &mesh.normals.indices[3 * face];
        if (normalIndices[0] != normalIndices[1] || normalIndices[0] != normalIndices[2]) return false;
        const vec3& a = mesh.getCornerPosition(3 * face);
        const vec3 crossProduct =
            glm::cross(mesh.getCornerPosition(3 * face + 1) - a, mesh.getCornerPosition(3 * face + 2) - a);
        return computeSquaredLength(mesh.normals.values[normalIndices[0]] -
                                    crossProduct * (1 / glm::length(crossProduct))) <
               kEqualNormalSquaredChord / 2;
    };
    const auto isFaceFlat = [&](Index face) {
        const FaceNormal normal = computeFaceNormal(mesh, face);
        const auto matchesFaceNormal = [&](Index c) {
            return computeSquaredLength(mesh.normals.at(c) - normal.unitNormal) < kEqualNormalSquaredChord;
        };
        return normal.isDegenerate() || (matchesFaceNormal(3 * face) && matchesFaceNormal(3 * face + 1) &&
                                         matchesFaceNormal(3 * face + 2));
    };
    std::atomic<bool> areAllFacesFlat = true;
    forEachIndex(mesh.getFaceCount(), [&](Index face) {
        if (areAllFacesFlat.load(std::memory_order_relaxed) && !isConservativelyFlat(face) &&
            !isFaceFlat(face))
            areAllFacesFlat = false;
    });
    return areAllFacesFlat;
}

/// The software renderer reads vec4 attributes in place with aligned loads. Data mapped from a GLB file may
/// be unaligned.
Buffer<vec4> ensureAligned(const Buffer<vec4>& values) {
    return reinterpret_cast<std::uintptr_t>(values.data()) % sizeof(vec4) == 0 ? values : copyToArray(values);
}

Buffer<vec3> buildMorphDeltas(const Mesh& mesh, const VertexSplit& vertexSplit) {
    Array<vec3> deltas(2 * vertexSplit.size() * mesh.morphTargets.size());
    forEachJob(mesh.morphTargets.size(), [&](std::size_t m) {
        const Buffer<vec3> positionDeltas = vertexSplit.appendDuplicates(mesh.morphTargets[m].positions);
        const Buffer<vec3> normalDeltas = vertexSplit.toPerVertex(
            IndexedAttribute<vec3>{mesh.morphTargets[m].normals, mesh.normals.indices});
        for (std::size_t v = 0; v < vertexSplit.size(); ++v) {
            deltas[2 * (m * vertexSplit.size() + v)] = positionDeltas.empty() ? vec3(0) : positionDeltas[v];
            deltas[2 * (m * vertexSplit.size() + v) + 1] = normalDeltas.empty() ? vec3(0) : normalDeltas[v];
        }
    });
    return deltas;
}

Buffer<vec2> buildJointWeights(const Mesh& mesh, const VertexSplit& vertexSplit) {
    const std::size_t influencesPerVertex = 4 * mesh.jointInfluences.size();
    return generateArray(influencesPerVertex * vertexSplit.size(), [&](Index i) {
        const JointInfluences& influenceSet = mesh.jointInfluences[i % influencesPerVertex / 4];
        const Index vertex = vertexSplit.getOriginalVertex(i / influencesPerVertex);
        const auto slot = static_cast<int>(i % 4);
        return vec2(influenceSet.joints[vertex][slot], influenceSet.weights[vertex][slot]);
    });
}

Buffer<Index> buildWireframeIndices(const Mesh& mesh, const Buffer<Index>& cornerVertices) {
    Array<Index> lineIndices(2 * mesh.getCornerCount());
    forEachIndex(mesh.getFaceCount(), [&](Index face) {
        for (std::size_t beginCorner = mesh.getFirstCorner(face), endCorner = mesh.getFirstCorner(face + 1),
                         c = beginCorner;
             c < endCorner; ++c) {
            lineIndices[2 * c] = cornerVertices[c];
            lineIndices[2 * c + 1] = cornerVertices[c + 1 == endCorner ? beginCorner : c + 1];
        }
    });
    return lineIndices;
}

FeatureEdges findSpecialEdges(const Mesh& mesh, Task& task) {
    const Surface surface(mesh, task);
    const EdgeAdjacency edges(surface);
    const auto findCornersWithSentinel = [&](Index sentinel) {
        return findIndicesIf(mesh.getCornerCount(),
                             [&](Index c) { return edges.oppositeCorners[c] == sentinel; });
    };
    const auto isHardEdgeStart = [&](Index c) {
        return edges.isPaired(c) && c < edges.oppositeCorners[c] && isHardEdge(surface, edges, c);
    };
    return {findIndicesIf(mesh.getCornerCount(), isHardEdgeStart),
            findCornersWithSentinel(EdgeAdjacency::kBoundaryEdge),
            findCornersWithSentinel(EdgeAdjacency::kNonManifoldEdge)};
}

Array<Index> findUvSeams(const Mesh& mesh, Task& task) {
    if (mesh.uvSets.empty() || mesh.getFaceCount() == 0) return {};
    const Surface surface(mesh, task);
    const EdgeAdjacency edges(surface);
    const auto isSplit = [&](const std::pair<Index, Index>& corners) {
        return mesh.uvSets[0].at(corners.first) != mesh.uvSets[0].at(corners.second);
    };
    return findIndicesIf(mesh.getCornerCount(), [&](Index c) {
        return edges.isPaired(c) && c < edges.oppositeCorners[c] &&
               std::ranges::any_of(surface.topology->getEndpointCornerPairs(c, edges.oppositeCorners[c]),
                                   isSplit);
    });
}

LodMesh buildLodMesh(const Mesh& mesh, double lodRatio) {
    const Buffer<Index> sourceIndices = computeTriangleIndices(mesh, mesh.cornerVertices);
    Array<Index> lodIndices;
    std::vector<std::size_t> submeshEndOffsets;
    for (std::size_t p = 0; p < mesh.submeshes.size(); ++p) {
        const std::size_t beginTriangle = mesh.getFirstTriangle(mesh.submeshes[p].firstFace);
        const Array<Index> submeshIndices = simplifyTriangles(
            mesh.positions,
            sourceIndices.getSlice(3 * beginTriangle,
                                   3 * (mesh.getFirstTriangle(mesh.getSubmeshEnd(p)) - beginTriangle)),
            lodRatio);
        lodIndices.append_range(submeshIndices);
        submeshEndOffsets.push_back(lodIndices.size());
    }
    return {std::move(lodIndices), submeshEndOffsets};
}

template <class T>
void createIfRequired(std::shared_ptr<const T>& cached, bool isRequired, auto createValue) {
    if (isRequired && !cached) cached = std::make_shared<const T>(createValue());
}

}  // namespace

DrawRequirements::MapSet DrawRequirements::findNeededMaps(const ViewSettings& viewSettings) {
    const ShadingMode mode = viewSettings.shadingMode;
    MapSet maps;
    for (std::size_t i = 0; const auto map : Material::kTextureMembers) {
        const bool isNormalMap = map == &Material::normalMap || map == &Material::clearcoatNormalMap;
        maps[i] = (mode == ShadingMode::Pbr || i < Material::kPhongTextureMembers.size()) &&
                  (isNormalMap ? viewSettings.showNormalMaps && appliesNormalMaps(mode)
                               : viewSettings.showTextures && isLit(mode));
        ++i;
    }
    return maps;
}

DrawRequirements DrawRequirements::fromViewSettings(const ViewSettings& viewSettings) {
    DrawRequirements requirements{
        viewSettings.arrowStyle.kind, viewSettings.showWireframe, viewSettings.showSpecialEdges,
        viewSettings.shadingMode == ShadingMode::Deviation, viewSettings.showSplitView};
    if (viewSettings.useLiveNormals) requirements.liveNormalWeighting = viewSettings.liveNormalWeighting;
    const ShadingMode mode = viewSettings.shadingMode;
    requirements.needsUvSeams = viewSettings.showUvSeams;
    requirements.needsAllTangents =
        mode == ShadingMode::Handedness || viewSettings.arrowStyle.kind == ArrowKind::Tangent;
    requirements.neededMaps = findNeededMaps(viewSettings);
    if (mode == ShadingMode::Matcap) requirements.matcap = viewSettings.matcap;
    if (mode == ShadingMode::Pbr) requirements.environment = viewSettings.environment;
    return requirements;
}

Buffer<float> DrawMesh::computeDeviationAngles(const IndexedAttribute<vec3>& normalsA,
                                               const IndexedAttribute<vec3>& normalsB) const {
    const Buffer<vec3> vertexNormalsA = arrays.vertexSplit.toPerVertex(normalsA);
    const Buffer<vec3> vertexNormalsB = arrays.vertexSplit.toPerVertex(normalsB);
    return generateArray(std::min(vertexNormalsA.size(), vertexNormalsB.size()), [&](Index v) {
        const int validCount =
            int{isValidDirection(vertexNormalsA[v])} + int{isValidDirection(vertexNormalsB[v])};
        return static_cast<float>(validCount == 2 ? computeAngleDegrees(vertexNormalsA[v], vertexNormalsB[v])
                                                  : validCount * kFullySmoothDegrees);
    });
}

void DrawMesh::buildArrays() {
    Mesh displayMesh = mesh;
    if (referenceMesh.normals.empty() && mesh.tangents.empty() && isLargeFlatShadedMesh(mesh))
        displayMesh.normals = {};
    std::vector<SplitKey> splitKeys = getAllSplitKeys(displayMesh);
    for (const SplitKey& key : getNormalSplitKeys(referenceMesh)) splitKeys.push_back(key);
    if (liveNormals)
        splitKeys.emplace_back(Buffer<Index>(makeIota(liveNormals->getFans().size())),
                               liveNormals->getFans().cornerFans);

    const VertexSplit vertexSplit = splitVertices(displayMesh, splitKeys);
    arrays = {.vertexSplit = vertexSplit,
              .triangleIndices = computeTriangleIndices(mesh, vertexSplit.cornerVertices),
              .positions = vertexSplit.appendDuplicates(mesh.positions),
              .normals = vertexSplit.toPerVertex(displayMesh.normals),
              .tangents = ensureAligned(vertexSplit.toPerVertex(mesh.tangents)),
              .colors = ensureAligned(vertexSplit.toPerVertex(mesh.colors, vec4(1))),
              .uvSets = {},
              .morphDeltas = buildMorphDeltas(mesh, vertexSplit),
              .jointWeights = buildJointWeights(mesh, vertexSplit),
              .deviationAngles = {}};
    for (const IndexedAttribute<vec2>& uvs : mesh.uvSets)
        arrays.uvSets.push_back(vertexSplit.toPerVertex(uvs));
    if (!referenceMesh.normals.empty())
        arrays.deviationAngles = computeDeviationAngles(mesh.normals, referenceMesh.normals);
    wireframeIndices = {};
}

void DrawMesh::update(const Scene& scene, const Mesh& currentMesh, const Mesh& originalMesh,
                      const DrawRequirements& requirements, double lodRatio, Task& task) {
    if (!sourceMesh.positions.sharesStorage(currentMesh.positions)) {
        *this = {};
        bounds = computeBounds(currentMesh);
    }
    const bool hasWindingChanged = !sourceMesh.cornerVertices.sharesStorage(currentMesh.cornerVertices);
    bool isStale = arrays.positions.empty() || hasWindingChanged ||
                   !sourceMesh.normals.sharesStorage(currentMesh.normals) ||
                   !sourceMesh.tangents.sharesStorage(currentMesh.tangents);
    if (hasWindingChanged) {
        vertexCorners = nullptr;
        lodMesh = nullptr;
        uvSeams = nullptr;
    }
    if (isStale) {
        mesh = fillMissingNormals(currentMesh, task);
        hasGeneratedTangents_ = false;
        referenceMesh = {};
        specialEdges = nullptr;
        liveNormals = nullptr;
    }
    sourceMesh = currentMesh;
    mesh.submeshes = currentMesh.submeshes;

    const auto hasCoatNormalMap = [&](const Submesh& submesh) {
        return scene.getMaterial(submesh.material).clearcoatNormalMap.hasImage();
    };
    if ((requirements.needsAllTangents ||
         (requirements.neededMaps.any() &&
          (usesNormalMap(scene, mesh) || std::ranges::any_of(mesh.submeshes, hasCoatNormalMap)))) &&
        !std::exchange(hasGeneratedTangents_, true) && !mesh.uvSets.empty() &&
        (mesh.tangents.empty() || std::ranges::contains(mesh.tangents.indices, kInvalidIndex))) {
        mesh = addMissingTangents(scene, Surface::createLazy(mesh, task));
        isStale = true;
    }

    const bool isEdited = !currentMesh.normals.sharesStorage(originalMesh.normals) ||
                          !currentMesh.cornerVertices.sharesStorage(originalMesh.cornerVertices);
    if (requirements.needsDeviation && isEdited && referenceMesh.positions.empty()) {
        referenceMesh = fillMissingNormals(originalMesh, task);
        if (!currentMesh.reversedFaces.empty())
            referenceMesh = reverseFaces(referenceMesh, currentMesh.reversedFaces);
        isStale = true;
    }
    if (requirements.liveNormalWeighting && mesh.isDeformable() && mesh.getFaceCount() > 0 &&
        (!liveNormals || liveNormals->getWeighting() != *requirements.liveNormalWeighting)) {
        liveNormals = std::make_shared<const LiveNormals>(mesh, *requirements.liveNormalWeighting, task);
        isStale = true;
    }
    task.throwIfCancelled();
    if (isStale) buildArrays();
    task.throwIfCancelled();

    const bool needsVertexArrows =
        requirements.arrowKind == ArrowKind::Vertex || requirements.arrowKind == ArrowKind::Tangent;
    if (requirements.needsWireframe && wireframeIndices.empty())
        wireframeIndices = buildWireframeIndices(mesh, arrays.vertexSplit.cornerVertices);
    createIfRequired(vertexAnchors, needsVertexArrows, [&] { return ArrowAnchors(mesh.positions); });
    createIfRequired(vertexCorners,
                     needsVertexArrows && (requirements.arrowKind == ArrowKind::Tangent ||
                                           mesh.isDeformable() || !mesh.isPerVertex(mesh.normals)),
                     [&] { return groupByKey(mesh.cornerVertices, mesh.getVertexCount()); });
    createIfRequired(faceAnchors, requirements.arrowKind == ArrowKind::Face, [&] {
        return ArrowAnchors(
            generateArray(mesh.getFaceCount(), [&](Index f) { return vec3(computeFaceCenter(mesh, f)); }));
    });
    createIfRequired(specialEdges, requirements.needsSpecialEdges && mesh.getFaceCount() > 0,
                     [&] { return findSpecialEdges(mesh, task); });
    createIfRequired(uvSeams, requirements.needsUvSeams, [&] { return findUvSeams(mesh, task); });
    createIfRequired(lodMesh, requirements.needsLodMeshes && lodRatio < 1 && mesh.getFaceCount() > 0,
                     [&] { return buildLodMesh(mesh, lodRatio); });
}

}  // namespace normalscope
