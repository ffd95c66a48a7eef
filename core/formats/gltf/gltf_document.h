#pragma once

#include "core/formats/common/sidecar_files.h"
#include "core/formats/common/source_model.h"
#include "core/formats/gltf/gltf_json.h"

namespace normalscope {

/// What a glTF file holds besides its JSON.
struct GltfStorage {
    std::vector<Bytes> buffers;              ///< Empty for a meshopt fallback buffer without data
    std::vector<Path> bufferPaths;           ///< Empty for a buffer that has no file of its own
    std::vector<Bytes> bufferViews;          ///< Decompressed
    std::vector<Bytes> compressedViews;      ///< Per buffer view; empty unless it is compressed by meshopt
    const char* meshoptExtension = nullptr;  ///< Null if no buffer view is compressed
    Bytes extraChunks;                       ///< The GLB chunks other than JSON and BIN, with their headers
    bool isBinary = false;
    bool isIndented = true;
};

/// The JSON of a glTF file and its loaded binary data. The JSON is copied and freed in parallel.
struct GltfDocument : GltfStorage {
    Json json = Json::object();

    GltfDocument() = default;
    GltfDocument(const GltfDocument& other);
    GltfDocument(GltfDocument&&) = default;
    GltfDocument& operator=(const GltfDocument&) = delete;
    GltfDocument& operator=(GltfDocument&&) = default;
    ~GltfDocument();
};

/// Reads the container and its buffers. Returns `std::nullopt` for glTF 1.0, which is an incompatible format.
[[nodiscard]] std::optional<GltfDocument> loadGltfDocument(Model& model);

[[nodiscard]] constexpr std::size_t alignToFourBytes(std::size_t byteCount) {
    return (byteCount + 3) / 4 * 4;
}

inline constexpr std::uint32_t kGlbJsonChunk = 0x4E4F534A;
inline constexpr std::uint32_t kGlbBinaryChunk = 0x004E4942;

}  // namespace normalscope
