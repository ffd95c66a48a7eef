#include "app/assimp_helper/import_scene.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/formats/common/mesh_assembly.h"

#include <map>

namespace normalscope {
namespace {

using SubmeshList = std::vector<const aiMesh*>;

/// Concatenates `readValue(submesh, vertex)` over all `submeshes`, using `defaultValue` for those without
/// the attribute. Returns an empty buffer if none has it.
template <class T, class Predicate, class ValueReader>
Buffer<T> concatenateAttribute(const SubmeshList& submeshes, Predicate hasAttribute, ValueReader readValue,
                               T defaultValue = T(0)) {
    Array<T> values;
    if (std::ranges::none_of(submeshes, [&](const aiMesh* submesh) { return hasAttribute(*submesh); }))
        return values;
    for (const aiMesh* submesh : submeshes) {
        for (unsigned v = 0; v < submesh->mNumVertices; ++v) {
            values.push_back(hasAttribute(*submesh) ? readValue(*submesh, v) : defaultValue);
        }
    }
    return values;
}

void mergeFaces(const SubmeshList& submeshes, Mesh& mesh) {
    std::array<Array<Index>, 3> indexLists;  // Vertex indices of points, lines and face corners
    Array<Index> faceOffsets{0};
    Array<Index> normalIndices;
    Index firstVertex = 0;
    mesh.submeshes.clear();
    for (const aiMesh* submesh : submeshes) {
        const auto firstFace = static_cast<Index>(faceOffsets.size() - 1);
        if (!mesh.submeshes.empty() && mesh.submeshes.back().firstFace == firstFace)
            mesh.submeshes.pop_back();
        mesh.submeshes.push_back({firstFace, submesh->mMaterialIndex});
        for (const aiFace& face :
             std::span(submesh->mFaces, submesh->mFaces != nullptr ? submesh->mNumFaces : 0)) {
            for (const unsigned vertex : std::span(face.mIndices, face.mNumIndices)) {
                if (vertex >= submesh->mNumVertices) {
                    throwError("mesh {}: vertex index {} is out of range (vertex count {})",
                               quoteText(mesh.name), vertex, submesh->mNumVertices);
                }
                indexLists.at(std::min(face.mNumIndices, 3U) - 1).push_back(firstVertex + vertex);
                if (face.mNumIndices >= 3) {
                    normalIndices.push_back(submesh->HasNormals() ? firstVertex + vertex : kInvalidIndex);
                }
            }
            if (face.mNumIndices >= 3) faceOffsets.push_back(static_cast<Index>(indexLists[2].size()));
        }
        for (unsigned v = 0; submesh->mNumFaces == 0 && v < submesh->mNumVertices; ++v) {
            indexLists[0].push_back(firstVertex + v);
        }
        firstVertex += submesh->mNumVertices;
        limits::checkLimit(std::max<std::size_t>(firstVertex, indexLists[2].size()), limits::kMaxElementCount,
                           "element");
    }
    if (!mesh.normals.empty() && normalIndices != indexLists[2])
        mesh.normals.indices = std::move(normalIndices);
    mesh.points = std::move(indexLists[0]);
    mesh.lines = std::move(indexLists[1]);
    mesh.cornerVertices = std::move(indexLists[2]);
    setFaceOffsets(mesh, std::move(faceOffsets));
}

void mergeMorphTargets(const SubmeshList& submeshes, Mesh& mesh) {
    for (unsigned t = 0;; ++t) {
        const auto hasMorphTarget = [t](const aiMesh& submesh) {
            return t < submesh.mNumAnimMeshes && submesh.mAnimMeshes[t]->HasPositions() &&
                   submesh.mAnimMeshes[t]->mNumVertices == submesh.mNumVertices;
        };
        const auto firstWithTarget =
            std::ranges::find_if(submeshes, [&](const aiMesh* submesh) { return hasMorphTarget(*submesh); });
        if (firstWithTarget == submeshes.end()) return;
        mesh.morphTargets.push_back(
            {(*firstWithTarget)->mAnimMeshes[t]->mName.C_Str(),
             concatenateAttribute<vec3>(submeshes, hasMorphTarget,
                                        [t](const aiMesh& m, unsigned v) {
                                            return toGlm(m.mAnimMeshes[t]->mVertices[v] - m.mVertices[v]);
                                        }),
             concatenateAttribute<vec3>(
                 submeshes,
                 [&](const aiMesh& m) {
                     return hasMorphTarget(m) && m.HasNormals() && m.mAnimMeshes[t]->HasNormals();
                 },
                 [t](const aiMesh& m, unsigned v) {
                     return toGlm(m.mAnimMeshes[t]->mNormals[v] - m.mNormals[v]);
                 }),
             {}});
    }
}

void mergeBones(const SubmeshList& submeshes, Mesh& mesh, std::vector<const aiBone*>& bones) {
    std::map<std::string, std::uint16_t> jointIndexByName;
    std::vector<std::map<std::uint16_t, float>> jointWeights;
    std::size_t firstVertex = 0;
    for (const aiMesh* submesh : submeshes) {
        for (const aiBone* bone : std::span(submesh->mBones, submesh->mNumBones)) {
            const auto [joint, isNew] =
                jointIndexByName.try_emplace(bone->mName.C_Str(), static_cast<std::uint16_t>(bones.size()));
            if (isNew) bones.push_back(bone);
            limits::checkLimit(bones.size(), UINT16_MAX, "bone");
            jointWeights.resize(mesh.getVertexCount());
            for (const aiVertexWeight& weight :
                 std::span(bone->mWeights, bone->mWeights != nullptr ? bone->mNumWeights : 0)) {
                if (weight.mVertexId >= submesh->mNumVertices) {
                    throwError("bone {}: vertex index {} is out of range (vertex count {})",
                               quoteText(bone->mName.C_Str()), weight.mVertexId, submesh->mNumVertices);
                }
                if (weight.mWeight > 0) {
                    jointWeights[firstVertex + weight.mVertexId][joint->second] += weight.mWeight;
                }
            }
        }
        firstVertex += submesh->mNumVertices;
    }

    std::size_t maxInfluenceCount = 0;
    for (auto& vertexWeights : jointWeights) {
        // An unweighted vertex is bound to the mesh's own node, which is appended as the last joint.
        if (vertexWeights.empty() && bones.back() != nullptr) bones.push_back(nullptr);
        if (vertexWeights.empty()) vertexWeights[static_cast<std::uint16_t>(bones.size() - 1)] = 1;
        maxInfluenceCount = std::max(maxInfluenceCount, vertexWeights.size());
    }
    for (std::size_t setIndex = 0; 4 * setIndex < maxInfluenceCount; ++setIndex) {
        Array<glm::u16vec4> setJoints(jointWeights.size(), glm::u16vec4(0));
        Array<vec4> setWeights(jointWeights.size(), vec4(0));
        for (std::size_t v = 0; v < jointWeights.size(); ++v) {
            float weightSum = 0;
            for (const auto& [joint, weight] : jointWeights[v]) weightSum += weight;
            for (std::size_t influenceIndex = 0; const auto& [joint, weight] : jointWeights[v]) {
                const auto component = static_cast<int>(influenceIndex % 4);
                if (influenceIndex++ / 4 == setIndex) {
                    std::tie(setJoints[v][component], setWeights[v][component]) =
                        std::pair(joint, weight / weightSum);
                }
            }
        }
        mesh.jointInfluences.push_back({std::move(setJoints), std::move(setWeights)});
    }
}

}  // namespace

Mesh mergeMeshes(const SubmeshList& submeshes, std::vector<const aiBone*>& bones) {
    Mesh mesh;
    mesh.name = submeshes[0]->mName.C_Str();
    mesh.positions = concatenateAttribute<vec3>(
        submeshes, [](const aiMesh& m) { return m.HasPositions(); },
        [](const aiMesh& m, unsigned v) { return toGlm(m.mVertices[v]); });
    mesh.normals.values = concatenateAttribute<vec3>(
        submeshes, [](const aiMesh& m) { return m.HasNormals(); },
        [](const aiMesh& m, unsigned v) { return toGlm(m.mNormals[v]); });
    mesh.colors.values = concatenateAttribute(
        submeshes, [](const aiMesh& m) { return m.HasVertexColors(0); },
        [](const aiMesh& m, unsigned v) {
            const aiColor4D& c = m.mColors[0][v];
            return vec4(c.r, c.g, c.b, c.a);
        },
        vec4(1));
    for (unsigned setIndex = 0;; ++setIndex) {
        const Buffer<vec2> uvs = concatenateAttribute<vec2>(
            submeshes, [setIndex](const aiMesh& m) { return m.HasTextureCoords(setIndex); },
            [setIndex](const aiMesh& m, unsigned v) { return vec2(toGlm(m.mTextureCoords[setIndex][v])); });
        if (uvs.empty()) break;
        mesh.uvSets.push_back({uvs, {}});
    }
    mergeFaces(submeshes, mesh);
    mergeMorphTargets(submeshes, mesh);
    mergeBones(submeshes, mesh, bones);
    return mesh;
}

}  // namespace normalscope
