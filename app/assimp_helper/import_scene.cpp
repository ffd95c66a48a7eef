#include "app/assimp_helper/import_scene.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/image/image.h"

#include <glm/gtc/type_ptr.hpp>

#include <map>
#include <set>

namespace normalscope {
namespace {

dmat4 toMatrix(const aiMatrix4x4& m) {
    return glm::transpose(glm::make_mat4(&m.a1));
}

Bytes getTextureBytes(const aiTexture& texture) {
    if (texture.mHeight == 0) return toBytes({reinterpret_cast<const char*>(texture.pcData), texture.mWidth});
    DecodedImage pixels{static_cast<int>(texture.mWidth), static_cast<int>(texture.mHeight), {}};
    for (const aiTexel& t : std::span(texture.pcData, std::size_t{texture.mWidth} * texture.mHeight)) {
        pixels.rgba.emplace_back(t.r, t.g, t.b, t.a);
    }
    return pixels.rgba.empty() ? Bytes() : encodePng(pixels);
}

/// Skips keyframes whose time is not strictly increasing, because glTF forbids them.
template <class Key, class ValueAppender>
void addChannel(std::vector<AnimationChannel>& channels, Index node, AnimationChannel::Property property,
                std::span<Key> keys, double ticksPerSecond, ValueAppender appendValue) {
    Array<float> times;
    Array<float> values;
    for (const Key& key : keys) {
        const auto time = static_cast<float>(key.mTime / ticksPerSecond);
        if (!std::isfinite(time) || (!times.empty() && time <= times.back())) continue;
        times.push_back(time);
        appendValue(key, values);
    }
    if (!values.empty()) {
        channels.push_back(
            {node, property, AnimationChannel::Interpolation::Linear, std::move(times), std::move(values)});
    }
}

class AssimpSceneConverter {
public:
    explicit AssimpSceneConverter(const aiScene& source) : source_(source) {}

    HelperResponse convert() {
        for (const aiMaterial* material : std::span(source_.mMaterials, source_.mNumMaterials)) {
            addMaterial(*material);
        }
        // Assimp invents a material for a file that has none.
        if (scene_.materials.size() == 1 && scene_.materials[0].name == AI_DEFAULT_MATERIAL_NAME &&
            scene_.materials[0].diffuse == vec3(0.6F) && scene_.images.empty())
            scene_.materials.clear();
        if (source_.mRootNode != nullptr) addNode(*source_.mRootNode, kInvalidIndex, 0);
        for (Index n = 0; n < scene_.nodes.size(); ++n) addSkin(n);
        for (const aiAnimation* animation : std::span(source_.mAnimations, source_.mNumAnimations)) {
            addClip(*animation);
        }
        std::vector<std::string> extraFeatures{"any other file content that Assimp does not import"};
        if (source_.HasCameras()) extraFeatures.emplace_back("cameras");
        if (source_.HasLights()) extraFeatures.emplace_back("lights");
        for (const aiMesh* mesh : std::span(source_.mMeshes, source_.mNumMeshes)) {
            if (mesh != nullptr && mesh->HasTangentsAndBitangents())
                unreadFeatures_.insert("tangents and binormals");
            if (mesh != nullptr && mesh->HasVertexColors(1))
                unreadFeatures_.insert("additional vertex color sets");
        }
        extraFeatures.append_range(unreadFeatures_);
        return {.scene = std::move(scene_), .extraFeatures = extraFeatures};
    }

private:
    Texture convertTexture(const aiMaterial& material, aiTextureType type) {
        Texture result;
        aiString path;
        if (material.GetTexture(type, 0, &path) != aiReturn_SUCCESS || path.length == 0) return result;
        const auto [entry, isNew] =
            imageIndexByPath_.try_emplace(path.C_Str(), static_cast<Index>(scene_.images.size()));
        if (isNew) {
            const aiTexture* embeddedTexture = source_.GetEmbeddedTexture(path.C_Str());
            const std::string name =
                entry->first.starts_with('*') ? "texture_" + entry->first.substr(1) : entry->first;
            scene_.images.push_back(
                {name, embeddedTexture != nullptr ? getTextureBytes(*embeddedTexture) : Bytes()});
        }
        result.image = entry->second;
        if (int uvSet = 0; material.Get(AI_MATKEY_UVWSRC(type, 0), uvSet) == aiReturn_SUCCESS)
            result.uvSet = std::clamp(uvSet, 0, AI_MAX_NUMBER_OF_TEXTURECOORDS - 1);
        const auto readWrapMode = [&](const char* key, unsigned keyType, unsigned index) {
            int mode = aiTextureMapMode_Wrap;
            material.Get(key, keyType, index, mode);
            return mode == aiTextureMapMode_Wrap     ? WrapMode::Repeat
                   : mode == aiTextureMapMode_Mirror ? WrapMode::MirroredRepeat
                                                     : WrapMode::ClampToEdge;
        };
        result.setWrapModes(
            {readWrapMode(AI_MATKEY_MAPPINGMODE_U(type, 0)), readWrapMode(AI_MATKEY_MAPPINGMODE_V(type, 0))});
        if (aiUVTransform uv; material.Get(AI_MATKEY_UVTRANSFORM(type, 0), uv) == aiReturn_SUCCESS) {
            result.scale = {uv.mScaling.x, uv.mScaling.y};
            result.offset = {uv.mTranslation.x, 1 - uv.mScaling.y - uv.mTranslation.y};
        }
        return result;
    }

    void addMaterial(const aiMaterial& source) {
        Material material;
        const auto readColor = [&](const char* key, unsigned type, unsigned index, vec3& value) {
            if (aiColor3D c; source.Get(key, type, index, c) == aiReturn_SUCCESS) value = {c.r, c.g, c.b};
        };
        material.name = source.GetName().C_Str();
        readColor(AI_MATKEY_COLOR_DIFFUSE, material.diffuse);
        material.ambient = material.diffuse;
        readColor(AI_MATKEY_COLOR_AMBIENT, material.ambient);
        readColor(AI_MATKEY_COLOR_SPECULAR, material.specular);
        readColor(AI_MATKEY_COLOR_EMISSIVE, material.emissive);
        source.Get(AI_MATKEY_SHININESS, material.shininess);
        if (material.shininess <= 0) material.specular = vec3(0);
        // Formats disagree on whether 0 or 1 is opaque, so an opacity of 0 is treated as opaque.
        if (float opacity = 1; source.Get(AI_MATKEY_OPACITY, opacity) == aiReturn_SUCCESS && opacity > 0) {
            material.opacity = std::min(opacity, 1.0F);
        }
        if (int twoSided = 0; source.Get(AI_MATKEY_TWOSIDED, twoSided) == aiReturn_SUCCESS) {
            material.isDoubleSided = twoSided != 0;
        }
        material.diffuseMap = convertTexture(source, aiTextureType_DIFFUSE);
        material.normalMap = convertTexture(source, aiTextureType_NORMALS);
        material.emissiveMap = convertTexture(source, aiTextureType_EMISSIVE);
        if (material.diffuseMap.hasImage() && material.diffuse == vec3(0)) material.diffuse = vec3(1);
        if (material.emissiveMap.hasImage() && material.emissive == vec3(0)) material.emissive = vec3(1);
        scene_.materials.push_back(material);
        for (unsigned t = aiTextureType_DIFFUSE; t <= aiTextureType_UNKNOWN; ++t) {
            const auto type = static_cast<aiTextureType>(t);
            aiString path;
            const bool isFirstRead = type == aiTextureType_DIFFUSE || type == aiTextureType_NORMALS ||
                                     type == aiTextureType_EMISSIVE;
            for (unsigned i = isFirstRead ? 1 : 0; source.GetTexture(type, i, &path) == aiReturn_SUCCESS; ++i)
                unreadFeatures_.insert(std::format(
                    "{} texture {}",
                    type == aiTextureType_HEIGHT ? "bump" : toLowerCase(aiTextureTypeToString(type)),
                    quoteText(path.C_Str())));
        }
    }

    Index findOrAddMesh(const aiNode& node) {
        std::vector<const aiMesh*> submeshes;
        for (const unsigned m : std::span(node.mMeshes, node.mNumMeshes)) {
            if (m >= source_.mNumMeshes) {
                throwError("node {}: mesh index {} is out of range (mesh count {})",
                           quoteText(node.mName.C_Str()), m, source_.mNumMeshes);
            }
            if (source_.mMeshes[m] != nullptr && source_.mMeshes[m]->HasPositions()) {
                submeshes.push_back(source_.mMeshes[m]);
            }
        }
        if (submeshes.empty()) return kInvalidIndex;
        const auto [entry, isNew] =
            meshIndexBySubmeshes_.try_emplace(submeshes, static_cast<Index>(scene_.meshes.size()));
        if (!isNew) return entry->second;
        Mesh& mesh = scene_.meshes.append(mergeMeshes(submeshes, meshBones_.emplace_back()));
        if (mesh.name.empty()) mesh.name = node.mName.C_Str();
        for (Submesh& submesh : mesh.submeshes) {
            submesh.material = submesh.material < scene_.materials.size() ? submesh.material : kInvalidIndex;
        }
        return entry->second;
    }

    void addNode(const aiNode& source, Index parent, std::size_t depth) {
        limits::checkLimit(depth, limits::kMaxNestingDepth, "hierarchy level");
        limits::checkLimit(scene_.nodes.size(), limits::kMaxNodeCount, "node");
        const auto nodeIndex = static_cast<Index>(scene_.nodes.size());
        Node node;
        node.name = source.mName.C_Str();
        node.parent = parent;
        node.mesh = findOrAddMesh(source);
        aiVector3D scale;
        aiVector3D translation;
        aiQuaternion rotation;
        source.mTransformation.Decompose(scale, rotation, translation);
        node.translation = toGlm(translation);
        node.rotation = glm::dquat(rotation.w, rotation.x, rotation.y, rotation.z);
        node.scale = toGlm(scale);
        const dmat4 matrix = toMatrix(source.mTransformation);
        const dmat4 error = node.computeLocalMatrix() - matrix;
        constexpr double kShearTolerance = 1e-4;
        if (!(glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]) <=
              kShearTolerance * glm::length(node.scale))) {
            node = {.name = node.name, .parent = parent, .mesh = node.mesh, .matrix = matrix};
        }
        nodeIndexByName_.try_emplace(node.name, nodeIndex);
        scene_.nodes.append(node);
        for (const aiNode* child : std::span(source.mChildren, source.mNumChildren)) {
            addNode(*child, nodeIndex, depth + 1);
        }
    }

    void addSkin(Index nodeIndex) {
        const Index meshIndex = scene_.nodes[nodeIndex].mesh;
        if (meshIndex == kInvalidIndex || meshBones_[meshIndex].empty()) return;
        Skin skin;
        for (const aiBone* bone : meshBones_[meshIndex]) {
            const auto joint =
                bone != nullptr ? nodeIndexByName_.find(bone->mName.C_Str()) : nodeIndexByName_.end();
            const bool hasJointNode = joint != nodeIndexByName_.end();
            skin.joints.push_back(hasJointNode ? joint->second : static_cast<Index>(scene_.nodes.size()));
            skin.inverseBindMatrices.push_back(hasJointNode ? toMatrix(bone->mOffsetMatrix) : dmat4(1));
            if (!hasJointNode) scene_.nodes.append({.name = "unweighted", .parent = nodeIndex});
        }
        scene_.nodes.edit(nodeIndex).skin = static_cast<Index>(scene_.skins.size());
        scene_.skins.push_back(skin);
    }

    /// A morph channel's `name` is that of a node or a mesh, optionally suffixed with "*" and an index.
    [[nodiscard]] Index findMorphChannelNode(const std::string& name) const {
        const auto match = std::ranges::find_if(
            scene_.nodes, [&, baseName = name.substr(0, name.rfind('*'))](const Node& node) {
                return node.mesh != kInvalidIndex &&
                       (node.name == baseName || scene_.meshes[node.mesh].name == baseName);
            });
        return match == scene_.nodes.end() ? kInvalidIndex : static_cast<Index>(match - scene_.nodes.begin());
    }

    void addClip(const aiAnimation& animation) {
        using enum AnimationChannel::Property;
        constexpr double kDefaultTicksPerSecond = 25;
        const double ticksPerSecond =
            animation.mTicksPerSecond > 0 ? animation.mTicksPerSecond : kDefaultTicksPerSecond;
        std::vector<AnimationChannel> channels;
        const auto appendVector = [](const aiVectorKey& key, Array<float>& out) {
            out.insert(out.end(), {key.mValue.x, key.mValue.y, key.mValue.z});
        };
        for (const aiNodeAnim* sourceChannel : std::span(animation.mChannels, animation.mNumChannels)) {
            const auto node = nodeIndexByName_.find(sourceChannel->mNodeName.C_Str());
            if (node == nodeIndexByName_.end()) continue;
            if (const auto matrix = std::exchange(scene_.nodes.edit(node->second).matrix, std::nullopt)) {
                scene_.nodes.edit(node->second).translation = (*matrix)[3];
            }
            addChannel(channels, node->second, Translation,
                       std::span(sourceChannel->mPositionKeys, sourceChannel->mNumPositionKeys),
                       ticksPerSecond, appendVector);
            addChannel(channels, node->second, Scale,
                       std::span(sourceChannel->mScalingKeys, sourceChannel->mNumScalingKeys), ticksPerSecond,
                       appendVector);
            addChannel(channels, node->second, Rotation,
                       std::span(sourceChannel->mRotationKeys, sourceChannel->mNumRotationKeys),
                       ticksPerSecond, [](const aiQuatKey& key, Array<float>& out) {
                           const glm::quat q = glm::normalize(
                               glm::quat(key.mValue.w, key.mValue.x, key.mValue.y, key.mValue.z));
                           out.insert(out.end(), {q.x, q.y, q.z, q.w});
                       });
        }
        for (const aiMeshMorphAnim* sourceChannel :
             std::span(animation.mMorphMeshChannels, animation.mNumMorphMeshChannels)) {
            const Index node = findMorphChannelNode(sourceChannel->mName.C_Str());
            if (node == kInvalidIndex || std::ranges::any_of(channels, [&](const AnimationChannel& c) {
                    return c.node == node && c.property == MorphWeights;
                })) {
                continue;
            }
            const std::size_t morphTargetCount = scene_.meshes[scene_.nodes[node].mesh].morphTargets.size();
            addChannel(channels, node, MorphWeights, std::span(sourceChannel->mKeys, sourceChannel->mNumKeys),
                       ticksPerSecond, [&](const aiMeshMorphKey& key, Array<float>& out) {
                           out.resize(out.size() + morphTargetCount, 0);
                           for (unsigned i = 0; i < key.mNumValuesAndWeights; ++i) {
                               if (key.mValues[i] < morphTargetCount) {
                                   out[out.size() - morphTargetCount + key.mValues[i]] =
                                       static_cast<float>(key.mWeights[i]);
                               }
                           }
                       });
        }
        const std::string name = animation.mName.length > 0
                                     ? animation.mName.C_Str()
                                     : std::format("animation {}", scene_.clips.size() + 1);
        if (!channels.empty()) scene_.clips.push_back(Clip::fromChannels(name, channels));
    }

    const aiScene& source_;
    Scene scene_;
    std::set<std::string> unreadFeatures_;
    std::map<std::string, Index> imageIndexByPath_;
    std::map<std::string, Index> nodeIndexByName_;
    std::map<std::vector<const aiMesh*>, Index> meshIndexBySubmeshes_;
    std::vector<std::vector<const aiBone*>> meshBones_;  ///< Indexed by mesh index
};

}  // namespace

HelperResponse convertAssimpScene(const aiScene& scene) {
    return AssimpSceneConverter(scene).convert();
}

}  // namespace normalscope
