#include "core/formats/fbx/fbx_meshes.h"

#include "core/base/parallel.h"
#include "core/formats/common/mesh_assembly.h"
#include "core/formats/fbx/fbx_smoothing.h"

namespace normalscope {
namespace {

using Jobs = std::vector<std::function<void()>>;

/// A layer whose arrays are decoded by jobs, in parallel with those of the other layers.
template <class Vector>
class PendingLayer {
public:
    void addJobs(Jobs& jobs, const FbxRecord& layer, const FbxLayerKind& kind) {
        jobs.emplace_back([&] { values_ = readFbxVectors<Vector>(layer[kind.valuesName]); });
        jobs.emplace_back([&] { indexing_ = {layer, kind}; });
    }

    void addJobsOfFirstLayer(Jobs& jobs, const FbxRecord& geometry, const FbxLayerKind& kind) {
        if (const auto layers = findFbxLayers(geometry, kind); !layers.empty())
            addJobs(jobs, *layers[0], kind);
    }

    [[nodiscard]] IndexedAttribute<Vector> makeAttribute(const FbxPolygons& polygons) const {
        const Buffer<Index> indices = indexing_.mapCorners(polygons, values_.size());
        return {indices.empty() ? Buffer<Vector>() : values_, indices};
    }

private:
    Buffer<Vector> values_;
    FbxLayerIndexing indexing_;
};

/// The file stores the binormal, where a mesh stores its sign.
IndexedAttribute<vec4> combineTangents(const IndexedAttribute<vec3>& normals,
                                       const IndexedAttribute<vec3>& tangents,
                                       const IndexedAttribute<vec3>& binormals) {
    if (normals.empty() || tangents.empty()) return {};
    return {generateArray(tangents.indices.size(),
                          [&](Index c) {
                              return vec4(tangents.at(c), glm::dot(glm::cross(normals.at(c), tangents.at(c)),
                                                                   binormals.at(c)) < 0
                                                              ? -1
                                                              : 1);
                          }),
            generateArray(tangents.indices.size(),
                          [&](Index c) { return tangents.hasValue(c) ? c : kInvalidIndex; })};
}

void checkVertexIndices(const FbxRecord& geometry, const FbxPolygons& polygons, std::size_t vertexCount) {
    const Buffer<Index>& vertices = polygons.cornerVertices;
    const Array<Index> invalidCorners =
        findIndicesIf(vertices.size(), [&](Index c) { return vertices[c] >= vertexCount; });
    if (!invalidCorners.empty())
        geometry["PolygonVertexIndex"].throwError("vertex index {} is out of range (vertex count {})",
                                                  vertices[invalidCorners[0]], vertexCount);
}

void addLinesAndPoints(Mesh& mesh, const FbxPolygons& polygons) {
    const auto collectVertices = [&](Index size) {
        return collectValues<Index>(polygons.getFaceCount(), [&](Index face, std::vector<Index>& out) {
            if (polygons.faceOffsets[face + 1] - polygons.faceOffsets[face] == size)
                out.append_range(polygons.cornerVertices.getSlice(polygons.faceOffsets[face], size));
        });
    };
    mesh.points = collectVertices(1);
    mesh.lines = collectVertices(2);
}

}  // namespace

FbxMesh readFbxMesh(const FbxGraph& graph, const FbxObject& geometry) {
    const FbxRecord& record = *geometry.record;
    FbxMesh result;
    Mesh& mesh = result.mesh;
    mesh.name = geometry.name;

    FbxPolygons polygons;
    PendingLayer<vec3> normals, tangents, binormals;
    PendingLayer<vec4> colors;
    const std::vector<const FbxRecord*> uvLayers = findFbxLayers(record, kFbxUvs);
    std::vector<PendingLayer<vec2>> uvSets(uvLayers.size());
    Jobs jobs;
    normals.addJobsOfFirstLayer(jobs, record, kFbxNormals);
    tangents.addJobsOfFirstLayer(jobs, record, kFbxTangents);
    binormals.addJobsOfFirstLayer(jobs, record, kFbxBinormals);
    colors.addJobsOfFirstLayer(jobs, record, kFbxColors);
    for (std::size_t i = 0; i < uvLayers.size(); ++i) uvSets[i].addJobs(jobs, *uvLayers[i], kFbxUvs);
    jobs.emplace_back([&] { setPositions(mesh, readFbxVectors<dvec3>(record["Vertices"])); });
    jobs.emplace_back([&] { polygons = FbxPolygons::read(record); });
    forEachJob(jobs.size(), [&](std::size_t i) { jobs[i](); });

    checkVertexIndices(record, polygons, mesh.getVertexCount());
    // Even a layer of one value takes memory for each corner.
    const std::size_t layerCount = uvLayers.size() + findFbxLayers(record, kFbxNormals).size() +
                                   findFbxLayers(record, kFbxTangents).size();
    graph.checkExpansionLimit(record, layerCount * polygons.cornerVertices.size() * sizeof(dvec3));
    mesh.cornerVertices = polygons.cornerVertices;
    mesh.faceOffsets = polygons.faceOffsets;
    mesh.normals = normals.makeAttribute(polygons);
    mesh.tangents =
        combineTangents(mesh.normals, tangents.makeAttribute(polygons), binormals.makeAttribute(polygons));
    mesh.colors = colors.makeAttribute(polygons);
    for (std::size_t i = 0; i < uvSets.size(); ++i) {
        const IndexedAttribute<vec2> uvs = uvSets[i].makeAttribute(polygons);
        if (uvs.empty()) continue;
        mesh.uvSets.push_back(uvs);
        result.uvLayers.push_back(uvLayers[i]);
    }
    mesh.smoothingMasks = readFbxSmoothing(record, polygons);
    addLinesAndPoints(mesh, polygons);
    Array<Index> slots = readFbxFaceValues(record[kFbxMaterials.layerName], kFbxMaterials, polygons);
    slots.resize(polygons.getFaceCount(), 0);
    groupFacesByMaterial(mesh, slots);
    addPointsIfNoPrimitives(mesh);
    return result;
}

}  // namespace normalscope
