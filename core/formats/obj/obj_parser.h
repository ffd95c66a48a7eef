#pragma once

#include "core/base/task.h"
#include "core/formats/common/scanner.h"

namespace normalscope {

/// The number of elements of each type that precede a byte offset in an OBJ file.
struct ObjCounts {
    std::size_t vertexCount = 0;
    std::size_t uvCount = 0;
    std::size_t normalCount = 0;
    std::size_t faceCount = 0;
    std::size_t lineEndpointCount = 0;
    std::size_t pointCount = 0;

    ObjCounts operator+(const ObjCounts& other) const {
        return {vertexCount + other.vertexCount,
                uvCount + other.uvCount,
                normalCount + other.normalCount,
                faceCount + other.faceCount,
                lineEndpointCount + other.lineEndpointCount,
                pointCount + other.pointCount};
    }
};

/// A line that starts a chunk or a run of faces, or that changes the parser state.
struct ObjMarker {
    enum class Kind : std::uint8_t {
        Chunk,  ///< A byte range that can be parsed independently
        Faces,  ///< The first face after any other marker
        Object,
        Group,
        Material,
        Smoothing,
        Library,
    };

    Kind kind;
    std::size_t offset;
    ObjCounts precedingCounts;
    std::string_view argument;
};

/// The statements of an OBJ file as flat arrays. Indices are absolute, zero-based and validated.
struct ObjData {
    Array<dvec3> positions;
    Array<vec4> colors;  ///< Empty, or one per position; `kNoColor` for a position without a color
    Array<vec2> uvs;
    Array<vec3> normals;
    Array<Index> cornerVertices;
    Array<Index> cornerUvs;  ///< Empty, or one per corner, as is `cornerNormals`
    Array<Index> cornerNormals;
    Array<Index> faceOffsets;  ///< Empty when all faces are triangles
    Array<Index> lines;
    Array<Index> points;
    std::size_t faceCount = 0;
    std::vector<ObjMarker> markers;
    std::size_t objectCount = 0;
    bool hasUndefinedAttributes =
        false;  ///< Whether faces had normal or UV indices, but the file has no such values
    bool hasComments = false;
    bool hasFreeFormGeometry = false;

    static constexpr vec4 kNoColor{1, 1, 1, -1};

    [[nodiscard]] ObjCounts getCounts() const {
        return {positions.size(), uvs.size(), normals.size(), faceCount, lines.size(), points.size()};
    }
    [[nodiscard]] std::size_t getFirstCorner(std::size_t face) const {
        return faceOffsets.empty() ? 3 * face : faceOffsets[face];
    }
};

[[nodiscard]] ObjData parseObj(std::string_view text, Task& task);

/// Reads the first token of a statement and strips a byte order mark, which concatenated files contain
/// mid-file.
[[nodiscard]] inline std::string_view readObjKeyword(Scanner& scanner) {
    const std::string_view token = scanner.readToken();
    return token.starts_with("\xEF\xBB\xBF") ? token.substr(3) : token;
}

/// Returns true if an index follows the slash just consumed in a face corner.
[[nodiscard]] inline bool hasObjIndexAfterSlash(const Scanner& scanner) {
    return scanner.peek() != '/' && !Scanner::isSpace(scanner.peek()) && scanner.peek() != '\\';
}

}  // namespace normalscope
