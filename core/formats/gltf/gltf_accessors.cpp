#include "core/formats/gltf/gltf_accessors.h"

#include "core/base/limits.h"

#include <draco/compression/decode.h>

namespace normalscope {
namespace {

template <class Visitor>
auto dispatchComponentType(ComponentType componentType, Visitor visit) {
    switch (componentType) {
        case ComponentType::Int8: return visit(std::int8_t{});
        case ComponentType::Uint8: return visit(std::uint8_t{});
        case ComponentType::Int16: return visit(std::int16_t{});
        case ComponentType::Uint16: return visit(std::uint16_t{});
        case ComponentType::Uint32: return visit(std::uint32_t{});
        case ComponentType::Float: return visit(float{});
    }
    throwError("invalid accessor componentType {}", static_cast<int>(componentType));
}

template <class T>
bool canShareBytes(const AccessorData& elements, std::size_t componentCount) {
    return elements.componentCount == componentCount && elements.stride == componentCount * sizeof(T) &&
           reinterpret_cast<std::uintptr_t>(elements.bytes.data()) % alignof(T) == 0;
}

}  // namespace

std::size_t AccessorData::getComponentSize() const {
    return dispatchComponentType(componentType, [](auto zero) { return sizeof zero; });
}

Buffer<float> AccessorData::toFloats(std::size_t outputComponentCount) const {
    if (componentType == ComponentType::Float && canShareBytes<float>(*this, outputComponentCount))
        return {bytes, 0, elementCount * outputComponentCount};
    Array<float> values(elementCount * outputComponentCount);
    dispatchComponentType(componentType, [&]<class T>(T) {
        const bool isNormalizedInteger = isNormalized && std::is_integral_v<T>;
        forEachIndex(elementCount, [&](std::size_t i) {
            for (std::size_t c = 0; c < outputComponentCount; ++c) {
                const float value =
                    c < componentCount ? static_cast<float>(loadUnaligned<T>(at(i) + c * sizeof(T))) : 1;
                values[i * outputComponentCount + c] =
                    isNormalizedInteger && c < componentCount
                        ? std::max(value / static_cast<float>(std::numeric_limits<T>::max()), -1.0F)
                        : value;
            }
        });
    });
    return values;
}

Buffer<Index> AccessorData::toIndices() const {
    if (componentType == ComponentType::Float || componentCount != 1)
        throwError("an index accessor must have scalar integer elements");
    if (componentType == ComponentType::Uint32 && canShareBytes<Index>(*this, 1))
        return {bytes, 0, elementCount};
    return dispatchComponentType(componentType, [&]<class T>(T) {
        return generateArray(elementCount,
                             [&](Index i) { return static_cast<Index>(loadUnaligned<T>(at(i))); });
    });
}

AccessorReader::AccessorReader(const GltfDocument& document, std::size_t inputByteCount)
    : document_(document) {
    for (const Bytes& buffer : document.buffers) inputByteCount += buffer.size();
    byteBudget_ = inputByteCount * limits::kMaxExpansionRatio;
}

void AccessorReader::consumeBudget(std::size_t byteCount) {
    if (consumedByteCount_->fetch_add(byteCount) + byteCount > byteBudget_) {
        throwError(ErrorCode::LimitExceeded,
                   "decoded data size exceeds the limit of {} times the input file size",
                   limits::kMaxExpansionRatio);
    }
}

AccessorData AccessorReader::parseAccessorFormat(const Json& accessor) const {
    static const std::map<std::string, std::size_t> componentCountsByType{
        {"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT2", 4}, {"MAT3", 9}, {"MAT4", 16}};
    const auto typeEntry = componentCountsByType.find(getString(accessor, "type"));
    if (typeEntry == componentCountsByType.end())
        throwError("invalid accessor type {}", quoteText(getString(accessor, "type")));
    AccessorData elements{{},
                          getSize(accessor, "count"),
                          0,
                          static_cast<ComponentType>(getSize(accessor, "componentType")),
                          typeEntry->second,
                          getMember(accessor, "normalized") == true};
    limits::checkLimit(elements.elementCount, limits::kMaxElementCount, "element");
    elements.stride = elements.getElementSize();
    return elements;
}

void AccessorReader::bindBufferView(AccessorData& elements, const Json& owner, bool isTightlyPacked) const {
    const Index viewIndex = validateArrayIndex(document_.json, "bufferViews", getMember(owner, "bufferView"));
    const std::size_t stride =
        isTightlyPacked ? 0 : getSize(getMember(document_.json, "bufferViews")[viewIndex], "byteStride", 0);
    constexpr std::size_t kMaxByteStride = 1024;
    if (stride != 0 && (stride < elements.getElementSize() || stride > kMaxByteStride)) {
        throwError("buffer view {}: byteStride {} is out of range (element size {}, maximum {})", viewIndex,
                   stride, elements.getElementSize(), kMaxByteStride);
    }
    elements.stride = stride != 0 ? stride : elements.getElementSize();
    const std::size_t offset = getSize(owner, "byteOffset", 0);
    const std::size_t byteLength =
        elements.elementCount == 0
            ? 0
            : (elements.elementCount - 1) * elements.stride + elements.getElementSize();
    const Bytes& bytes = document_.bufferViews[viewIndex];
    if (offset + byteLength > bytes.size()) {
        throwError("buffer view {}: accessor end offset {} is out of range (view size {} bytes)", viewIndex,
                   offset + byteLength, bytes.size());
    }
    elements.bytes = bytes.getSlice(offset, byteLength);
}

void AccessorReader::applySparse(AccessorData& elements, const Json& sparse) const {
    const std::size_t elementSize = elements.getElementSize();
    Array<char> denseBytes(elements.elementCount * elementSize, 0);
    for (std::size_t i = 0; !elements.bytes.empty() && i < elements.elementCount; ++i) {
        std::memcpy(&denseBytes[i * elementSize], elements.at(i), elementSize);
    }
    if (!sparse.is_null()) {
        AccessorData sparseIndices{
            {},
            getSize(sparse, "count"),
            0,
            static_cast<ComponentType>(getSize(getMember(sparse, "indices"), "componentType"))};
        AccessorData sparseValues = elements;
        sparseValues.elementCount = sparseIndices.elementCount;
        bindBufferView(sparseIndices, getMember(sparse, "indices"), true);
        bindBufferView(sparseValues, getMember(sparse, "values"), true);
        const Buffer<Index> indices = sparseIndices.toIndices();
        for (std::size_t i = 0; i < indices.size(); ++i) {
            if (indices[i] >= elements.elementCount) {
                throwError("sparse index {} is out of range (element count {})", indices[i],
                           elements.elementCount);
            }
            std::memcpy(&denseBytes[indices[i] * elementSize], sparseValues.at(i), elementSize);
        }
    }
    elements.bytes = std::move(denseBytes);
    elements.stride = elementSize;
}

AccessorData AccessorReader::readAccessor(const Json& accessorIndex) {
    const Index validatedIndex = validateArrayIndex(document_.json, "accessors", accessorIndex);
    auto cacheEntry = accessorCache_.find(validatedIndex);
    if (cacheEntry != accessorCache_.end()) {
        consumeBudget(cacheEntry->second.elementCount * cacheEntry->second.getElementSize());
        return cacheEntry->second;
    }
    const Json& accessor = getMember(document_.json, "accessors")[validatedIndex];
    AccessorData elements = parseAccessorFormat(accessor);
    const bool hasView = accessor.contains("bufferView");
    if (hasView) bindBufferView(elements, accessor, false);
    consumeBudget(elements.elementCount * elements.getElementSize());
    if (hasView && getMember(accessor, "sparse").is_null()) return elements;
    applySparse(elements, getMember(accessor, "sparse"));
    return accessorCache_[validatedIndex] = elements;
}

void AccessorReader::decodeDraco(const Json& primitive) {
    const Json& compression = getExtensionObject(primitive, kDracoExtension);
    if (compression.is_null()) return;
    const Bytes& compressedBytes = document_.bufferViews[validateArrayIndex(
        document_.json, "bufferViews", getMember(compression, "bufferView"))];
    draco::DecoderBuffer buffer;
    buffer.Init(compressedBytes.data(), compressedBytes.size());
    auto result = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!result.ok()) {
        throwError("failed to decode Draco data: {}", toPrintable(result.status().error_msg_string()));
    }
    const draco::Mesh& mesh = *result.value();

    for (const auto& [name, attributeId] : getMember(compression, "attributes").items()) {
        const Json& accessorIndex = getMember(getMember(primitive, "attributes"), name.c_str());
        if (accessorIndex.is_null()) continue;
        AccessorData elements = parseAccessorFormat(getArrayItem(document_.json, "accessors", accessorIndex));
        const draco::PointAttribute* attribute =
            mesh.GetAttributeByUniqueId(attributeId.get<std::uint32_t>());
        if (attribute == nullptr) throwError("attribute {} is missing from the Draco data", quoteText(name));
        elements.elementCount = mesh.num_points();
        dispatchComponentType(elements.componentType, [&]<class T>(T) {
            Array<T> values(elements.elementCount * elements.componentCount, 0);
            for (draco::PointIndex p(0); p < mesh.num_points(); ++p) {
                attribute->ConvertValue(attribute->mapped_index(p),
                                        static_cast<std::int8_t>(elements.componentCount),
                                        &values[p.value() * elements.componentCount]);
            }
            elements.bytes = asBytes<T>(std::move(values));
        });
        accessorCache_[accessorIndex.get<Index>()] = elements;
    }
    const Buffer<Index> cornerVertices = generateArray(
        3UZ * mesh.num_faces(), [&](Index c) { return mesh.face(draco::FaceIndex(c / 3))[c % 3].value(); });
    accessorCache_[validateArrayIndex(document_.json, "accessors", getMember(primitive, "indices"))] =
        AccessorData::fromBuffer(cornerVertices, ComponentType::Uint32, 1);
}

}  // namespace normalscope
