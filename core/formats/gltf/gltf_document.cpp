#include "core/formats/gltf/gltf_document.h"

#include "core/base/files.h"
#include "core/base/limits.h"
#include "core/formats/common/sidecar_files.h"
#include "core/formats/gltf/gltf_json_parallel.h"
#include "core/formats/gltf/gltf_meshopt.h"
#include "core/formats/gltf/gltf_uri.h"

namespace normalscope {
namespace {

constexpr std::size_t kGlbHeaderBytes = 12;

/// Returns the JSON chunk and the binary chunk, and puts the others in `extraChunks`.
std::pair<Bytes, Bytes> splitGlbChunks(const Bytes& bytes, Bytes& extraChunks) {
    std::string otherChunks;
    const std::size_t declaredFileSize = loadUnaligned<std::uint32_t>(&bytes[8]);
    if (declaredFileSize > bytes.size()) {
        throwError(
            "byte {}: unexpected end of file (the header declares {} bytes); the file may be truncated",
            bytes.size(), declaredFileSize);
    }
    std::pair<Bytes, Bytes> chunks;
    for (std::size_t offset = kGlbHeaderBytes; offset + 8 <= declaredFileSize;) {
        const std::size_t chunkSize = loadUnaligned<std::uint32_t>(&bytes[offset]);
        const auto chunkType = loadUnaligned<std::uint32_t>(&bytes[offset + 4]);
        if (chunkSize > declaredFileSize - offset - 8) {
            throwError("byte {}: chunk size {} exceeds the {} remaining bytes of the file", offset, chunkSize,
                       declaredFileSize - offset - 8);
        }
        if (chunkType == kGlbJsonChunk && chunks.first.empty()) {
            chunks.first = bytes.getSlice(offset + 8, chunkSize);
        } else if (chunkType == kGlbBinaryChunk && chunks.second.empty()) {
            chunks.second = bytes.getSlice(offset + 8, chunkSize);
        } else if (chunkType != 0) {
            otherChunks += asStringView(bytes).substr(offset, 8 + chunkSize);
        }
        offset += 8 + chunkSize;
    }
    extraChunks = toBytes(otherChunks);
    if (chunks.first.empty()) throwError("byte {}: the file has no JSON chunk", kGlbHeaderBytes);
    return chunks;
}

/// Sets `path` if the buffer is a file.
Bytes loadBuffer(const Json& buffer, const Bytes& binaryChunk, Model& model, Path& path) {
    const char* meshoptExtension = findMeshoptExtension(buffer);
    const bool isFallback = meshoptExtension != nullptr &&
                            getMember(getExtensionObject(buffer, meshoptExtension), "fallback") == true;
    if (!buffer.contains("uri")) return isFallback ? Bytes() : binaryChunk;
    const std::string uri = getString(buffer, "uri");
    if (const std::optional<Bytes> data = decodeDataUri(uri)) return *data;
    std::optional<Path> bufferPath = findSidecarFile(model.getDirectory(), decodeUri(uri));
    if (!bufferPath) bufferPath = findSidecarFile(model.getDirectory(), uri);
    if (!bufferPath && isFallback) return {};
    if (!bufferPath) {
        throwError("buffer {} was not found{}", quoteText(uri),
                   uri.contains("://") ? "; network URIs are not supported" : "");
    }
    // Export copies the buffers, so a model must not be able to reference arbitrary files.
    const Path canonicalPath = std::filesystem::canonical(*bufferPath);
    const bool isVisibleInModelDirectory = isInsideDirectory(canonicalPath, model.getDirectory()) &&
                                           canonicalPath.has_extension() &&
                                           !isHiddenFile(canonicalPath, model.getDirectory());
    if (!isVisibleInModelDirectory && getFileExtension(canonicalPath) != "bin") {
        throwError("buffer {} is hidden or outside the model directory, and is not a .bin file",
                   quoteText(uri));
    }
    return model.readSidecarFile(path = *bufferPath);
}

Bytes getBufferViewBytes(const GltfDocument& document, const Json& view) {
    const Bytes& buffer =
        document.buffers[validateArrayIndex(document.json, "buffers", getMember(view, "buffer"))];
    const std::size_t offset = getSize(view, "byteOffset", 0);
    const std::size_t byteLength = getSize(view, "byteLength");
    if (offset + byteLength > buffer.size()) {
        throwError("buffer view {}: end offset {} is out of range (buffer size {} bytes)",
                   document.bufferViews.size(), offset + byteLength, buffer.size());
    }
    return buffer.getSlice(offset, byteLength);
}

void validateRequiredExtensions(const Json& json) {
    static constexpr std::array kSupportedExtensions{kDracoExtension,           kMeshoptExtensions[0],
                                                     kMeshoptExtensions[1],     "KHR_mesh_quantization",
                                                     "EXT_mesh_gpu_instancing", "KHR_animation_pointer"};
    // These leave the geometry as it is.
    static constexpr std::array kSupportedPrefixes{"KHR_materials_", "KHR_texture_", "EXT_texture_",
                                                   "KHR_lights_",    "EXT_lights_",  "KHR_node_",
                                                   "KHR_technique"};
    for (const Json& name : getArray(json, "extensionsRequired")) {
        const auto isPrefix = [&](const char* prefix) { return name.get<std::string>().starts_with(prefix); };
        if (!std::ranges::contains(kSupportedExtensions, name.get<std::string>()) &&
            std::ranges::none_of(kSupportedPrefixes, isPrefix)) {
            throwError(ErrorCode::Unsupported, "required extension {} is not supported",
                       quoteText(name.get<std::string>()));
        }
    }
}

}  // namespace

GltfDocument::GltfDocument(const GltfDocument& other) : GltfStorage(other), json(copyJson(other.json)) {}

GltfDocument::~GltfDocument() {
    // Without memory for the parallel loop, the member's destructor frees the rest.
    try {
        destroyArrayItems(json);
    } catch (const std::bad_alloc&) {
        return;
    }
}

std::optional<GltfDocument> loadGltfDocument(Model& model) {
    GltfDocument document;
    document.isBinary = asStringView(model.bytes).starts_with("glTF");
    if (document.isBinary && model.bytes.size() < kGlbHeaderBytes) {
        throwError("byte {}: unexpected end of file in the GLB header; the file may be truncated",
                   model.bytes.size());
    }
    if (document.isBinary && loadUnaligned<std::uint32_t>(&model.bytes[4]) == 1) return std::nullopt;
    const auto [jsonBytes, binaryChunk] = document.isBinary
                                              ? splitGlbChunks(model.bytes, document.extraChunks)
                                              : std::pair(toAsciiCompatible(model.bytes), Bytes());
    document.json = parseJson(asStringView(jsonBytes));
    document.isIndented = document.isBinary || asStringView(jsonBytes).find('\n') + 1 < jsonBytes.size();
    const Json& json = document.json;
    if (getMember(json, "meshes").is_object()) return std::nullopt;
    const std::string version = getString(getMember(json, "asset"), "version");
    if (!version.empty() && !version.starts_with('2')) {
        throwError(ErrorCode::Unsupported, "glTF version {} is not supported", quoteText(version));
    }
    if (const std::string minVersion = getString(getMember(json, "asset"), "minVersion");
        !minVersion.empty() && minVersion != "2.0") {
        throwError(ErrorCode::Unsupported, "the file requires minVersion {}, but only glTF 2.0 is supported",
                   quoteText(minVersion));
    }
    validateRequiredExtensions(json);
    for (const char* name : {"nodes", "meshes"})
        limits::checkLimit(getArray(json, name).size(), limits::kMaxNodeCount, name, name);
    for (const Json& view : getArray(json, "bufferViews")) {
        if (const char* name = findMeshoptExtension(view)) document.meshoptExtension = name;
    }
    for (const Json& buffer : getArray(json, "buffers")) {
        const bool mayUseChunk = document.buffers.empty() || document.meshoptExtension == nullptr;
        const Bytes& bytes = document.buffers.emplace_back(loadBuffer(
            buffer, mayUseChunk ? binaryChunk : Bytes(), model, document.bufferPaths.emplace_back()));
        // A fallback buffer needs no data, and its tag is optional.
        if (bytes.size() < getSize(buffer, "byteLength") &&
            !(bytes.empty() && document.meshoptExtension != nullptr)) {
            throwError("buffer {}: size {} is less than byteLength {}; the file may be truncated",
                       document.buffers.size() - 1, bytes.size(), getSize(buffer, "byteLength"));
        }
    }
    for (const Json& view : getArray(json, "bufferViews")) {
        const char* name = findMeshoptExtension(view);
        const Json& source = name != nullptr ? getExtensionObject(view, name) : view;
        const Bytes bytes = getBufferViewBytes(document, source);
        std::ignore = validateArrayIndex(json, "buffers", getMember(view, "buffer"));
        document.compressedViews.push_back(name != nullptr ? bytes : Bytes());
        document.bufferViews.push_back(
            name != nullptr ? decodeMeshopt(source, bytes, document.bufferViews.size()) : bytes);
    }
    return document;
}

}  // namespace normalscope
