#include "core/scene/pose.h"

#include "core/base/error.h"
#include "core/base/names.h"
#include "core/base/parallel.h"
#include "core/scene/reverse.h"

#include <glm/ext/matrix_transform.hpp>

namespace normalscope {
namespace {

SharedVector<Node> evaluateNodes(const Scene& scene, const AnimationTime& animationTime) {
    SharedVector<Node> nodes = scene.nodes;

    const Clip& clip = scene.clips[animationTime.clip];
    for (const AnimationChannel& channel : clip.channels) {
        std::vector<float> value = sampleChannel(channel, clip.getFrameTime(animationTime.frame));
        Node& node = nodes.edit(channel.node);
        switch (channel.property) {
            case AnimationChannel::Property::Translation:
                node.translation = {value[0], value[1], value[2]};
                break;
            case AnimationChannel::Property::Rotation:
                node.rotation = glm::dquat(value[3], value[0], value[1], value[2]);
                break;
            case AnimationChannel::Property::Scale: node.scale = {value[0], value[1], value[2]}; break;
            case AnimationChannel::Property::MorphWeights: node.morphWeights = std::move(value); break;
        }
    }
    return nodes;
}

template <class T>
Buffer<T> applyMorphTargets(const Buffer<T>& restValues, const Mesh& mesh, const MeshInstance& instance,
                            Buffer<vec3> MorphTarget::* deltaMember) {
    std::vector<std::pair<float, const vec3*>> activeTargets;
    for (std::size_t m = 0; m < instance.morphWeights.size(); ++m) {
        const Buffer<vec3>& values = mesh.morphTargets[m].*deltaMember;
        if (instance.morphWeights[m] != 0 && !values.empty()) {
            activeTargets.emplace_back(instance.morphWeights[m], values.data());
        }
    }
    if (activeTargets.empty()) return restValues;
    return generateArray(restValues.size(), [&](Index i) {
        vec3 delta(0);
        for (const auto& [weight, values] : activeTargets) delta += weight * values[i];
        return restValues[i] + T(vec4(delta, 0));
    });
}

mat4 computeSkinMatrix(const Mesh& mesh, const MeshInstance& instance, Index vertex) {
    mat4 sum(0);
    for (const JointInfluences& influences : mesh.jointInfluences) {
        for (int i = 0; i < 4; ++i) {
            const float weight = influences.weights[vertex][i];
            if (weight != 0) sum += weight * instance.jointMatrices[influences.joints[vertex][i]];
        }
    }
    return sum[3][3] > 0 ? sum / sum[3][3] : mat4(1);
}

/// Whether `jointMatrices` mirror most of `mesh`, estimated from a sample of its vertices.
bool isMirroredBySkin(const Mesh& mesh, std::span<const dmat4> jointMatrices) {
    constexpr std::size_t kSampleCount = 64;
    double weightedSign = 0;
    for (std::size_t v = 0; v < mesh.getVertexCount(); v += 1 + mesh.getVertexCount() / kSampleCount) {
        const JointInfluences& influences = mesh.jointInfluences[0];
        for (int i = 0; i < 4; ++i) {
            if (const float weight = influences.weights[v][i]; weight != 0)
                weightedSign +=
                    hasNegativeDeterminant(jointMatrices[influences.joints[v][i]]) ? -weight : weight;
        }
    }
    return weightedSign < 0;
}

/// Preserves the length of `direction`, so that zero-length and non-unit normals remain detectable.
vec3 transformDirection(const dmat3& matrix, const vec3& direction) {
    return normalizeOrDefault(matrix * dvec3(direction), direction) *
           (isValidDirection(direction) ? glm::length(direction) : 1);
}

vec3 transformAttribute(const dmat4& matrix, const vec3& normal) {
    return transformDirection(computeNormalMatrix(matrix), normal);
}

vec4 transformAttribute(const dmat4& matrix, const vec4& tangent) {
    return {transformDirection(dmat3(matrix), vec3(tangent)),
            hasNegativeDeterminant(matrix) ? -tangent.w : tangent.w};
}

template <class T>
void deformAttribute(IndexedAttribute<T>& attribute, const Mesh& mesh, const MeshInstance& instance,
                     Buffer<vec3> MorphTarget::* deltaMember) {
    if (attribute.empty()) return;
    const Buffer<T> values = applyMorphTargets(attribute.values, mesh, instance, deltaMember);
    if (!values.sharesStorage(attribute.values)) {
        attribute.values = generateArray(values.size(), [&](Index i) {
            return T(vec4(normalizeOrDefault(vec3(values[i]), vec3(0)), values[i][T::length() - 1]));
        });
    }
    if (instance.jointMatrices.empty()) return;
    if (mesh.isPerVertex(attribute)) {
        attribute.values = generateArray(values.size(), [&](Index v) {
            return transformAttribute(computeSkinMatrix(mesh, instance, v), attribute.values[v]);
        });
        return;
    }
    // Corners that share a value may have different joint weights.
    attribute = {generateArray(mesh.getCornerCount(),
                               [&](Index c) {
                                   return transformAttribute(
                                       computeSkinMatrix(mesh, instance, mesh.cornerVertices[c]),
                                       attribute.at(c));
                               }),
                 generateArray(mesh.getCornerCount(),
                               [&](Index c) { return attribute.hasValue(c) ? c : kInvalidIndex; })};
}

Mesh transformMesh(Mesh mesh, const dmat4& matrix) {
    const dmat3 linear(matrix);
    mesh.origin = matrix[3];
    if (linear == dmat3(1)) return mesh;
    mesh.positions = generateArray(mesh.getVertexCount(),
                                   [&](Index v) { return vec3(linear * dvec3(mesh.positions[v])); });
    const auto transformValues = [&](auto& values) {
        values = generateArray(values.size(), [&](Index i) { return transformAttribute(matrix, values[i]); });
    };
    transformValues(mesh.normals.values);
    transformValues(mesh.tangents.values);
    return hasNegativeDeterminant(matrix)
               ? reverseFaces(mesh, makeFilledArray<std::uint8_t>(mesh.getFaceCount(), 1))
               : mesh;
}

}  // namespace

std::size_t getTotalFrameCount(const Scene& scene) {
    std::size_t totalFrameCount = 0;
    for (const Clip& clip : scene.clips) totalFrameCount += clip.frameCount;
    return std::max<std::size_t>(totalFrameCount, 1);
}

AnimationTime toAnimationTime(const Scene& scene, std::size_t frame) {
    if (frame >= getTotalFrameCount(scene)) {
        throw Error(ErrorCode::InvalidArgument,
                    "no frame " + std::to_string(frame) +
                        ": the zero-based frame index is out of range (frame count " +
                        std::to_string(getTotalFrameCount(scene)) + ")");
    }
    for (Index clip = 0; clip < scene.clips.size(); ++clip) {
        if (frame < scene.clips[clip].frameCount) return {clip, static_cast<double>(frame)};
        frame -= scene.clips[clip].frameCount;
    }
    return {};
}

bool MeshInstance::isDeformed() const {
    return !jointMatrices.empty() ||
           std::ranges::any_of(morphWeights, [](float weight) { return weight != 0; });
}

std::vector<MeshInstance> evaluateInstances(const Scene& scene, const AnimationTime& animationTime) {
    const bool isAnimated = animationTime.clip != kInvalidIndex;
    const SharedVector<Node> animatedNodes =
        isAnimated ? evaluateNodes(scene, animationTime) : SharedVector<Node>();
    const SharedVector<Node>& nodes = isAnimated ? animatedNodes : scene.nodes;
    const std::vector<dmat4> worldMatrices = computeWorldMatrices(nodes);
    std::vector<MeshInstance> instances;
    instances.reserve(scene.meshes.size());
    for (Index n = 0; n < nodes.size(); ++n) {
        const Node& node = nodes[n];
        if (node.mesh == kInvalidIndex) continue;
        const Mesh& mesh = scene.meshes[node.mesh];
        const dmat4 originTranslation = glm::translate(dmat4(1), mesh.origin);
        MeshInstance instance{n, node.mesh, worldMatrices[n] * originTranslation, node.morphWeights, {}};
        instance.morphWeights.resize(mesh.morphTargets.size());
        if (node.skin != kInvalidIndex && !mesh.jointInfluences.empty()) {
            // A skinned mesh is positioned by its joints only. Factoring out the first joint's translation
            // keeps the matrix values small.
            const Skin& skin = scene.skins[node.skin];
            const Array<dmat4> jointMatrices = generateArray(skin.joints.size(), [&](Index j) {
                return worldMatrices[skin.joints[j]] * skin.inverseBindMatrices[j] * originTranslation;
            });
            instance.matrix = glm::translate(dmat4(1), dvec3(jointMatrices[0][3]));
            if (isMirroredBySkin(mesh, jointMatrices)) instance.matrix[0] *= -1;
            const dmat4 worldToInstance = glm::inverse(instance.matrix);
            for (const dmat4& matrix : jointMatrices)
                instance.jointMatrices.emplace_back(worldToInstance * matrix);
        }
        instances.push_back(std::move(instance));
    }
    return instances;
}

Buffer<vec3> deformPositions(const Mesh& mesh, const MeshInstance& instance) {
    Buffer<vec3> positions = applyMorphTargets(mesh.positions, mesh, instance, &MorphTarget::positions);
    if (instance.jointMatrices.empty()) return positions;
    return generateArray(positions.size(), [&](Index v) {
        return vec3(computeSkinMatrix(mesh, instance, v) * vec4(positions[v], 1));
    });
}

dmat4 computeVertexMatrix(const Mesh& mesh, const MeshInstance& instance, Index vertex) {
    return instance.jointMatrices.empty()
               ? instance.matrix
               : instance.matrix * dmat4(computeSkinMatrix(mesh, instance, vertex));
}

dvec3 computeWorldPosition(const Mesh& mesh, const MeshInstance& instance, Index vertex) {
    vec3 position = mesh.positions[vertex];
    for (std::size_t m = 0; m < instance.morphWeights.size(); ++m) {
        if (instance.morphWeights[m] != 0 && !mesh.morphTargets[m].positions.empty())
            position += instance.morphWeights[m] * mesh.morphTargets[m].positions[vertex];
    }
    return transformPoint(computeVertexMatrix(mesh, instance, vertex), position);
}

Mesh deformMesh(Mesh mesh, const MeshInstance& instance) {
    mesh.positions = deformPositions(mesh, instance);
    deformAttribute(mesh.normals, mesh, instance, &MorphTarget::normals);
    deformAttribute(mesh.tangents, mesh, instance, &MorphTarget::tangents);
    mesh.morphTargets.clear();
    mesh.jointInfluences.clear();
    return mesh;
}

Scene bakeScene(const Scene& scene, const AnimationTime& animationTime, const dmat4& rootMatrix) {
    const std::vector<MeshInstance> instances = evaluateInstances(scene, animationTime);
    Scene bakedScene;
    bakedScene.meshes.resize(instances.size());
    forEachJob(instances.size(), [&](std::size_t i) {
        Mesh mesh = transformMesh(deformMesh(scene.meshes[instances[i].mesh], instances[i]),
                                  rootMatrix * instances[i].matrix);
        if (const std::string& name = scene.nodes[instances[i].node].name; !name.empty()) mesh.name = name;
        bakedScene.meshes.set(i, std::move(mesh));
    });
    for (Index m = 0; m < instances.size(); ++m)
        bakedScene.nodes.append({.name = bakedScene.meshes[m].name, .mesh = m});
    bakedScene.materials = scene.materials;
    bakedScene.images = scene.images;
    bakedScene.upAxis = scene.upAxis;
    bakedScene.declaresUpAxis = scene.declaresUpAxis;
    bakedScene.metersPerUnit = scene.metersPerUnit;

    return bakedScene;
}

AnimationTime findMatchingTime(const Scene& scene, const AnimationTime& time, const Scene& other) {
    if (time.clip == kInvalidIndex) return {};
    const Clip& playingClip = scene.clips[time.clip];
    const auto namesake = std::ranges::find(other.clips, playingClip.name, &Clip::name);
    if (namesake != other.clips.end() &&
        std::ranges::count(other.clips, playingClip.name, &Clip::name) == 1) {
        const double seconds = playingClip.getFrameTime(time.frame) - playingClip.startTime;
        return {static_cast<Index>(namesake - other.clips.begin()),
                std::min(seconds * namesake->getFramesPerSecond(),
                         static_cast<double>(namesake->frameCount - 1))};
    }
    auto frame = static_cast<std::size_t>(time.frame);
    for (const Clip& clip : std::span(scene.clips).first(time.clip)) frame += clip.frameCount;
    if (frame >= getTotalFrameCount(other)) return {};
    AnimationTime result = toAnimationTime(other, frame);
    result.frame += time.frame - std::floor(time.frame);
    return result;
}

}  // namespace normalscope
