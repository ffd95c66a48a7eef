#include "core/formats/gltf/gltf_writer.h"

#include "core/formats/common/export_plan.h"
#include "core/formats/gltf/gltf_builder.h"
#include "core/formats/gltf/gltf_materials.h"
#include "core/formats/gltf/gltf_mesh_writer.h"
#include "core/formats/gltf/gltf_nodes.h"
#include "core/geometry/decompose.h"
#include "core/geometry/measure.h"
#include "core/scene/units.h"

#include <glm/gtc/type_ptr.hpp>

namespace normalscope {
namespace {

void writeTransform(Json& json, const dvec3& translation, const glm::dquat& rotation, const dvec3& scale) {
    const glm::dquat q = glm::normalize(rotation);
    if (translation != dvec3(0)) json["translation"] = toJson(translation);
    if (q.w != 1) json["rotation"] = toJson(glm::clamp(dvec4(q.x, q.y, q.z, q.w), -1.0, 1.0));
    if (scale != dvec3(1)) json["scale"] = toJson(scale);
}

/// glTF requires non-negative, strictly increasing keyframe times.
Buffer<float> makeStrictlyIncreasingTimes(const AnimationChannel& channel, const Clip& clip) {
    Array<float> times;
    for (const float time : channel.times) {
        const float minTime =
            times.empty() ? 0
                          : std::nextafter(std::max(times.back(), 1e-9F), std::numeric_limits<float>::max());
        times.push_back(std::max(minTime, time - static_cast<float>(std::min(clip.startTime, 0.0))));
    }
    return times;
}

class SceneWriter {
public:
    SceneWriter(Scene scene, ExportPlan& plan)
        : scene_(std::move(scene)), plan_(plan), builder_(GltfDocument{}) {}

    SceneInventory writeScene(Task& task) {
        builder_.getJson()["asset"] = {{"version", "2.0"}, {"generator", "Normalscope " NORMALSCOPE_VERSION}};
        // Inserted first, so that the large arrays are not copied when the top-level object reallocates.
        for (const char* key : kTopLevelArrayNames) builder_.getJson()[key] = Json::array();
        builder_.getJson()["scene"] = 0;
        writeMaterials();
        std::size_t duplicatedVertexCount = 0;
        for (Index m = 0; m < scene_.meshes.size(); ++m) {
            gltfMeshIndices_.push_back(writeGltfMesh(scene_, resolveMeshOrigin(m), builder_,
                                                     duplicatedVertexCount, plan_.report, task));
            task.throwIfCancelled();
        }
        plan_.report.addVertexSplit(duplicatedVertexCount);
        writeNodes();
        for (const Skin& skin : scene_.skins) writeSkin(skin);
        for (const Clip& clip : scene_.clips) writeClip(clip);
        for (const char* key : kTopLevelArrayNames) {
            if (builder_.getJson()[key].empty()) builder_.getJson().erase(key);
        }

        using enum SceneInventory::Item;
        inventory_.counts[Faces] = 0;
        for (const Mesh& mesh : scene_.meshes) inventory_.counts[Faces] += mesh.getTriangleCount();
        for (const Json& mesh : getArray(builder_.getJson(), "meshes")) {
            inventory_.counts[Uvs] |= mesh["primitives"][0]["attributes"].count("TEXCOORD_0");
            inventory_.counts[AdditionalUvSets] |= mesh["primitives"][0]["attributes"].count("TEXCOORD_1");
        }
        inventory_.counts[Clips] = getArray(builder_.getJson(), "animations").size();
        inventory_.removeItems({Polygons, SmoothingGroups, GroupNames});
        builder_.finish(plan_);
        return inventory_;
    }

private:
    static constexpr std::array kTopLevelArrayNames{"scenes",     "nodes",     "meshes",     "materials",
                                                    "textures",   "samplers",  "images",     "skins",
                                                    "animations", "accessors", "bufferViews"};

    void writeMaterials() {
        std::map<Index, Index> gltfImageIndices;
        const auto getGltfImageIndex = [&](Index sceneImageIndex) {
            if (!gltfImageIndices.contains(sceneImageIndex))
                gltfImageIndices[sceneImageIndex] = builder_.addImage(scene_.images[sceneImageIndex], plan_);
            return gltfImageIndices[sceneImageIndex];
        };
        for (const Material& material : scene_.materials) {
            Json json = Json::object();
            writeGltfMaterial(builder_.getJson(), json, material, nullptr, getGltfImageIndex);
            appendArrayItem(builder_.getJson(), "materials", json);
        }
        std::vector<Index> sceneImageIndices(getArray(builder_.getJson(), "images").size());
        for (const auto& [sceneIndex, gltfIndex] : gltfImageIndices) {
            if (gltfIndex != kInvalidIndex) sceneImageIndices[gltfIndex] = sceneIndex;
        }
        std::vector<Material> writtenMaterials;
        for (const Json& json : builder_.getJson()["materials"])
            writtenMaterials.push_back(readGltfMaterial(builder_.getJson(), json, sceneImageIndices));
        inventory_.setMaterials(std::move(writtenMaterials));
    }

    /// glTF positions are single precision. An origin that needs double precision becomes a node translation;
    /// any other is added to the positions.
    Mesh resolveMeshOrigin(Index meshIndex) {
        Mesh mesh = scene_.meshes[meshIndex];
        if (mesh.origin == dvec3(0) || needsDoublePrecision(mesh)) return mesh;
        mesh.positions = generateArray(mesh.getVertexCount(),
                                       [&](Index v) { return vec3(mesh.origin + dvec3(mesh.positions[v])); });
        scene_.meshes.edit(meshIndex).origin = dvec3(0);
        return mesh;
    }

    Json convertNodeToJson(Node node) const {
        Json json = Json::object();
        if (!node.name.empty()) json["name"] = node.name;
        if (node.mesh != kInvalidIndex && gltfMeshIndices_[node.mesh] != kInvalidIndex) {
            const Mesh& mesh = scene_.meshes[node.mesh];
            json["mesh"] = gltfMeshIndices_[node.mesh];
            if (node.skin != kInvalidIndex && !mesh.jointInfluences.empty()) json["skin"] = node.skin;
            if (!node.morphWeights.empty() && node.morphWeights.size() == mesh.morphTargets.size()) {
                json["weights"] = node.morphWeights;
            }
            // Only meshes from formats without a node hierarchy have a nonzero origin.
            node.translation += mesh.origin;
        }
        if (!node.matrix) writeTransform(json, node.translation, node.rotation, node.scale);
        return json;
    }

    /// Gives node `nodeIndex` the transform `matrix`. glTF forbids shear, which takes a second node. Returns
    /// the outer one.
    Index writeMatrix(Index nodeIndex, const dmat4& matrix) {
        const auto [outerRotation, scale, innerRotation] = decomposeMatrix(dmat3(matrix));
        if (innerRotation != dmat3(1)) {
            writeTransform(builder_.getJson()["nodes"][nodeIndex], dvec3(0), glm::quat_cast(innerRotation),
                           dvec3(1));
            nodeIndex = appendArrayItem(builder_.getJson(), "nodes", {{"children", {nodeIndex}}});
        }
        writeTransform(builder_.getJson()["nodes"][nodeIndex], matrix[3], glm::quat_cast(outerRotation),
                       scale);
        return nodeIndex;
    }

    void writeNodes() {
        Json& root = builder_.getJson();
        for (const Node& node : scene_.nodes) appendArrayItem(root, "nodes", convertNodeToJson(node));
        Json rootNodeIndices = Json::array();
        for (Index n = 0; n < scene_.nodes.size(); ++n) {
            const Node& node = scene_.nodes[n];
            const Index outerIndex = node.matrix ? writeMatrix(n, *node.matrix) : n;
            (node.parent == kInvalidIndex ? rootNodeIndices : root["nodes"][node.parent]["children"])
                .push_back(outerIndex);
        }
        if (const std::size_t count = root["nodes"].size() - scene_.nodes.size(); count > 0)
            plan_.report.changes.push_back(formatCount(count, "node") + " added to express shear");

        Scene target;
        target.declaresUpAxis = true;
        target.metersPerUnit = 1;
        if (const dmat4 conversion = computeUnitConversion(scene_, target); conversion != dmat4(1)) {
            rootNodeIndices = Json::array({writeMatrix(
                appendArrayItem(root, "nodes", {{"name", "Root"}, {"children", rootNodeIndices}}),
                conversion)});
            if (!scene_.metersPerUnit) target.metersPerUnit.reset();
            target.declaresUpAxis = scene_.declaresUpAxis;
            plan_.report.changes.push_back(std::format("coordinates from {} to {}, by a root node",
                                                       describeCoordinateSystem(scene_),
                                                       describeCoordinateSystem(target)));
        }
        appendArrayItem(root, "scenes", {{"nodes", rootNodeIndices}});
    }

    void writeSkin(const Skin& skin) {
        const Buffer<mat4> matrices = generateArray(
            skin.joints.size(), [&](Index j) { return mat4(glm::dmat4x3(skin.inverseBindMatrices[j])); });
        const Index accessorIndex =
            builder_.setAccessor(kInvalidIndex, AccessorData::fromBuffer(matrices, ComponentType::Float, 16),
                                 GltfBuilder::BufferUsage::Other);
        appendArrayItem(builder_.getJson(), "skins",
                        {{"joints", skin.joints}, {"inverseBindMatrices", accessorIndex}});
    }

    void writeClip(const Clip& clip) {
        Json json{{"name", clip.name}};
        for (const AnimationChannel& channel : clip.channels) {
            const bool isMorphWeightChannel = channel.property == AnimationChannel::Property::MorphWeights;
            if (isMorphWeightChannel && !builder_.getJson()["nodes"][channel.node].contains("mesh")) continue;
            const std::size_t componentCount = isMorphWeightChannel ? 1 : channel.getComponentCount();
            const AccessorData values{asBytes(channel.values), channel.values.size() / componentCount,
                                      componentCount * sizeof(float), ComponentType::Float, componentCount};
            const Index inputAccessor = builder_.setAccessor(
                kInvalidIndex,
                AccessorData::fromBuffer(makeStrictlyIncreasingTimes(channel, clip), ComponentType::Float, 1),
                GltfBuilder::BufferUsage::Other, true);
            const Index outputAccessor =
                builder_.setAccessor(kInvalidIndex, values, GltfBuilder::BufferUsage::Other);
            const Index samplerIndex =
                appendArrayItem(json, "samplers",
                                {{"input", inputAccessor},
                                 {"output", outputAccessor},
                                 {"interpolation", getEnumName(channel.interpolation)}});
            appendArrayItem(json, "channels",
                            {{"sampler", samplerIndex},
                             {"target", {{"node", channel.node}, {"path", getEnumName(channel.property)}}}});
        }
        if (json.contains("channels")) appendArrayItem(builder_.getJson(), "animations", json);
    }

    Scene scene_;
    ExportPlan& plan_;
    GltfBuilder builder_;
    SceneInventory inventory_ = computeInventory(scene_);
    std::vector<Index> gltfMeshIndices_;
};

}  // namespace

SceneInventory writeGltf(const Scene& scene, ExportPlan& plan, Task& task) {
    return SceneWriter(scene, plan).writeScene(task);
}

}  // namespace normalscope
