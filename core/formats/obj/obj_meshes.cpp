#include "core/formats/obj/obj_meshes.h"

#include "core/base/limits.h"
#include "core/base/parallel.h"
#include "core/formats/common/mesh_assembly.h"

#include <map>

namespace normalscope {
namespace {

using RunList = std::vector<const ObjRun*>;

template <class KeyFunction>
std::vector<RunList> assignRunsToMeshes(std::vector<ObjRun>& runs, KeyFunction getKey) {
    std::map<std::invoke_result_t<KeyFunction, ObjRun>, Index> meshIndicesByKey;
    std::vector<RunList> meshRuns;
    for (ObjRun& run : runs) {
        if (run.empty()) continue;
        run.mesh =
            meshIndicesByKey.try_emplace(getKey(run), static_cast<Index>(meshRuns.size())).first->second;
        limits::checkLimit(meshIndicesByKey.size(), limits::kMaxNodeCount, "group");
        meshRuns.resize(meshIndicesByKey.size());
        meshRuns[run.mesh].push_back(&run);
    }
    return meshRuns;
}

bool hasSharedVertices(const ObjData& data, const std::vector<ObjRun>& runs) {
    Array<Index> vertexMeshIndices(data.positions.size(), kInvalidIndex);
    for (const ObjRun& run : runs) {
        for (std::size_t c = data.getFirstCorner(run.beginCounts.faceCount);
             c < data.getFirstCorner(run.endCounts.faceCount); ++c) {
            const Index previousMeshIndex =
                std::exchange(vertexMeshIndices[data.cornerVertices[c]], run.mesh);
            if (previousMeshIndex != kInvalidIndex && previousMeshIndex != run.mesh) return true;
        }
    }
    return false;
}

/// Remaps `indexArrays` in place to a dense range, and returns the original index of each referenced pool
/// entry.
Array<Index> compactIndices(std::initializer_list<Array<Index>*> indexArrays) {
    Index minIndex = kInvalidIndex;
    Index maxIndex = 0;
    std::size_t referenceCount = 0;
    const auto forEachReference = [&](auto visit) {
        for (Array<Index>* indexArray : indexArrays) {
            for (Index& i : *indexArray) {
                if (i != kInvalidIndex) visit(i);
            }
        }
    };
    forEachReference([&](Index i) {
        minIndex = std::min(minIndex, i);
        maxIndex = std::max(maxIndex, i);
        ++referenceCount;
    });
    Array<Index> usedIndices;
    if (referenceCount == 0) return usedIndices;

    // A remap table over the index range is fastest for dense indices; sorting avoids a large table for
    // sparse ones.
    if (maxIndex - minIndex < 4 * referenceCount) {
        Array<Index> remapTable(maxIndex - minIndex + 1, 0);
        forEachReference([&](Index i) { remapTable[i - minIndex] = 1; });
        for (Index i = minIndex; i <= maxIndex; ++i) {
            if (std::exchange(remapTable[i - minIndex], static_cast<Index>(usedIndices.size())) != 0)
                usedIndices.push_back(i);
        }
        forEachReference([&](Index& i) { i = remapTable[i - minIndex]; });
    } else {
        forEachReference([&](Index i) { usedIndices.push_back(i); });
        std::ranges::sort(usedIndices);
        usedIndices.erase(std::unique(usedIndices.begin(), usedIndices.end()), usedIndices.end());
        forEachReference([&](Index& i) {
            i = static_cast<Index>(std::ranges::lower_bound(usedIndices, i) - usedIndices.begin());
        });
    }
    return usedIndices;
}

/// Returns the subset of `fileData` that `runs` reference, with indices rebased to that subset.
ObjData extractMeshData(const ObjData& fileData, const RunList& runs, ObjMesh& objMesh) {
    ObjData meshData;
    Array<Index> fileFaceIndices;
    const auto appendRange = [](Array<Index>& destination, const Array<Index>& source, std::size_t begin,
                                std::size_t end) {
        if (!source.empty())
            destination.insert(destination.end(), source.data() + begin, source.data() + end);
    };
    for (const ObjRun* run : runs) {
        const std::size_t beginCorner = fileData.getFirstCorner(run->beginCounts.faceCount);
        const std::size_t endCorner = fileData.getFirstCorner(run->endCounts.faceCount);
        for (std::size_t face = run->beginCounts.faceCount; face < run->endCounts.faceCount; ++face) {
            meshData.faceOffsets.push_back(static_cast<Index>(meshData.cornerVertices.size() +
                                                              fileData.getFirstCorner(face) - beginCorner));
            fileFaceIndices.push_back(static_cast<Index>(face));
        }
        appendRange(meshData.cornerVertices, fileData.cornerVertices, beginCorner, endCorner);
        appendRange(meshData.cornerUvs, fileData.cornerUvs, beginCorner, endCorner);
        appendRange(meshData.cornerNormals, fileData.cornerNormals, beginCorner, endCorner);
        appendRange(meshData.lines, fileData.lines, run->beginCounts.lineEndpointCount,
                    run->endCounts.lineEndpointCount);
        appendRange(meshData.points, fileData.points, run->beginCounts.pointCount, run->endCounts.pointCount);
    }
    meshData.faceOffsets.push_back(static_cast<Index>(meshData.cornerVertices.size()));

    objMesh.mesh.sourceFaceIndices = std::move(fileFaceIndices);
    objMesh.mesh.sourceVertexIndices =
        compactIndices({&meshData.cornerVertices, &meshData.lines, &meshData.points});
    objMesh.fileNormalIndices = compactIndices({&meshData.cornerNormals});
    meshData.positions = gatherValues(fileData.positions, objMesh.mesh.sourceVertexIndices);
    if (!fileData.colors.empty())
        meshData.colors = gatherValues(fileData.colors, objMesh.mesh.sourceVertexIndices);
    meshData.normals = gatherValues(fileData.normals, objMesh.fileNormalIndices);
    meshData.uvs = gatherValues(fileData.uvs, compactIndices({&meshData.cornerUvs}));
    return meshData;
}

template <class T>
IndexedAttribute<T> makeIndexedAttribute(const Mesh& mesh, Array<T> values, Array<Index> cornerIndices) {
    const bool isPerVertex =
        values.size() == mesh.getVertexCount() && std::ranges::equal(cornerIndices, mesh.cornerVertices);
    if (isPerVertex) return mesh.makePerVertexAttribute<T>(std::move(values));
    return cornerIndices.empty() || values.empty()
               ? IndexedAttribute<T>{}
               : IndexedAttribute<T>{std::move(values), std::move(cornerIndices)};
}

void setMeshGeometry(Mesh& mesh, ObjData data) {
    setPositions(mesh, data.positions);
    mesh.cornerVertices = std::move(data.cornerVertices);
    setFaceOffsets(mesh, std::move(data.faceOffsets));
    mesh.lines = std::move(data.lines);
    mesh.points = std::move(data.points);
    addPointsIfNoPrimitives(mesh);
    mesh.normals = makeIndexedAttribute(mesh, std::move(data.normals), std::move(data.cornerNormals));
    if (const IndexedAttribute<vec2> uvs =
            makeIndexedAttribute(mesh, std::move(data.uvs), std::move(data.cornerUvs));
        !uvs.empty()) {
        mesh.uvSets = {uvs};
    }
    if (std::ranges::any_of(data.colors, [](const vec4& color) { return color != ObjData::kNoColor; })) {
        const Buffer<vec4> colors = normalizeColorRange(std::move(data.colors));
        mesh.colors = mesh.makePerVertexAttribute<vec4>(
            generateArray(colors.size(), [&](Index v) { return colors[v].a < 0 ? vec4(1) : colors[v]; }));
    }
}

void applyRunState(Mesh& mesh, const RunList& runs) {
    Array<Index> smoothingGroups;
    const bool hasSmoothingGroups =
        std::ranges::any_of(runs, [](const ObjRun* run) { return run->smoothingGroup.has_value(); });
    Index face = 0;
    for (const ObjRun* run : runs) {
        const Submesh submesh{face, run->materialIndex, toValidUtf8(run->groupName)};
        if (mesh.submeshes.back().firstFace == face) {
            mesh.submeshes.back() = submesh;
        } else if (run->getFaceCount() > 0 && (submesh.material != mesh.submeshes.back().material ||
                                               submesh.groupName != mesh.submeshes.back().groupName)) {
            mesh.submeshes.push_back(submesh);
        }
        face += static_cast<Index>(run->getFaceCount());
        if (hasSmoothingGroups) smoothingGroups.resize(face, run->smoothingGroup.value_or(0));
    }
    mesh.smoothingGroups = std::move(smoothingGroups);
}

}  // namespace

std::vector<ObjMesh> buildObjMeshes(ObjData data, std::vector<ObjRun>& runs) {
    bool splitsByGroup = runs.back().objectIndex == 0;
    std::vector<RunList> meshRuns;
    if (splitsByGroup) meshRuns = assignRunsToMeshes(runs, [](const ObjRun& run) { return run.groupName; });
    splitsByGroup = splitsByGroup && (meshRuns.size() == 1 || !hasSharedVertices(data, runs));
    if (!splitsByGroup)
        meshRuns = assignRunsToMeshes(runs, [](const ObjRun& run) { return run.objectIndex; });

    std::vector<ObjMesh> meshes(std::max<std::size_t>(meshRuns.size(), 1));
    if (meshes.size() == 1) {
        setMeshGeometry(meshes[0].mesh, std::move(data));
    } else {
        forEachJob(meshes.size(), [&](std::size_t m) {
            setMeshGeometry(meshes[m].mesh, extractMeshData(data, meshRuns[m], meshes[m]));
        });
    }
    for (std::size_t m = 0; m < meshRuns.size(); ++m) {
        meshes[m].mesh.name =
            toValidUtf8(splitsByGroup ? meshRuns[m][0]->groupName : meshRuns[m][0]->objectName);
        applyRunState(meshes[m].mesh, meshRuns[m]);
    }
    return meshes;
}

}  // namespace normalscope
