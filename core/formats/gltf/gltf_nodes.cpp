#include "core/formats/gltf/gltf_nodes.h"

#include "core/base/limits.h"

#include <glm/gtc/type_ptr.hpp>

namespace normalscope {
namespace {

glm::dquat toQuaternion(const dvec4& xyzw) {
    return {xyzw.w, xyzw.x, xyzw.y, xyzw.z};
}

class NodeReader {
public:
    NodeReader(const Json& root, AccessorReader& accessors, Scene& scene)
        : root_(root),
          nodes_(getArray(root, "nodes")),
          accessors_(accessors),
          scene_(scene),
          sceneNodeIndices_(nodes_.size(), kInvalidIndex) {}

    void readSceneGraph() {
        readHierarchy();
        for (const Json& skin : getArray(root_, "skins")) scene_.skins.push_back(readSkin(skin));
        for (const Json& animation : getArray(root_, "animations")) readAnimation(animation);
        if (std::ranges::any_of(scene_.nodes, [](const Node& node) { return node.mesh != kInvalidIndex; }))
            return;
        // A file may be a mesh library in which no node references a mesh.
        for (Index m = 0; m < scene_.meshes.size(); ++m) scene_.nodes.append().mesh = m;
    }

private:
    [[nodiscard]] std::vector<Index> findParents() const {
        std::vector<Index> parents(nodes_.size(), kInvalidIndex);
        for (Index n = 0; n < nodes_.size(); ++n) {
            for (const Json& child : getArray(nodes_[n], "children")) {
                const Index c = validateArrayIndex(root_, "nodes", child);
                if (std::exchange(parents[c], n) != kInvalidIndex) {
                    throwError("node {} has multiple parents or is part of a cycle", c);
                }
            }
        }
        return parents;
    }

    void readHierarchy() {
        const std::vector<Index> parents = findParents();
        std::vector<bool> isInDefaultScene(nodes_.size(), getArray(root_, "scenes").empty());
        if (!getArray(root_, "scenes").empty()) {
            for (const Json& node :
                 getArray(getArrayItem(root_, "scenes", getSize(root_, "scene", 0)), "nodes")) {
                isInDefaultScene[validateArrayIndex(root_, "nodes", node)] = true;
            }
        }
        Array<Index> traversalOrder =
            findIndicesIf(nodes_.size(), [&](Index n) { return parents[n] == kInvalidIndex; });
        for (std::size_t queueIndex = 0; queueIndex < traversalOrder.size(); ++queueIndex) {
            const Index n = traversalOrder[queueIndex];
            if (parents[n] != kInvalidIndex && isInDefaultScene[parents[n]]) isInDefaultScene[n] = true;
            if (getMember(getExtensionObject(nodes_[n], "KHR_node_visibility"), "visible") == false)
                isInDefaultScene[n] = false;
            sceneNodeIndices_[n] = static_cast<Index>(scene_.nodes.size());
            addNode(nodes_[n], parents[n] == kInvalidIndex ? kInvalidIndex : sceneNodeIndices_[parents[n]],
                    isInDefaultScene[n]);
            for (const Json& child : getArray(nodes_[n], "children"))
                traversalOrder.push_back(child.get<Index>());
        }
        if (traversalOrder.size() < nodes_.size()) {
            throwError("node {} is part of a cycle or descends from one",
                       std::ranges::find(sceneNodeIndices_, kInvalidIndex) - sceneNodeIndices_.begin());
        }
    }

    void addNode(const Json& json, Index parentIndex, bool isInDefaultScene) {
        Node node;
        node.name = getString(json, "name");
        node.parent = parentIndex;
        node.translation = getVector(json, "translation", dvec3(0));
        node.rotation = toQuaternion(getVector(json, "rotation", dvec4(0, 0, 0, 1)));
        node.scale = getVector(json, "scale", dvec3(1));
        if (json.contains("matrix")) {
            node.matrix = glm::make_mat4(json["matrix"].get<std::array<double, 16>>().data());
        }
        if (node.matrix == dmat4(1)) node.matrix.reset();
        if (json.contains("skin")) node.skin = validateArrayIndex(root_, "skins", json["skin"]);
        if (isInDefaultScene && json.contains("mesh")) {
            node.mesh = validateArrayIndex(root_, "meshes", json["mesh"]);
            for (const Json& weight :
                 getArray(json.contains("weights") ? json : root_["meshes"][node.mesh], "weights")) {
                node.morphWeights.push_back(weight.get<float>());
            }
            accessors_.consumeBudget(node.morphWeights.size() * sizeof(float));
            if (std::string& name = scene_.meshes.edit(node.mesh).name; name.empty()) name = node.name;
        }
        scene_.nodes.append(node);
        const Json& instanceAttributes =
            getMember(getExtensionObject(json, "EXT_mesh_gpu_instancing"), "attributes");
        if (node.mesh != kInvalidIndex && !instanceAttributes.empty()) addInstances(instanceAttributes);
    }

    void addInstances(const Json& attributes) {
        const auto parentIndex = static_cast<Index>(scene_.nodes.size() - 1);
        const Index meshIndex = std::exchange(scene_.nodes.edit(parentIndex).mesh, kInvalidIndex);
        const auto readInstanceAttribute = [&](const char* name) {
            return attributes.contains(name) ? accessors_.readAccessor(attributes[name]).toVectors<vec4>()
                                             : Buffer<vec4>();
        };
        const Buffer<vec4> translations = readInstanceAttribute("TRANSLATION");
        const Buffer<vec4> rotations = readInstanceAttribute("ROTATION");
        const Buffer<vec4> scales = readInstanceAttribute("SCALE");
        const std::size_t instanceCount = std::max({translations.size(), rotations.size(), scales.size()});
        limits::checkLimit(scene_.nodes.size() + instanceCount, limits::kMaxNodeCount, "node");
        instanceCounts_[parentIndex] = instanceCount;
        for (std::size_t i = 0; i < instanceCount; ++i) {
            Node& node = scene_.nodes.append();
            node.parent = parentIndex;
            node.mesh = meshIndex;
            node.morphWeights = scene_.nodes[parentIndex].morphWeights;
            accessors_.consumeBudget(node.morphWeights.size() * sizeof(float));
            if (i < translations.size()) node.translation = translations[i];
            if (i < rotations.size()) node.rotation = toQuaternion(rotations[i]);
            if (i < scales.size()) node.scale = scales[i];
        }
    }

    Skin readSkin(const Json& json) {
        Skin skin;
        for (const Json& joint : getArray(json, "joints")) {
            skin.joints.push_back(sceneNodeIndices_[validateArrayIndex(root_, "nodes", joint)]);
        }
        skin.inverseBindMatrices.assign(skin.joints.size(), dmat4(1));
        if (!json.contains("inverseBindMatrices")) return skin;
        const AccessorData& matrices = accessors_.readAccessor(json["inverseBindMatrices"]);
        if (matrices.componentCount != 16 || matrices.elementCount < skin.joints.size()) {
            throwError("skin {}: expected {} inverse bind matrices of 16 components, found {} of {}",
                       scene_.skins.size(), skin.joints.size(), matrices.elementCount,
                       matrices.componentCount);
        }
        const Buffer<float> values = matrices.toFloats(16);
        for (std::size_t j = 0; j < skin.joints.size(); ++j) {
            skin.inverseBindMatrices[j] = glm::make_mat4(&values[16 * j]);
        }
        return skin;
    }

    void readAnimation(const Json& json) {
        std::vector<AnimationChannel> channels;
        for (const Json& channelJson : getArray(json, "channels")) {
            const Json& target = getMember(channelJson, "target");
            const auto property = parseEnumName<AnimationChannel::Property>(getString(target, "path"));
            if (!property || !target.contains("node")) continue;
            const Json& sampler = getArrayItem(json, "samplers", getMember(channelJson, "sampler"));
            const AccessorData& output = accessors_.readAccessor(getMember(sampler, "output"));
            const AnimationChannel channel{
                sceneNodeIndices_[validateArrayIndex(root_, "nodes", target["node"])], *property,
                parseEnumName<AnimationChannel::Interpolation>(getString(sampler, "interpolation"))
                    .value_or(AnimationChannel::Interpolation::Linear),
                accessors_.readAccessor(getMember(sampler, "input")).toFloats(1),
                output.toFloats(output.componentCount)};
            const std::size_t keyValueCount = channel.times.size() * channel.getValuesPerKey();
            const bool hasValidValueCount =
                keyValueCount > 0 && !channel.values.empty() && channel.values.size() % keyValueCount == 0 &&
                (property == AnimationChannel::Property::MorphWeights ||
                 channel.getComponentCount() == (property == AnimationChannel::Property::Rotation ? 4 : 3));
            if (!hasValidValueCount) {
                throwError("animation {}: channel value count {} does not match keyframe count {}",
                           scene_.clips.size(), channel.values.size(), channel.times.size());
            }
            channels.push_back(channel);
            // GPU instances, which directly follow their node, share its morph weights.
            const std::size_t instanceCount =
                property == AnimationChannel::Property::MorphWeights ? instanceCounts_[channel.node] : 0;
            accessors_.consumeBudget(instanceCount * sizeof channel);
            for (Index i = 1; i <= instanceCount; ++i) channels.emplace_back(channel).node += i;
        }
        const std::string name = getString(json, "name");
        if (!channels.empty()) {
            scene_.clips.push_back(Clip::fromChannels(
                name.empty() ? std::format("animation {}", scene_.clips.size() + 1) : name, channels));
        }
    }

    const Json& root_;
    const Json& nodes_;
    AccessorReader& accessors_;
    Scene& scene_;
    std::map<Index, std::size_t> instanceCounts_;  ///< By scene node index
    std::vector<Index> sceneNodeIndices_;          ///< Scene node index for each glTF node
};

}  // namespace

void readGltfNodes(const Json& root, AccessorReader& accessors, Scene& scene) {
    NodeReader(root, accessors, scene).readSceneGraph();
}

}  // namespace normalscope
