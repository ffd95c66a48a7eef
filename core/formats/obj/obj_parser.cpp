#include "core/formats/obj/obj_parser.h"

#include "core/base/limits.h"
#include "core/base/parallel.h"

namespace normalscope {
namespace {

enum Pool : std::uint8_t { Vertices, Uvs, Normals, PoolCount };
constexpr std::array<const char*, PoolCount> kPoolNames{"vertex", "texture coordinate", "normal"};

/// The minimum or maximum index parsed so far, and its byte offset in the file.
struct IndexExtremum {
    std::int64_t index = 0;
    std::size_t offset = 0;
};

/// Parses one chunk of the file. Negative indices are resolved relative to the chunk and recorded, so that
/// they can be offset once the element counts of the preceding chunks are known.
class ChunkParser {
public:
    ObjData data;
    std::array<IndexExtremum, PoolCount> maxIndices{};  ///< One-based
    std::array<IndexExtremum, PoolCount> minIndices{};  ///< Relative to the start of the chunk
    struct RelativeIndex {
        Array<Index>* indexArray;
        Index offset;
        Pool pool;
    };
    std::vector<RelativeIndex> relativeIndices;

    [[gnu::flatten]] void parseChunk(Scanner scanner) {
        reset();
        addMarker(ObjMarker::Kind::Chunk, scanner.getOffset(), {});
        for (; !scanner.isAtEnd(); scanner.skipToNextLine()) {
            const std::size_t lineOffset = scanner.getOffset();
            const std::string_view keyword = readObjKeyword(scanner);
            if (keyword == "v") {
                parseVertex(scanner);
            } else if (keyword == "f") {
                parseFace(scanner, lineOffset);
            } else if (keyword == "vn") {
                data.normals.emplace_back(scanner.readVec3());
            } else if (keyword == "vt") {
                const double u = scanner.readNumber();
                data.uvs.emplace_back(u, scanner.hasTokenOnLine() ? scanner.readNumber() : 0);
            } else if (!keyword.empty()) {
                parseOtherStatement(keyword, scanner, lineOffset);
            }
        }
    }

private:
    void reset() {
        for (auto* indexArray : {&data.cornerVertices, &data.cornerUvs, &data.cornerNormals,
                                 &data.faceOffsets, &data.lines, &data.points}) {
            indexArray->clear();
        }
        data.positions.clear();
        data.colors.clear();
        data.uvs.clear();
        data.normals.clear();
        data.markers.clear();
        data.faceCount = 0;
        relativeIndices.clear();
        maxIndices = minIndices = {};
    }

    void addMarker(ObjMarker::Kind kind, std::size_t offset, std::string_view argument) {
        data.markers.push_back({kind, offset, data.getCounts(), argument});
    }

    void parseVertex(Scanner& scanner) {
        data.positions.push_back(scanner.readPosition());
        std::array<float, 4> extraComponents{0, 0, 0, 1};
        std::size_t componentCount = 0;
        while (componentCount < extraComponents.size() && scanner.hasTokenOnLine()) {
            extraComponents.at(componentCount++) = static_cast<float>(scanner.readNumber());
        }
        if (componentCount < 3) return;
        data.colors.resize(data.positions.size(), ObjData::kNoColor);
        data.colors.back() = {extraComponents[0], extraComponents[1], extraComponents[2],
                              std::abs(extraComponents[3])};
    }

    void parseIndex(Scanner& scanner, Pool pool, std::size_t definedCount, Array<Index>& indexArray) {
        const std::int64_t value = scanner.readInteger();
        if (value > 0) [[likely]] {
            if (value > maxIndices[pool].index) maxIndices[pool] = {value, scanner.getOffset()};
            indexArray.push_back(static_cast<Index>(value - 1));
            return;
        }
        if (value == 0) {
            scanner.throwError("{} index 0 is invalid: OBJ indices start at 1", kPoolNames[pool]);
        }
        const std::int64_t chunkRelativeIndex = static_cast<std::int64_t>(definedCount) + value;
        if (chunkRelativeIndex < minIndices[pool].index)
            minIndices[pool] = {chunkRelativeIndex, scanner.getOffset()};
        relativeIndices.push_back({&indexArray, static_cast<Index>(indexArray.size()), pool});
        indexArray.push_back(static_cast<Index>(chunkRelativeIndex));
    }

    /// Returns true if an index was present.
    bool parseOptionalIndex(Scanner& scanner, Pool pool, std::size_t definedCount, Array<Index>& indexArray) {
        if (!scanner.accept('/') || !hasObjIndexAfterSlash(scanner)) return false;
        if (indexArray.size() + 1 < data.cornerVertices.size())
            indexArray.resize(data.cornerVertices.size() - 1, kInvalidIndex);
        parseIndex(scanner, pool, definedCount, indexArray);
        return true;
    }

    /// Fast path for triangles with only positive vertex indices, as in most 3D scans.
    bool tryParseSimpleTriangle(Scanner& scanner) {
        std::array<Index, 3> v{};
        if (!scanner.acceptThreeIndices(v)) return false;
        const Index maxIndex = std::max({v[0], v[1], v[2]});
        if (maxIndex > maxIndices[Vertices].index) maxIndices[Vertices] = {maxIndex, scanner.getOffset()};
#pragma GCC unroll 3
        for (const Index vertexIndex : v) data.cornerVertices.push_back(vertexIndex - 1);
        return true;
    }

    void parsePolygon(Scanner& scanner) {
        const std::size_t firstCorner = data.cornerVertices.size();
        int firstAttributeMask = -1;
        int attributeMask = 0;
        while (scanner.hasTokenOnLine()) {
            parseIndex(scanner, Vertices, data.positions.size(), data.cornerVertices);
            attributeMask = 0;
            if (scanner.peek() == '/') {
                attributeMask = parseOptionalIndex(scanner, Uvs, data.uvs.size(), data.cornerUvs) ? 1 : 0;
                attributeMask +=
                    parseOptionalIndex(scanner, Normals, data.normals.size(), data.cornerNormals) ? 2 : 0;
            }
            if (firstAttributeMask < 0) firstAttributeMask = attributeMask;
        }
        const std::size_t cornerCount = data.cornerVertices.size() - firstCorner;
        if (scanner.isAtEnd() && (cornerCount < 3 || attributeMask != firstAttributeMask)) {
            scanner.throwError("the last face is incomplete; the file may be truncated");
        }
        if (cornerCount < 3) {
            scanner.throwError("face has {} (minimum 3)", formatCount(cornerCount, "corner"));
        }
    }

    void parseFace(Scanner& scanner, std::size_t lineOffset) {
        const std::size_t firstCorner = data.cornerVertices.size();
        if (!tryParseSimpleTriangle(scanner)) parsePolygon(scanner);
        if (data.markers.back().kind != ObjMarker::Kind::Faces)
            addMarker(ObjMarker::Kind::Faces, lineOffset, {});
        data.faceOffsets.push_back(static_cast<Index>(firstCorner));
        ++data.faceCount;
    }

    void parseVertexList(Scanner& scanner, Array<Index>& indexArray, bool isPolyline) {
        for (std::size_t vertexCount = 0; scanner.hasTokenOnLine(); ++vertexCount) {
            // Each interior vertex of a polyline ends one segment and starts the next.
            Scanner savedScanner = scanner;
            parseIndex(scanner, Vertices, data.positions.size(), indexArray);
            if (scanner.peek() == '/') scanner.readToken();
            if (isPolyline && (vertexCount > 0) == scanner.hasTokenOnLine()) {
                parseIndex(savedScanner, Vertices, data.positions.size(), indexArray);
            }
        }
    }

    [[gnu::noinline]] void parseOtherStatement(std::string_view keyword, Scanner& scanner,
                                               std::size_t lineOffset) {
        using enum ObjMarker::Kind;
        static constexpr std::array<std::pair<std::string_view, ObjMarker::Kind>, 5> kMarkerKeywords{
            {{"o", Object}, {"g", Group}, {"usemtl", Material}, {"s", Smoothing}, {"mtllib", Library}}};
        for (const auto& [name, kind] : kMarkerKeywords) {
            if (keyword == name) return addMarker(kind, lineOffset, scanner.readRestOfLine());
        }
        if (keyword == "l") parseVertexList(scanner, data.lines, true);
        if (keyword == "p") parseVertexList(scanner, data.points, false);
        data.hasComments |= keyword[0] == '#';
        data.hasFreeFormGeometry |= keyword == "surf" || keyword == "curv";
    }
};

template <class T>
void appendArray(Array<T>& destination, const Array<T>& source) {
    const std::size_t previousSize = destination.size();
    destination.resize(previousSize + source.size());
    std::ranges::copy(source, destination.data() + previousSize);
}

/// Appends `source` at `offset`, padding with `fillValue`. For arrays that stay empty until an element needs
/// them.
template <class T>
void appendArrayAt(Array<T>& destination, std::size_t offset, const Array<T>& source, const T& fillValue) {
    if (source.empty()) return;
    destination.resize(offset, fillValue);
    appendArray(destination, source);
}

void appendChunk(ObjData& fileData, ChunkParser& chunk, std::string_view text) {
    ObjData& chunkData = chunk.data;
    const ObjCounts precedingCounts = fileData.getCounts();
    const std::array<std::size_t, PoolCount> definedCounts{
        precedingCounts.vertexCount, precedingCounts.uvCount, precedingCounts.normalCount};
    for (const Pool pool : {Vertices, Uvs, Normals}) {
        if (chunk.minIndices[pool].index + static_cast<std::int64_t>(definedCounts[pool]) >= 0) continue;
        Scanner(text, chunk.minIndices[pool].offset, text.size())
            .throwError("negative index refers to an element before the first {}", kPoolNames[pool]);
    }
    for (const auto& [indexArray, offset, pool] : chunk.relativeIndices)
        (*indexArray)[offset] += static_cast<Index>(definedCounts[pool]);

    const std::size_t precedingCornerCount = fileData.cornerVertices.size();
    if (!fileData.faceOffsets.empty() || chunkData.cornerVertices.size() != 3 * chunkData.faceCount) {
        while (fileData.faceOffsets.size() < fileData.faceCount) {
            fileData.faceOffsets.push_back(static_cast<Index>(3 * fileData.faceOffsets.size()));
        }
        for (Index& offset : chunkData.faceOffsets) offset += static_cast<Index>(precedingCornerCount);
        appendArray(fileData.faceOffsets, chunkData.faceOffsets);
    }
    appendArrayAt(fileData.colors, precedingCounts.vertexCount, chunkData.colors, ObjData::kNoColor);
    appendArrayAt(fileData.cornerUvs, precedingCornerCount, chunkData.cornerUvs, kInvalidIndex);
    appendArrayAt(fileData.cornerNormals, precedingCornerCount, chunkData.cornerNormals, kInvalidIndex);
    appendArray(fileData.positions, chunkData.positions);
    appendArray(fileData.uvs, chunkData.uvs);
    appendArray(fileData.normals, chunkData.normals);
    appendArray(fileData.cornerVertices, chunkData.cornerVertices);
    appendArray(fileData.lines, chunkData.lines);
    appendArray(fileData.points, chunkData.points);
    fileData.faceCount += chunkData.faceCount;
    fileData.hasComments |= chunkData.hasComments;
    fileData.hasFreeFormGeometry |= chunkData.hasFreeFormGeometry;
    for (const ObjMarker& marker : chunkData.markers) {
        if (marker.kind == ObjMarker::Kind::Object)
            limits::checkLimit(++fileData.objectCount, limits::kMaxNodeCount, "object");
        fileData.markers.push_back(
            {marker.kind, marker.offset, precedingCounts + marker.precedingCounts, marker.argument});
    }
    limits::checkLimit(std::max(fileData.positions.size(), fileData.cornerVertices.size()),
                       limits::kMaxElementCount, "element");
}

/// Returns the offset of the next line that is not a continuation of the previous line.
std::size_t findNextStatement(std::string_view text, std::size_t offset) {
    Scanner scanner(text, offset, text.size());
    while (!scanner.isAtEnd()) {
        const std::string_view line = scanner.readRestOfLine();
        scanner.skipToNextLine();
        if (!line.empty() && !line.ends_with('\\')) break;
    }
    return scanner.getOffset();
}

/// Reserving avoids reallocation as the arrays grow, and untouched pages use no physical memory.
void reserveArrays(ObjData& data, std::size_t fileSize) {
    data.positions.reserve(fileSize / 32);
    data.uvs.reserve(fileSize / 48);
    data.normals.reserve(fileSize / 48);
    data.faceOffsets.reserve(fileSize / 32);
    for (auto* indexArray : {&data.cornerVertices, &data.cornerUvs, &data.cornerNormals}) {
        indexArray->reserve(fileSize / 8);
    }
}

}  // namespace

ObjData parseObj(std::string_view text, Task& task) {
    const std::vector<std::size_t> chunkOffsets =
        splitIntoChunks(text, [&](std::size_t offset) { return findNextStatement(text, offset); });
    task.beginStage("Reading", chunkOffsets.size() - 1);
    ObjData fileData;
    if (chunkOffsets.size() > 2) reserveArrays(fileData, text.size());
    std::array<IndexExtremum, PoolCount> maxIndices{};
    runOrderedPipeline<ChunkParser>(
        chunkOffsets.size() - 1,
        [&](std::size_t i, ChunkParser& chunk) {
            chunk.parseChunk(Scanner(text, chunkOffsets[i], chunkOffsets[i + 1]));
        },
        [&](std::size_t, ChunkParser& chunk) {
            appendChunk(fileData, chunk, text);
            for (const Pool pool : {Vertices, Uvs, Normals}) {
                maxIndices[pool] =
                    std::ranges::max(maxIndices[pool], chunk.maxIndices[pool], {}, &IndexExtremum::index);
            }
            task.advance();
        });

    const std::array<std::size_t, PoolCount> definedCounts{fileData.positions.size(), fileData.uvs.size(),
                                                           fileData.normals.size()};
    for (const Pool pool : {Vertices, Uvs, Normals}) {
        if (static_cast<std::size_t>(maxIndices[pool].index) <= definedCounts[pool]) continue;
        if (pool != Vertices && definedCounts[pool] == 0) {
            (pool == Uvs ? fileData.cornerUvs : fileData.cornerNormals).clear();
            fileData.hasUndefinedAttributes = true;
            continue;
        }
        Scanner(text, maxIndices[pool].offset, text.size())
            .throwError("{0} {1} is used, but the {0} count is {2}", kPoolNames[pool], maxIndices[pool].index,
                        definedCounts[pool]);
    }
    if (!fileData.colors.empty()) fileData.colors.resize(fileData.positions.size(), ObjData::kNoColor);
    for (auto* indexArray : {&fileData.cornerUvs, &fileData.cornerNormals}) {
        if (!indexArray->empty()) indexArray->resize(fileData.cornerVertices.size(), kInvalidIndex);
    }
    if (!fileData.faceOffsets.empty())
        fileData.faceOffsets.push_back(static_cast<Index>(fileData.cornerVertices.size()));
    return fileData;
}

}  // namespace normalscope
