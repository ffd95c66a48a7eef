#include "core/formats/gltf/gltf_meshopt.h"

#include "core/base/limits.h"
#include "core/base/parallel.h"
#include "core/formats/gltf/meshopt_version1.h"

#include <meshoptimizer.h>

#include <mutex>

namespace normalscope {

Bytes decodeMeshopt(const Json& compression, const Bytes& compressedBytes, std::size_t viewIndex) {
    const std::size_t elementCount = getSize(compression, "count");
    const std::size_t stride = getSize(compression, "byteStride");
    const std::string mode = getString(compression, "mode");
    const std::string filter = getString(compression, "filter");
    // meshoptimizer asserts on invalid parameters, so they are validated first.
    const bool hasValidParameters =
        mode == "ATTRIBUTES" ? stride > 0 && stride <= 256 && stride % 4 == 0 &&
                                   ((filter != "OCTAHEDRAL" && filter != "COLOR") || stride <= 8) &&
                                   (filter != "QUATERNION" || stride == 8)
                             : (stride == 2 || stride == 4) &&
                                   (mode == "INDICES" || (mode == "TRIANGLES" && elementCount % 3 == 0));
    if (!hasValidParameters || elementCount * stride > compressedBytes.size() * limits::kMaxExpansionRatio) {
        throwError(
            "buffer view {}: invalid meshopt compression parameters (mode {}, count {}, byteStride {})",
            viewIndex, quoteText(mode), elementCount, stride);
    }

    Array<char> decodedBytes(elementCount * stride + 1);
    const auto decodeBuffer =
        mode == "ATTRIBUTES" ? meshopt_decodeVertexBuffer
        : mode == "TRIANGLES"
            ? static_cast<decltype(&meshopt_decodeVertexBuffer)>(meshopt_decodeIndexBuffer)
            : static_cast<decltype(&meshopt_decodeVertexBuffer)>(meshopt_decodeIndexSequence);
    const std::span output(decodedBytes.data(), elementCount * stride);
    const bool isDecoded = mode == "ATTRIBUTES" && asStringView(compressedBytes).starts_with('\xA1')
                               ? decodeMeshoptAttributesV1(asStringView(compressedBytes), stride, output)
                               : decodeBuffer(decodedBytes.data(), elementCount, stride,
                                              reinterpret_cast<const unsigned char*>(compressedBytes.data()),
                                              compressedBytes.size()) == 0;
    if (!isDecoded) {
        throwError("buffer view {}: failed to decode meshopt data", viewIndex);
    }
    if (mode == "ATTRIBUTES") {
        if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(decodedBytes.data(), elementCount, stride);
        if (filter == "COLOR") decodeMeshoptColorFilter(output, stride);
        if (filter == "QUATERNION") meshopt_decodeFilterQuat(decodedBytes.data(), elementCount, stride);
        if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(decodedBytes.data(), elementCount, stride);
    }
    decodedBytes.pop_back();
    return decodedBytes;
}

Bytes encodeMeshopt(const Json& compression, const Bytes& bytes) {
    // Both extensions require version 1 for indices and accept version 0 for attributes.
    static std::once_flag versionFlag;
    std::call_once(versionFlag, [] {
        meshopt_encodeIndexVersion(1);
        meshopt_encodeVertexVersion(0);
    });
    const std::size_t stride = getSize(compression, "byteStride");
    const std::size_t count = bytes.size() / stride;
    const std::string mode = getString(compression, "mode");
    Array<unsigned char> encoded;
    if (mode == "ATTRIBUTES") {
        encoded.resize(meshopt_encodeVertexBufferBound(count, stride));
        encoded.resize(
            meshopt_encodeVertexBuffer(encoded.data(), encoded.size(), bytes.data(), count, stride));
    } else {
        const Array<Index> indices = generateArray(count, [&](Index i) -> Index {
            return stride == 2 ? loadUnaligned<std::uint16_t>(&bytes[2UZ * i])
                               : loadUnaligned<Index>(&bytes[4UZ * i]);
        });
        const bool isTriangles = mode == "TRIANGLES";
        encoded.resize((isTriangles ? meshopt_encodeIndexBufferBound : meshopt_encodeIndexSequenceBound)(
            count, kInvalidIndex));
        encoded.resize(
            isTriangles ? meshopt_encodeIndexBuffer(encoded.data(), encoded.size(), indices.data(), count)
                        : meshopt_encodeIndexSequence(encoded.data(), encoded.size(), indices.data(), count));
    }
    return asBytes<unsigned char>(std::move(encoded));
}

}  // namespace normalscope
