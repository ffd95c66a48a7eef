#pragma once

#include "core/formats/common/output.h"
#include "core/formats/gltf/gltf_document.h"

#include <atomic>
#include <map>

namespace normalscope {

enum class ComponentType : std::uint16_t { Int8 = 5120, Uint8, Int16, Uint16, Uint32 = 5125, Float };

/// The elements of an accessor, decompressed and with sparse values applied.
struct AccessorData {
    Bytes bytes;
    std::size_t elementCount = 0;
    std::size_t stride = 0;
    ComponentType componentType = ComponentType::Float;
    std::size_t componentCount = 1;  ///< Components per element
    bool isNormalized = false;

    template <class T>
    static AccessorData fromBuffer(const Buffer<T>& values, ComponentType componentType,
                                   std::size_t componentCount) {
        return {asBytes(values), values.size(), sizeof(T), componentType, componentCount};
    }
    template <glm::length_t N>
    static AccessorData fromBuffer(const Buffer<glm::vec<N, float>>& values) {
        return fromBuffer(values, ComponentType::Float, N);
    }

    [[nodiscard]] std::size_t getComponentSize() const;
    [[nodiscard]] std::size_t getElementSize() const { return componentCount * getComponentSize(); }
    [[nodiscard]] const char* at(std::size_t i) const { return bytes.data() + i * stride; }

    /// Converts each element to `outputComponentCount` floats, padded with ones. Shares `bytes` if it already
    /// has that layout.
    [[nodiscard]] Buffer<float> toFloats(std::size_t outputComponentCount) const;
    template <class Vector>
    [[nodiscard]] Buffer<Vector> toVectors() const {
        return {toFloats(Vector::length()), 0, elementCount};
    }
    [[nodiscard]] Buffer<Index> toIndices() const;
};

/// Reads the accessors of a document, and caches those that it has to decode. The total decoded size is
/// limited to a multiple of the input size. A copy shares that budget, and may run on another thread.
class AccessorReader {
public:
    AccessorReader(const GltfDocument& document, std::size_t inputByteCount);

    [[nodiscard]] AccessorData readAccessor(const Json& accessorIndex);
    /// Decodes the accessors of a Draco-compressed `primitive` into the cache.
    void decodeDraco(const Json& primitive);
    void consumeBudget(std::size_t byteCount);

private:
    [[nodiscard]] AccessorData parseAccessorFormat(const Json& accessor) const;
    void bindBufferView(AccessorData& elements, const Json& owner, bool isTightlyPacked) const;
    void applySparse(AccessorData& elements, const Json& sparse) const;

    const GltfDocument& document_;
    std::size_t byteBudget_;
    std::shared_ptr<std::atomic<std::size_t>> consumedByteCount_ =
        std::make_shared<std::atomic<std::size_t>>();
    std::map<Index, AccessorData> accessorCache_;
};

}  // namespace normalscope
