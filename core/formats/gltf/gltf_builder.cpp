#include "core/formats/gltf/gltf_builder.h"

#include "core/formats/gltf/gltf_aliasing.h"
#include "core/formats/gltf/gltf_meshopt.h"
#include "core/image/image.h"

namespace normalscope {
namespace {

template <class Visitor>
void forEachBufferViewReference(const Json& json, const Visitor& visit) {
    forEachMember(json, [&](const std::string& key, const Json& value) {
        if (key == "bufferView" && value.is_number() && value >= 0 && value < kInvalidIndex)
            visit(value.get<Index>());
        return true;
    });
}

Bytes convertToStride(const AccessorData& elements, std::size_t stride) {
    if (elements.stride == stride && elements.bytes.size() == elements.elementCount * stride)
        return elements.bytes;
    Array<char> bytes(elements.elementCount * stride, 0);
    forEachIndex(elements.elementCount, [&, elementSize = elements.getElementSize()](std::size_t i) {
        std::memcpy(&bytes[i * stride], elements.at(i), elementSize);
    });
    return bytes;
}

void setAccessorBounds(Json& accessor, AccessorData elements) {
    struct ComponentBounds {
        vec4 min{std::numeric_limits<float>::max()};
        vec4 max{std::numeric_limits<float>::lowest()};
        ComponentBounds& operator+=(const ComponentBounds& other) {
            return *this = {glm::min(min, other.min), glm::max(max, other.max)};
        }
    };
    elements.isNormalized = false;
    const std::size_t componentCount = std::min<std::size_t>(elements.componentCount, 4);
    const Buffer<float> values = elements.toFloats(componentCount);
    const auto bounds = reduceParallel<ComponentBounds>(
        elements.elementCount, [&](ComponentBounds& partialBounds, std::size_t i) {
            const auto getComponent = [&](std::size_t c) {
                return values[i * componentCount + std::min(c, componentCount - 1)];
            };
            const vec4 value(getComponent(0), getComponent(1), getComponent(2), getComponent(3));
            partialBounds += {value, value};
        });
    accessor["min"] = std::vector<float>(&bounds.min.x, &bounds.min.x + componentCount);
    accessor["max"] = std::vector<float>(&bounds.max.x, &bounds.max.x + componentCount);
}

}  // namespace

GltfBuilder::GltfBuilder(GltfDocument document) : document_(std::move(document)) {
    forEachJob(2, [&](std::size_t job) {
        if (job == 0) isAccessorAliased_ = findAliasedAccessors(document_.json);
        if (job == 1)
            forEachBufferViewReference(getJson(), [&](Index view) { ++viewReferenceCounts_[view]; });
    });
    if (document_.buffers.empty()) {
        appendArrayItem(getJson(), "buffers", Json::object());
        document_.buffers.push_back({0});
        document_.bufferPaths.emplace_back();
        changedBuffers_.insert(0);
    }
    const auto findBuffer = [&](bool isFallback, Index defaultIndex) {
        for (Index b = 0; b < document_.buffers.size(); ++b) {
            if (isFallback ==
                (document_.buffers[b].empty() || findMeshoptExtension(getJson()["buffers"][b]) != nullptr))
                return b;
        }
        return defaultIndex;
    };
    mainBuffer_ = findBuffer(false, 0);
    fallbackBuffer_ = findBuffer(true, mainBuffer_);
}

void GltfBuilder::markBuffersChanged(const Json& view) {
    changedBuffers_.insert(view["buffer"].get<Index>());
    if (const char* name = findMeshoptExtension(view)) markBuffersChanged(getExtensionObject(view, name));
}

void GltfBuilder::releaseBufferViews(const Json& owner) {
    forEachBufferViewReference(owner, [&](Index viewIndex) {
        if (--viewReferenceCounts_[viewIndex] != 0 || viewIndex >= document_.bufferViews.size()) return;
        freeViewIndices_.insert(viewIndex);
        modifiedViewBytes_.erase(viewIndex);
        markBuffersChanged(getJson()["bufferViews"][viewIndex]);
    });
}

Index GltfBuilder::addBufferView(const Bytes& bytes, Json viewJson, Json compression) {
    if (freeViewIndices_.empty()) {
        freeViewIndices_.insert(appendArrayItem(getJson(), "bufferViews", {}));
        document_.bufferViews.emplace_back();
        document_.compressedViews.emplace_back();
    }
    const Index viewIndex = freeViewIndices_.extract(freeViewIndices_.begin()).value();
    const bool isCompressed = document_.meshoptExtension != nullptr && !compression.is_null();
    viewJson["buffer"] = isCompressed ? fallbackBuffer_ : mainBuffer_;
    document_.bufferViews[viewIndex] = bytes;
    if (isCompressed) {
        document_.compressedViews[viewIndex] = encodeMeshopt(compression, bytes);
        compression["buffer"] = mainBuffer_;
        viewJson["extensions"][document_.meshoptExtension] = std::move(compression);
    }
    markBuffersChanged(viewJson);
    getJson()["bufferViews"][viewIndex] = std::move(viewJson);
    viewReferenceCounts_[viewIndex] = 1;
    return viewIndex;
}

Index GltfBuilder::setAccessor(Index accessorIndex, const AccessorData& elements, BufferUsage usage,
                               bool writesBounds) {
    static const std::map<std::size_t, const char*> typesByComponentCount{
        {1, "SCALAR"}, {2, "VEC2"}, {3, "VEC3"}, {4, "VEC4"}, {9, "MAT3"}, {16, "MAT4"}};
    constexpr int kArrayBufferTarget = 34962;
    constexpr int kElementArrayBufferTarget = 34963;
    if (accessorIndex == kInvalidIndex)
        accessorIndex = appendArrayItem(getJson(), "accessors", Json::object());
    Json accessorJson = std::move(getJson()["accessors"][accessorIndex]);
    releaseBufferViews(accessorJson);
    for (const char* key : {"byteOffset", "sparse"}) accessorJson.erase(key);

    const std::size_t stride = usage == BufferUsage::Vertices ? alignToFourBytes(elements.getElementSize())
                                                              : elements.getElementSize();
    Json viewJson = Json::object();
    constexpr std::size_t kUsualMemberCount = 5;
    for (Json* object : {&viewJson, &accessorJson})
        object->get_ref<Json::object_t&>().reserve(kUsualMemberCount);
    if (stride != elements.getElementSize()) viewJson["byteStride"] = stride;
    if (usage != BufferUsage::Other)
        viewJson["target"] = usage == BufferUsage::Vertices ? kArrayBufferTarget : kElementArrayBufferTarget;
    Json compression;
    constexpr std::size_t kMaxCompressedStride = 256;
    if (document_.meshoptExtension != nullptr && usage != BufferUsage::Other && stride > 1 &&
        stride <= kMaxCompressedStride) {
        compression = {{"byteStride", stride},
                       {"mode", usage == BufferUsage::Vertices  ? "ATTRIBUTES"
                                : usage == BufferUsage::Indices ? "INDICES"
                                                                : "TRIANGLES"},
                       {"count", elements.elementCount}};
    }
    accessorJson["bufferView"] =
        addBufferView(convertToStride(elements, stride), std::move(viewJson), std::move(compression));
    accessorJson["componentType"] = elements.componentType;
    accessorJson["count"] = elements.elementCount;
    accessorJson["type"] = typesByComponentCount.at(elements.componentCount);
    if (elements.isNormalized) accessorJson["normalized"] = true;
    if (!elements.isNormalized) accessorJson.erase("normalized");
    if (writesBounds || accessorJson.contains("min")) setAccessorBounds(accessorJson, elements);
    getJson()["accessors"][accessorIndex] = std::move(accessorJson);
    return accessorIndex;
}

bool GltfBuilder::tryOverwriteAccessor(Index accessorIndex, const AccessorData& elements) {
    Json& accessorJson = getJson()["accessors"][accessorIndex];
    if (!accessorJson.contains("bufferView") || accessorJson.contains("sparse") ||
        accessorJson["count"] != elements.elementCount ||
        accessorJson["componentType"] != elements.componentType) {
        return false;
    }
    const auto viewIndex = accessorJson["bufferView"].get<Index>();
    const std::size_t offset = getSize(accessorJson, "byteOffset", 0);
    const std::size_t elementSize = elements.getElementSize();
    const std::size_t declaredStride = getSize(getJson()["bufferViews"][viewIndex], "byteStride", 0);
    const std::size_t stride = declaredStride != 0 ? declaredStride : elementSize;
    const std::size_t endOffset = offset + (elements.elementCount - 1) * stride + elementSize;
    if (stride < elementSize || endOffset > document_.bufferViews[viewIndex].size() ||
        isAccessorAliased_.at(accessorIndex) ||
        findMeshoptExtension(getJson()["bufferViews"][viewIndex]) != nullptr)
        return false;
    markBuffersChanged(getJson()["bufferViews"][viewIndex]);
    if (accessorJson.contains("min")) setAccessorBounds(accessorJson, elements);
    if (stride == elementSize && offset == 0 && endOffset == document_.bufferViews[viewIndex].size() &&
        !modifiedViewBytes_.contains(viewIndex)) {
        document_.bufferViews[viewIndex] = convertToStride(elements, elementSize);
        return true;
    }
    if (!modifiedViewBytes_.contains(viewIndex))
        modifiedViewBytes_[viewIndex] = copyToArray(document_.bufferViews[viewIndex]);
    forEachIndex(elements.elementCount,
                 [&, destination = modifiedViewBytes_[viewIndex].data() + offset](std::size_t i) {
                     std::memcpy(destination + i * stride, elements.at(i), elementSize);
                 });
    return true;
}

Index GltfBuilder::setIndices(Index accessorIndex, const Buffer<Index>& indices, BufferUsage usage,
                              std::size_t vertexCount, ComponentType minComponentType) {
    const auto narrowIndices = [&]<class T>(T, ComponentType componentType) {
        return AccessorData::fromBuffer<T>(
            generateArray(indices.size(), [&](Index i) { return static_cast<T>(indices[i]); }), componentType,
            1);
    };
    // The maximum value of each type is reserved as the primitive restart index.
    const AccessorData elements = minComponentType <= ComponentType::Uint8 && vertexCount <= UINT8_MAX
                                      ? narrowIndices(std::uint8_t{}, ComponentType::Uint8)
                                  : minComponentType <= ComponentType::Uint16 && vertexCount <= UINT16_MAX
                                      ? narrowIndices(std::uint16_t{}, ComponentType::Uint16)
                                      : AccessorData::fromBuffer(indices, ComponentType::Uint32, 1);
    return accessorIndex != kInvalidIndex && tryOverwriteAccessor(accessorIndex, elements)
               ? accessorIndex
               : setAccessor(accessorIndex, elements, usage);
}

Index GltfBuilder::addImage(const Image& image, ExportPlan& plan) {
    const std::optional<Image> encodedImage = toPngOrJpeg(image);
    if (!encodedImage) return kInvalidIndex;
    if (!plan.requestCopy(image.sourcePath)) {
        if (encodedImage->bytes.sharesStorage(image.bytes))
            return appendArrayItem(getJson(), "images",
                                   {{"uri", encodeUri(plan.makeReference(image.sourcePath))}});
        plan.report.warnings.push_back(std::format(
            "glTF cannot reference texture {}, which is neither PNG nor JPEG", quoteText(image.name)));
        return kInvalidIndex;
    }
    if (!encodedImage->bytes.sharesStorage(image.bytes))
        plan.report.changes.push_back(std::format("texture {} converted to PNG", quoteText(image.name)));
    if (!isGlbOutput(plan)) {
        return appendArrayItem(
            getJson(), "images",
            {{"uri", encodeUri(plan.addSidecarFile(encodedImage->name, encodedImage->bytes))}});
    }
    const Index viewIndex = addBufferView(encodedImage->bytes);
    return appendArrayItem(
        getJson(), "images",
        {{"name", encodedImage->name},
         {"bufferView", viewIndex},
         {"mimeType", detectImageFormat(encodedImage->bytes) == "png" ? "image/png" : "image/jpeg"}});
}

void GltfBuilder::finish(ExportPlan& plan, const Json& sourceJson, const Bytes& sourceBytes) {
    for (auto& [view, bytes] : modifiedViewBytes_) document_.bufferViews[view] = std::move(bytes);
    while (freeViewIndices_.erase(static_cast<Index>(document_.bufferViews.size() - 1)) > 0) {
        document_.bufferViews.pop_back();
        getJson()["bufferViews"].erase(document_.bufferViews.size());
    }
    // glTF forbids empty views, and removing one would shift the indices of the others.
    while (!freeViewIndices_.empty()) addBufferView({0, 0, 0, 0});
    std::vector<Bytes> binarySegments = exportBuffers(document_, changedBuffers_, plan);
    if (changedBuffers_.empty() && document_.isBinary == isGlbOutput(plan) && getJson() == sourceJson)
        return plan.setContent(sourceBytes);
    writeContainer(std::move(document_), std::move(binarySegments), plan);
}

}  // namespace normalscope
