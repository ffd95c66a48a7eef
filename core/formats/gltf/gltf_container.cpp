#include "core/formats/gltf/gltf_container.h"

#include "core/formats/common/output.h"
#include "core/formats/common/sidecar_files.h"
#include "core/formats/gltf/gltf_json_parallel.h"
#include "core/formats/gltf/gltf_uri.h"

namespace normalscope {
namespace {

struct OutputBufferData {
    Json json;
    Path sourcePath;
    bool hasData;
    bool isPacked;  ///< If false, `segments` is the original buffer
    std::vector<Bytes> segments{};
    std::size_t size = 0;

    /// Appends `bytes`, and records their range in `view`.
    void appendView(const Bytes& bytes, Json& view) {
        static const Bytes zeros{0, 0, 0, 0};
        if (size > 0 || view.contains("byteOffset")) view["byteOffset"] = size;
        view["byteLength"] = bytes.size();
        segments.push_back(bytes);
        if (bytes.size() % 4 != 0) segments.push_back(zeros.getSlice(0, 4 - bytes.size() % 4));
        size += alignToFourBytes(bytes.size());
    }

    [[nodiscard]] Bytes concatenateSegments() const {
        if (segments.size() == 1) return segments[0];
        Array<char> bytes;
        bytes.reserve(size);
        for (const Bytes& segment : segments) bytes.append_range(segment);
        return bytes;
    }
};

std::vector<OutputBufferData> packBuffers(GltfDocument& document, const std::set<Index>& changedBuffers,
                                          ExportPlan& plan) {
    const bool mergesBuffers = isGlbOutput(plan) && !document.isBinary;
    std::vector<OutputBufferData> buffers;
    std::vector<Index> outputIndices;
    if (mergesBuffers) buffers.push_back({Json::object(), {}, true, true});
    for (Index b = 0; b < document.buffers.size(); ++b) {
        const Json& json = document.json["buffers"][b];
        const bool hasData = !document.buffers[b].empty();
        const bool mayCopy = plan.requestCopy(document.bufferPaths[b]);
        const bool isMerged = mergesBuffers && hasData && mayCopy;
        outputIndices.push_back(isMerged ? 0 : static_cast<Index>(buffers.size()));
        for (const char* key : {"name", "extras"}) {
            if (isMerged && json.contains(key)) buffers[0].json[key] = json[key];
        }
        if (isMerged) continue;
        OutputBufferData& buffer = buffers.emplace_back(
            json, document.bufferPaths[b], hasData, mayCopy && (mergesBuffers || changedBuffers.contains(b)));
        if (!buffer.isPacked) buffer.segments = {document.buffers[b]};
    }
    // A buffer that may not be copied stays as it is, and its changed views move to this one.
    Index spillIndex = mergesBuffers ? 0 : kInvalidIndex;
    const auto packView = [&](const Bytes& bytes, Json& view) {
        const auto sourceIndex = view["buffer"].get<Index>();
        Index bufferIndex = outputIndices[sourceIndex];
        const Bytes& source = document.buffers[sourceIndex];
        const bool isInSource =
            std::less_equal()(source.begin(), bytes.begin()) && std::less_equal()(bytes.end(), source.end());
        if (!buffers[bufferIndex].isPacked && changedBuffers.contains(sourceIndex) && !isInSource) {
            if (spillIndex == kInvalidIndex) buffers.push_back({Json::object(), {}, true, true});
            bufferIndex = spillIndex = std::min(spillIndex, static_cast<Index>(buffers.size() - 1));
        }
        view["buffer"] = bufferIndex;
        if (buffers[bufferIndex].isPacked) buffers[bufferIndex].appendView(bytes, view);
    };
    for (std::size_t v = 0; v < document.bufferViews.size(); ++v) {
        Json& view = document.json["bufferViews"][v];
        packView(document.bufferViews[v], view);
        if (const char* name = findMeshoptExtension(view))
            packView(document.compressedViews[v], view["extensions"][name]);
    }
    for (OutputBufferData& buffer : buffers) {
        // glTF forbids an empty buffer.
        if (Json unusedView = Json::object(); buffer.isPacked && buffer.size == 0)
            buffer.appendView({0}, unusedView);
        if (buffer.isPacked) buffer.json["byteLength"] = buffer.size;
    }
    return buffers;
}

Path exportBufferFile(const OutputBufferData& buffer, bool isFirst, ExportPlan& plan) {
    if (!buffer.isPacked && !plan.requestCopy(buffer.sourcePath))
        return plan.makeReference(buffer.sourcePath);
    const bool keepsName = !buffer.sourcePath.empty() && (!buffer.isPacked || !isFirst || plan.isInPlace());
    return keepsName ? plan.updateSidecarFile(normalizePath(decodeUri(getString(buffer.json, "uri"))),
                                              buffer.concatenateSegments(), buffer.sourcePath)
                     : plan.addSidecarFile(plan.makeSidecarFileName("bin"), buffer.concatenateSegments());
}

}  // namespace

std::vector<Bytes> exportBuffers(GltfDocument& document, const std::set<Index>& changedBuffers,
                                 ExportPlan& plan) {
    std::vector<Bytes> binarySegments;
    std::vector<OutputBufferData> buffers = packBuffers(document, changedBuffers, plan);
    document.json["buffers"] = Json::array();
    for (OutputBufferData& buffer : buffers) {
        const bool isFirst = &buffer == buffers.data();
        if (isFirst && isGlbOutput(plan) && buffer.hasData && !buffer.json.contains("uri")) {
            binarySegments = buffer.segments;
        } else if (getString(buffer.json, "uri").starts_with("data:")) {
            if (buffer.isPacked)
                buffer.json["uri"] = encodeDataUri("application/octet-stream", buffer.concatenateSegments());
        } else if (buffer.hasData) {
            setUri(buffer.json, exportBufferFile(buffer, isFirst, plan));
        }
        document.json["buffers"].push_back(std::move(buffer.json));
    }
    return binarySegments;
}

void writeContainer(GltfDocument document, std::vector<Bytes> binarySegments, ExportPlan& plan) {
    const bool isGlb = isGlbOutput(plan);
    if (!isGlb) {
        return plan.setContent(toBytes(
            document.json.dump(document.isIndented ? 2 : -1, ' ', false, Json::error_handler_t::replace) +
            "\n"));
    }

    std::vector<std::string> jsonPieces = serializeJson(std::move(document.json));
    std::size_t jsonSize = 0;
    for (const std::string& piece : jsonPieces) jsonSize += piece.size();
    jsonPieces.emplace_back(alignToFourBytes(jsonSize) - jsonSize, ' ');
    jsonSize = alignToFourBytes(jsonSize);
    std::size_t binarySize = 0;
    for (const Bytes& segment : binarySegments) binarySize += segment.size();
    binarySegments.insert(
        binarySegments.end(),
        {toBytes(std::string(alignToFourBytes(binarySize) - binarySize, '\0')), document.extraChunks});
    const std::size_t fileSize =
        20 + jsonSize + (binarySize > 0 ? 8 + alignToFourBytes(binarySize) : 0) + document.extraChunks.size();
    if (fileSize > UINT32_MAX)
        throwError(ErrorCode::LimitExceeded,
                   "GLB size {} bytes exceeds the limit of 4 GiB; export to .gltf instead", fileSize);
    const auto toWords = [](std::initializer_list<std::size_t> values) {
        OutputBuffer words;
        for (const std::size_t value : values) words.appendRaw(static_cast<std::uint32_t>(value));
        return std::string(words.getText());
    };
    jsonPieces.insert(jsonPieces.begin(), "glTF" + toWords({2, fileSize, jsonSize, kGlbJsonChunk}));
    if (binarySize > 0) jsonPieces.push_back(toWords({alignToFourBytes(binarySize), kGlbBinaryChunk}));
    plan.setContent(
        [prefix = std::move(jsonPieces), binary = std::move(binarySegments)](const ByteSink& sink) {
            std::ranges::for_each(prefix, sink);
            for (const Bytes& segment : binary) sink(asStringView(segment));
        });
}

void setUri(Json& item, const Path& path) {
    if (normalizePath(decodeUri(getString(item, "uri"))) != path) item["uri"] = encodeUri(path);
}

}  // namespace normalscope
