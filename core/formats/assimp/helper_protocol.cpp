#include "core/formats/assimp/helper_protocol.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>

#include <spanstream>
#include <sstream>

namespace glm {

template <class Archive, length_t N, class T>
void serialize(Archive& archive, vec<N, T>& x) {
    archive(cereal::binary_data(&x, sizeof x));
}
template <class Archive>
void serialize(Archive& archive, dmat4& x) {
    archive(x[0], x[1], x[2], x[3]);
}
template <class Archive>
void serialize(Archive& archive, dquat& x) {
    archive(x.x, x.y, x.z, x.w);
}

}  // namespace glm

// cereal finds these by name. They list the fields that Assimp reads.
namespace normalscope {

template <class Archive, class T>
void save(Archive& archive, const Buffer<T>& buffer) {
    archive(buffer.size(), cereal::binary_data(buffer.data(), buffer.size() * sizeof(T)));
}
template <class Archive, class T>
void load(Archive& archive, Buffer<T>& buffer) {
    std::size_t size = 0;
    archive(size);
    Array<T> values(size);
    archive(cereal::binary_data(values.data(), size * sizeof(T)));
    buffer = std::move(values);
}
template <class Archive, class T>
void save(Archive& archive, const SharedVector<T>& elements) {
    archive(elements.size());
    for (const T& element : elements) archive(element);
}
template <class Archive, class T>
void load(Archive& archive, SharedVector<T>& elements) {
    std::size_t size = 0;
    archive(size);
    elements.resize(size);
    elements.editEach([&](T& element) { archive(element); });
}
template <class Archive, class T>
void serialize(Archive& archive, IndexedAttribute<T>& x) {
    archive(x.values, x.indices);
}
void serialize(auto& archive, Submesh& x) {
    archive(x.firstFace, x.material);
}
void serialize(auto& archive, MorphTarget& x) {
    archive(x.name, x.positions, x.normals);
}
void serialize(auto& archive, JointInfluences& x) {
    archive(x.joints, x.weights);
}
void serialize(auto& archive, Mesh& x) {
    archive(x.name, x.origin, x.positions, x.cornerVertices, x.faceOffsets, x.lines, x.points, x.normals,
            x.uvSets, x.colors, x.submeshes, x.morphTargets, x.jointInfluences);
}
void serialize(auto& archive, Node& x) {
    archive(x.name, x.parent, x.mesh, x.skin, x.translation, x.rotation, x.scale, x.matrix, x.morphWeights);
}
void serialize(auto& archive, Texture& x) {
    archive(x.image, x.uvSet, x.offset, x.scale, x.rotation, x.isRepeating, x.wrapModes);
}
void serialize(auto& archive, Material& x) {
    // The members that the helper sets.
    archive(x.name, x.ambient, x.diffuse, x.specular, x.emissive, x.shininess, x.opacity, x.isDoubleSided,
            x.diffuseMap, x.normalMap, x.emissiveMap);
}
void serialize(auto& archive, Image& x) {
    archive(x.name, x.bytes);
}
void serialize(auto& archive, Skin& x) {
    archive(x.joints, x.inverseBindMatrices);
}
void serialize(auto& archive, AnimationChannel& x) {
    archive(x.node, x.property, x.interpolation, x.times, x.values);
}
void serialize(auto& archive, Clip& x) {
    archive(x.name, x.channels, x.startTime, x.duration, x.frameCount);
}
void serialize(auto& archive, Scene& x) {
    archive(x.meshes, x.nodes, x.materials, x.images, x.skins, x.clips, x.upAxis, x.declaresUpAxis,
            x.metersPerUnit);
}
void serialize(auto& archive, HelperRequest& x) {
    archive(x.path, x.content);
}
void serialize(auto& archive, HelperResponse& x) {
    archive(x.errorCode, x.text, x.scene, x.extraFeatures);
}

template <class Message>
std::string serializeMessage(const Message& message) {
    std::ostringstream stream;
    cereal::BinaryOutputArchive{stream}(message);
    return std::move(stream).str();
}

template <class Message>
std::optional<Message> deserializeMessage(std::string_view bytes) {
    std::ispanstream stream(bytes);
    try {
        Message message;
        cereal::BinaryInputArchive{stream}(message);
        return message;
    } catch (const cereal::Exception&) {
        return std::nullopt;
    }
}

template std::string serializeMessage(const HelperRequest&);
template std::string serializeMessage(const HelperResponse&);
template std::optional<HelperRequest> deserializeMessage(std::string_view);
template std::optional<HelperResponse> deserializeMessage(std::string_view);

}  // namespace normalscope
