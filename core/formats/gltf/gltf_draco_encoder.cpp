#include "core/formats/gltf/gltf_draco_encoder.h"

#include <draco/attributes/attribute_octahedron_transform.h>
#include <draco/attributes/attribute_quantization_transform.h>
#include <draco/compression/decode.h>
#include <draco/compression/expert_encode.h>

namespace normalscope {
namespace {

using DracoType = draco::GeometryAttribute::Type;

/// If `keepsQuantization` is true, attributes hold integers and the parameters of their transforms.
std::unique_ptr<draco::Mesh> decodeDracoMesh(const Bytes& bytes, bool keepsQuantization) {
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    draco::Decoder decoder;
    for (int type = 0; keepsQuantization && type < DracoType::NAMED_ATTRIBUTES_COUNT; ++type)
        decoder.SetSkipAttributeTransform(static_cast<DracoType>(type));
    auto result = decoder.DecodeMeshFromBuffer(&buffer);
    return result.ok() ? std::move(result).value() : nullptr;
}

int addDracoAttribute(draco::Mesh& mesh, const std::string& name, const AccessorData& data) {
    static const std::map<ComponentType, draco::DataType> dataTypes{
        {ComponentType::Int8, draco::DT_INT8},     {ComponentType::Uint8, draco::DT_UINT8},
        {ComponentType::Int16, draco::DT_INT16},   {ComponentType::Uint16, draco::DT_UINT16},
        {ComponentType::Uint32, draco::DT_UINT32}, {ComponentType::Float, draco::DT_FLOAT32}};
    const DracoType type = name == "POSITION"             ? DracoType::POSITION
                           : name == "NORMAL"             ? DracoType::NORMAL
                           : name.starts_with("TEXCOORD") ? DracoType::TEX_COORD
                           : name.starts_with("COLOR")    ? DracoType::COLOR
                                                          : DracoType::GENERIC;
    draco::GeometryAttribute format;
    format.Init(type, nullptr, static_cast<std::uint8_t>(data.componentCount),
                dataTypes.at(data.componentType), data.isNormalized,
                static_cast<std::int64_t>(data.getElementSize()), 0);
    const int id = mesh.AddAttribute(format, true, static_cast<Index>(data.elementCount));
    for (Index v = 0; v < data.elementCount; ++v)
        mesh.attribute(id)->SetAttributeValue(draco::AttributeValueIndex(v), data.at(v));
    return id;
}

/// Draco keeps its options as text with six decimals and parses them in the user's locale. Hexadecimal
/// without a point is exact.
std::string formatDracoOption(float value) {
    int exponent = 0;
    const auto significand = static_cast<int>(std::ldexp(std::frexp(value, &exponent), 24));
    return std::format("{:#x}p{} ", significand, exponent - 24);
}

void setQuantizationGrid(draco::ExpertEncoder& encoder, int id, int bitCount, std::span<const float> origin,
                         float range) {
    std::string originText;
    for (const float value : origin) originText += formatDracoOption(value);
    draco::Options options;
    options.SetInt("quantization_bits", bitCount);
    options.SetString("quantization_origin", originText);
    options.SetString("quantization_range", formatDracoOption(range));
    encoder.options().SetAttributeOptions(id, options);
}

/// `source` is null for a new attribute.
void setQuantization(draco::ExpertEncoder& encoder, int id, const std::string& name,
                     const draco::PointAttribute* source, bool hasRecomputedNormals) {
    constexpr int kDirectionBitCount = 14;
    draco::AttributeOctahedronTransform octahedron;
    draco::AttributeQuantizationTransform grid;
    if (name == "TANGENT") {
        setQuantizationGrid(encoder, id, kDirectionBitCount, std::array{-1.0F, -1.0F, -1.0F, -1.0F}, 2);
    } else if (source != nullptr && octahedron.InitFromAttribute(*source)) {
        encoder.SetAttributeQuantization(
            id, std::max(octahedron.quantization_bits(), hasRecomputedNormals ? kDirectionBitCount : 0));
    } else if (name == "NORMAL" && hasRecomputedNormals) {
        encoder.SetAttributeQuantization(id, kDirectionBitCount);
    } else if (name != "NORMAL" && source != nullptr && grid.InitFromAttribute(*source)) {
        setQuantizationGrid(encoder, id, grid.quantization_bits(), grid.min_values(), grid.range());
    }
}

class DracoCompressor {
public:
    DracoCompressor(const GltfDocument& document, const Json& primitive, const Json& sourceExtension,
                    const Bytes& sourceBytes, bool hasRecomputedNormals)
        : accessors_(document, std::numeric_limits<Index>::max()),
          primitive_(primitive),
          sourceIds_(getMember(sourceExtension, "attributes")),
          source_(decodeDracoMesh(sourceBytes, false)),
          quantizedSource_(decodeDracoMesh(sourceBytes, true)),
          hasRecomputedNormals_(hasRecomputedNormals) {}

    /// Returns the data and its vertex count, or nothing if it would lose faces. Attribute ids follow the
    /// order in the primitive.
    std::optional<std::pair<Bytes, Index>> encode(bool keepsOrder) {
        draco::Mesh mesh;
        const Json& attributes = primitive_["attributes"];
        mesh.set_num_points(static_cast<Index>(accessors_.readAccessor(attributes["POSITION"]).elementCount));
        const Buffer<Index> indices = accessors_.readAccessor(primitive_["indices"]).toIndices();
        for (std::size_t c = 0; c < indices.size(); c += 3)
            mesh.AddFace({draco::PointIndex(indices[c]), draco::PointIndex(indices[c + 1]),
                          draco::PointIndex(indices[c + 2])});
        draco::ExpertEncoder encoder(mesh);
        for (const auto& [name, accessor] : attributes.items()) {
            const int sourceIndex = sourceIds_.contains(name)
                                        ? source_->GetAttributeIdByUniqueId(sourceIds_[name].get<Index>())
                                        : -1;
            setQuantization(encoder, addDracoAttribute(mesh, name, accessors_.readAccessor(accessor)), name,
                            sourceIndex < 0 ? nullptr : quantizedSource_->attribute(sourceIndex),
                            hasRecomputedNormals_);
        }
        if (!keepsOrder && mesh.DeduplicateAttributeValues()) mesh.DeduplicatePointIds();
        encoder.SetEncodingMethod(keepsOrder ? draco::MESH_SEQUENTIAL_ENCODING
                                             : draco::MESH_EDGEBREAKER_ENCODING);
        encoder.options().SetGlobalBool("compress_connectivity", true);
        draco::EncoderBuffer buffer;
        if (!encoder.EncodeToBuffer(&buffer).ok()) return std::nullopt;
        // The sequential decoder rejects data with fewer than 3 bytes per face after its header.
        constexpr std::size_t kHeaderSize = 32;
        if (keepsOrder)
            buffer.Resize(static_cast<std::int64_t>(std::max(buffer.size(), indices.size() + kHeaderSize)));
        const Bytes bytes = toBytes({buffer.data(), buffer.size()});
        const std::unique_ptr<draco::Mesh> decoded = decodeDracoMesh(bytes, true);
        if (!decoded || decoded->num_faces() != mesh.num_faces()) return std::nullopt;
        return std::pair(bytes, decoded->num_points());
    }

private:
    AccessorReader accessors_;
    const Json& primitive_;
    const Json& sourceIds_;
    std::unique_ptr<draco::Mesh> source_, quantizedSource_;
    bool hasRecomputedNormals_;
};

}  // namespace

void compressDracoPrimitive(GltfBuilder& builder, Json& primitive, const Json& sourceExtension,
                            const Bytes& sourceBytes, bool hasRecomputedNormals) {
    DracoCompressor compressor(builder.getDocument(), primitive, sourceExtension, sourceBytes,
                               hasRecomputedNormals);
    // Edgebreaker compresses best, but it reorders vertices and drops degenerate faces.
    const bool mayReorder = !primitive.contains("targets") &&
                            getMember(primitive, "extensions").size() ==
                                getMember(primitive, "extensions").count("KHR_materials_variants");
    auto encoded = mayReorder ? compressor.encode(false) : std::nullopt;
    if (!encoded) encoded = compressor.encode(true);
    if (!encoded) return;

    const auto removeData = [&](const Json& accessorIndex) -> Json& {
        Json& accessor = builder.getJson()["accessors"][accessorIndex.get<Index>()];
        builder.releaseBufferViews(accessor);
        for (const char* key : {"bufferView", "byteOffset"}) accessor.erase(key);
        return accessor;
    };
    Json extension = sourceExtension;
    extension["attributes"] = Json::object();
    for (std::size_t id = 0; const auto& [name, accessor] : primitive["attributes"].items()) {
        removeData(accessor)["count"] = encoded->second;
        extension["attributes"][name] = id++;
    }
    Json& indexAccessor = removeData(primitive["indices"]);
    if (encoded->second > UINT8_MAX)
        indexAccessor["componentType"] =
            std::max(indexAccessor["componentType"].get<ComponentType>(),
                     encoded->second > UINT16_MAX ? ComponentType::Uint32 : ComponentType::Uint16);
    extension["bufferView"] = builder.addBufferView(encoded->first);
    primitive["extensions"][kDracoExtension] = std::move(extension);
}

}  // namespace normalscope
