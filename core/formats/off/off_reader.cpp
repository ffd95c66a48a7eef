#include "core/formats/off/off_reader.h"

#include "core/base/limits.h"
#include "core/base/parallel.h"
#include "core/formats/common/mesh_assembly.h"
#include "core/formats/common/scanner.h"
#include "core/formats/off/off_layout.h"
#include "core/geometry/face_normals.h"

namespace normalscope {
namespace {

class OffParser {
public:
    OffParser(Model& model, OffLayout& layout, Task& task)
        : model_(model), layout_(layout), text_(asStringView(layout.text)), scanner_(text_), task_(task) {}

    Mesh parse() {
        readKeyword();
        skipToNextToken();
        layout_.vertexCountToken = Scanner(scanner_).readToken();
        const std::size_t vertexCount = readCount();
        skipToNextToken();
        const std::size_t faceCount = readCount();
        scanner_.skipToNextLine();
        // Each record normally has a line, on which optional values may follow.
        isLineBased_ = hasKeywordPrefix("C") || hasKeywordPrefix("ST") || hasLines(vertexCount + faceCount);
        readVertices(vertexCount);
        isLineBased_ = isLineBased_ || hasLines(faceCount);
        readFaces(faceCount);
        mesh_.forEachAttribute([&](auto& attribute) {
            if (attribute.indices.empty()) attribute.indices = mesh_.cornerVertices;
        });
        addPointsIfNoPrimitives(mesh_);
        return mesh_;
    }

private:
    void skipToNextToken() {
        while (!scanner_.hasTokenOnLine() && !scanner_.isAtEnd()) scanner_.skipToNextLine();
    }

    [[nodiscard]] bool hasLines(std::size_t lineCount) const {
        for (Scanner scanner = scanner_; lineCount > 0 && !scanner.isAtEnd(); scanner.skipToNextLine())
            lineCount -= scanner.hasTokenOnLine() ? 1 : 0;
        return lineCount == 0;
    }

    void readKeyword() {
        skipToNextToken();
        const std::string_view token = Scanner(scanner_).readToken();
        const std::size_t keywordOffset = token.find("OFF");
        // Some data sets omit the separator between the keyword and the counts, as in "OFF8 6 0".
        layout_.keyword = text_.substr(scanner_.getOffset(),
                                       keywordOffset == std::string_view::npos ? 0 : keywordOffset + 3);
        scanner_ = Scanner(text_, scanner_.getOffset() + layout_.keyword.size(), text_.size());
        if (Scanner(scanner_).readToken() == "BINARY")
            throwError(ErrorCode::Unsupported, "binary OFF is not supported");
        layout_.hasNormals = hasKeywordPrefix("N");
        if (hasKeywordPrefix("n")) {
            skipToNextToken();
            layout_.dimensionCount = readCount();
            if (layout_.dimensionCount < 1 || layout_.dimensionCount > 3) {
                scanner_.throwError("dimension count {} is out of range (1 to 3)", layout_.dimensionCount);
            }
        }
        layout_.dimensionCount += hasKeywordPrefix("4") ? 1 : 0;
    }
    [[nodiscard]] bool hasKeywordPrefix(std::string_view prefix) const {
        return layout_.keyword.contains(prefix);
    }

    std::size_t readCount() {
        const std::int64_t count = scanner_.readInteger();
        if (count < 0 || static_cast<std::size_t>(count) > text_.size()) {
            scanner_.throwError("count {} is out of range for a file of {} bytes; the file may be truncated",
                                count, text_.size());
        }
        limits::checkLimit(static_cast<std::size_t>(count), limits::kMaxElementCount, "element");
        return static_cast<std::size_t>(count);
    }

    /// Reads up to 8 remaining numbers on the line.
    std::span<const float> readTrailingNumbers() {
        std::size_t count = 0;
        while (isLineBased_ && count < trailingNumbers_.size() && scanner_.hasTokenOnLine()) {
            trailingNumbers_.at(count++) = static_cast<float>(scanner_.readNumber());
        }
        return {trailingNumbers_.data(), count};
    }
    static vec4 toColor(std::span<const float> v) {
        return v.size() < 3 ? vec4(1) : vec4(v[0], v[1], v[2], v.size() > 3 ? v[3] : 1);
    }

    void readVertices(std::size_t vertexCount) {
        Array<dvec3> positions;
        Array<vec3> normals;
        Array<vec4> colors;
        Array<vec2> uvs;
        const bool isHomogeneous = hasKeywordPrefix("4");
        const bool hasColors = hasKeywordPrefix("C");
        const bool hasUvs = hasKeywordPrefix("ST");
        for (std::size_t v = 0; v < vertexCount; ++v) {
            task_.throwIfCancelled();
            skipToNextToken();
            const std::size_t start = scanner_.getOffset();
            dvec3 position(0);
            for (int axis = 0; axis < static_cast<int>(layout_.dimensionCount) - int{isHomogeneous}; ++axis) {
                position[axis] = scanner_.readNumber();
            }
            positions.push_back(isHomogeneous ? position / scanner_.readNumber() : position);
            if (layout_.hasNormals) normals.emplace_back(scanner_.readVec3());
            const std::span<const float> trailingNumbers = readTrailingNumbers();
            if (hasUvs && trailingNumbers.size() < 2) scanner_.throwExpectedError("texture coordinates");
            if (hasUvs) uvs.emplace_back(trailingNumbers[trailingNumbers.size() - 2], trailingNumbers.back());
            if (hasColors)
                colors.push_back(toColor(trailingNumbers.first(trailingNumbers.size() - (hasUvs ? 2 : 0))));
            if (isLineBased_) scanner_.skipToLineEnd();
            layout_.vertexLines.push_back(text_.substr(start, scanner_.getOffset() - start));
        }
        setPositions(mesh_, positions);
        mesh_.normals.values = std::move(normals);
        mesh_.colors.values = normalizeColorRange(std::move(colors));
        if (hasUvs) mesh_.uvSets = {{std::move(uvs), {}}};
    }

    void readFaces(std::size_t faceCount) {
        std::array<Array<Index>, 3> indexLists;  // Vertex indices of points, lines and face corners
        Array<Index> faceOffsets{0};
        Array<vec4> colors;
        for (std::size_t f = 0; f < faceCount; ++f) {
            task_.throwIfCancelled();
            skipToNextToken();
            const std::size_t faceSize = readCount();
            const std::size_t start = scanner_.getOffset();
            for (std::size_t i = 0; i < faceSize; ++i) {
                const std::int64_t vertex = scanner_.readInteger();
                if (vertex < 0 || static_cast<std::size_t>(vertex) >= mesh_.getVertexCount()) {
                    scanner_.throwError("vertex index {} is out of range (vertex count {})", vertex,
                                        mesh_.getVertexCount());
                }
                indexLists.at(std::min<std::size_t>(faceSize, 3) - 1).push_back(static_cast<Index>(vertex));
            }
            if (faceSize >= 3) {
                layout_.faceLines.push_back(text_.substr(start, scanner_.getOffset() - start));
                faceOffsets.push_back(static_cast<Index>(indexLists[2].size()));
                if (const std::span<const float> trailingNumbers = readTrailingNumbers();
                    trailingNumbers.size() >= 3) {
                    colors.resize(layout_.faceLines.size(), vec4(1));
                    colors.back() = toColor(trailingNumbers);
                }
            }
            if (isLineBased_) scanner_.skipToLineEnd();
        }
        limits::checkLimit(indexLists[2].size(), limits::kMaxElementCount, "corner");
        mesh_.points = std::move(indexLists[0]);
        mesh_.lines = std::move(indexLists[1]);
        mesh_.cornerVertices = std::move(indexLists[2]);
        setFaceOffsets(mesh_, std::move(faceOffsets));
        if (!colors.empty() && !mesh_.colors.empty()) model_.addExtraFeature("face colors");
        if (colors.empty() || !mesh_.colors.empty()) return;
        colors.resize(mesh_.getFaceCount(), vec4(1));
        mesh_.colors = {normalizeColorRange(std::move(colors)), computeCornerFaces(mesh_)};
    }

    Model& model_;
    OffLayout& layout_;
    std::string_view text_;
    Scanner scanner_;
    Task& task_;
    Mesh mesh_;
    bool isLineBased_ = true;
    std::array<float, 8> trailingNumbers_{};
};

}  // namespace

void readOff(Model& model, Task& task) {
    const auto layout = std::make_shared<OffLayout>();
    layout->text = toAsciiCompatible(model.bytes);
    Mesh mesh = OffParser(model, *layout, task).parse();
    mesh.name = toValidUtf8(model.path.stem().string());
    if (asStringView(layout->text).contains('#')) model.addExtraFeature(Model::kCommentsFeature);
    model.scene.addMeshNode(std::move(mesh));
    model.patcher = layout;
}

}  // namespace normalscope
