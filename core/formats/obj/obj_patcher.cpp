#include "core/base/atomic_file.h"
#include "core/formats/common/export_plan.h"
#include "core/formats/common/output.h"
#include "core/formats/obj/mtl_writer.h"
#include "core/formats/obj/obj_layout.h"
#include "core/formats/obj/obj_writer.h"

namespace normalscope {
namespace {

/// One corner of an `f` line.
struct CornerToken {
    std::size_t begin;
    std::size_t normalSlashOffset;  ///< Offset of the second slash, or its insertion point
    std::size_t end;
    int slashCount;
};

void readCornerTokens(Scanner& scanner, std::vector<CornerToken>& tokens) {
    tokens.clear();
    while (scanner.hasTokenOnLine()) {
        CornerToken token{scanner.getOffset(), 0, 0, 0};
        scanner.readInteger();
        token.normalSlashOffset = scanner.getOffset();
        for (; token.slashCount < 2 && scanner.accept('/'); ++token.slashCount) {
            if (hasObjIndexAfterSlash(scanner)) scanner.readInteger();
            if (token.slashCount == 0) token.normalSlashOffset = scanner.getOffset();
        }
        token.end = scanner.getOffset();
        tokens.push_back(token);
    }
}

/// Calls `visit(begin, end, normalIndex)` with the text range and the value of each normal index of a `surf`
/// statement.
void forEachSurfaceNormal(std::string_view text, Scanner& scanner, std::size_t precedingNormalCount,
                          std::size_t normalCount, const auto& visit) {
    while (scanner.hasTokenOnLine()) {
        const std::string_view token = scanner.readToken();
        if (std::ranges::count(token, '/') != 2) continue;
        const char* begin = &token[token.rfind('/')] + 1;
        std::int64_t value = 0;
        std::from_chars(begin, token.end(), value);
        const std::size_t index = value < 0 ? precedingNormalCount + value : value - 1;
        if (index < normalCount)
            visit(static_cast<std::size_t>(begin - text.data()), scanner.getOffset(), index);
    }
}

/// Rewrites `vn` lines and the normal indices of `f` lines, and copies everything else. Recomputed
/// normals replace the original lines with a block before the first face of their mesh. Repaired normals are
/// rewritten in place, unless another mesh references the same line.
class NormalRewriter {
public:
    NormalRewriter(const Model& model, const ObjLayout& layout, const Scene& editedScene,
                   std::vector<Splice> splices)
        : layout_(layout),
          originalMeshes_(model.scene.meshes),
          editedMeshes_(editedScene.meshes),
          text_(asStringView(layout.text)),
          newline_(detectLineEnding(text_)),
          splices_(std::move(splices)),
          normalReferenceCounts_(layout.normalCount, 0),
          isNormalRemoved_(layout.normalCount, 0),
          normalBlocks_(editedMeshes_.size()),
          outputNormalIndices_(editedMeshes_.size()) {
        countNormalReferences();
        for (std::size_t m = 0; m < editedMeshes_.size(); ++m) planMeshNormals(m);
        planOutputChunks();
    }

    void writeFile(const ByteSink& sink) const {
        // Segments are batched, because a file with many small objects has a very large segment count.
        std::vector<std::size_t> batchOffsets{0};
        constexpr std::size_t kBatchBytes = 1UZ << 18;
        for (std::size_t i = 0, byteCount = 0; i < outputChunks_.size(); ++i) {
            const OutputChunk& chunk = outputChunks_[i];
            byteCount +=
                chunk.segmentIndex == kInvalidIndex
                    ? 32 * chunk.normals.size()
                    : getSegmentEnd(chunk.segmentIndex) - layout_.segments[chunk.segmentIndex].offset;
            if (byteCount < kBatchBytes && i + 1 < outputChunks_.size()) continue;
            batchOffsets.push_back(i + 1);
            byteCount = 0;
        }
        writeChunks(sink, batchOffsets.size() - 1, [&](std::size_t batchIndex, OutputBuffer& out) {
            for (std::size_t i = batchOffsets[batchIndex]; i < batchOffsets[batchIndex + 1]; ++i) {
                const OutputChunk& chunk = outputChunks_[i];
                if (chunk.segmentIndex != kInvalidIndex) writeSegment(chunk, out);
                if (chunk.needsLeadingNewline) out << newline_;
                for (const vec3& normal : chunk.normals) out << "vn " << normal << newline_;
            }
        });
    }

private:
    /// Either a segment of the source file or a range of new normals.
    struct OutputChunk {
        Index segmentIndex;
        std::size_t precedingNormalCount;  ///< Number of preceding normals in the output
        Buffer<vec3> normals{};
        bool needsLeadingNewline = false;
    };
    /// Flags an index as relative to its mesh's normal block, until the offset of the block is known.
    static constexpr Index kBlockRelativeFlag = Index{1} << 31;

    [[nodiscard]] Index getFileNormalIndex(std::size_t meshIndex, std::size_t normalIndex) const {
        return layout_.fileNormalIndices[meshIndex].empty()
                   ? static_cast<Index>(normalIndex)
                   : layout_.fileNormalIndices[meshIndex][normalIndex];
    }
    [[nodiscard]] bool isRecomputed(std::size_t m) const {
        return editedMeshes_[m].normalSource == NormalSource::Computed;
    }
    [[nodiscard]] std::size_t getSegmentEnd(Index segmentIndex) const {
        return segmentIndex + 1 < layout_.segments.size() ? layout_.segments[segmentIndex + 1].offset
                                                          : text_.size();
    }

    void countNormalReferences() {
        std::size_t precedingNormalCount = 0;
        for (Scanner scanner(text_); layout_.hasFreeFormGeometry && !scanner.isAtEnd();
             scanner.skipToNextLine()) {
            const std::string_view keyword = readObjKeyword(scanner);
            if (keyword == "vn") ++precedingNormalCount;
            if (keyword == "surf")
                forEachSurfaceNormal(
                    text_, scanner, precedingNormalCount, layout_.normalCount,
                    [&](std::size_t, std::size_t, std::size_t index) { ++normalReferenceCounts_[index]; });
        }
        for (std::size_t m = 0; m < originalMeshes_.size(); ++m) {
            for (std::size_t n = 0; n < originalMeshes_[m].normals.values.size(); ++n) {
                if (isRecomputed(m)) {
                    isNormalRemoved_[getFileNormalIndex(m, n)] = 1;
                } else {
                    ++normalReferenceCounts_[getFileNormalIndex(m, n)];
                }
            }
        }
        for (std::size_t fileNormalIndex = 0; fileNormalIndex < normalReferenceCounts_.size();
             ++fileNormalIndex)
            isNormalRemoved_[fileNormalIndex] &= normalReferenceCounts_[fileNormalIndex] == 0 ? 1 : 0;
    }

    void planMeshNormals(std::size_t m) {
        const Buffer<vec3>& editedNormals = editedMeshes_[m].normals.values;
        if (isRecomputed(m)) {
            const IndexedAttribute<vec3> uniqueNormals = deduplicateNormals(editedMeshes_[m]);
            normalBlocks_[m] = uniqueNormals.values;
            outputNormalIndices_[m] = generateArray(editedNormals.size(), [&](Index n) {
                return kBlockRelativeFlag | (uniqueNormals.indices.empty() ? n : uniqueNormals.indices[n]);
            });
            return;
        }
        const Buffer<vec3>& originalNormals = originalMeshes_[m].normals.values;
        Array<vec3> appendedNormals;
        outputNormalIndices_[m].resize(editedNormals.size());
        for (std::size_t n = 0; n < editedNormals.size(); ++n) {
            const bool isUnchanged =
                n < originalNormals.size() && isBitwiseEqual(originalNormals[n], editedNormals[n]);
            if (isUnchanged ||
                (n < originalNormals.size() && normalReferenceCounts_[getFileNormalIndex(m, n)] == 1)) {
                outputNormalIndices_[m][n] = getFileNormalIndex(m, n);
                if (!isUnchanged) repairedNormals_[getFileNormalIndex(m, n)] = editedNormals[n];
            } else {
                outputNormalIndices_[m][n] = kBlockRelativeFlag | static_cast<Index>(appendedNormals.size());
                appendedNormals.push_back(editedNormals[n]);
            }
        }
        normalBlocks_[m] = std::move(appendedNormals);
    }

    void planOutputChunks() {
        normalRemap_.resize(layout_.normalCount);
        std::vector<Index> blockOffsets(editedMeshes_.size(), kInvalidIndex);
        Index writtenNormalCount = 0;
        const auto addNormalBlock = [&](std::size_t m, bool needsLeadingNewline) {
            blockOffsets[m] = writtenNormalCount;
            for (std::size_t firstNormal = 0; firstNormal < normalBlocks_[m].size();
                 firstNormal += kBlockSize) {
                outputChunks_.push_back(
                    {kInvalidIndex, 0,
                     normalBlocks_[m].getSlice(firstNormal,
                                               std::min(kBlockSize, normalBlocks_[m].size() - firstNormal)),
                     needsLeadingNewline && firstNormal == 0});
            }
            writtenNormalCount += static_cast<Index>(normalBlocks_[m].size());
        };
        for (Index s = 0; s < layout_.segments.size(); ++s) {
            const ObjLayout::Segment& segment = layout_.segments[s];
            if (segment.meshIndex != kInvalidIndex && blockOffsets[segment.meshIndex] == kInvalidIndex)
                addNormalBlock(segment.meshIndex, false);
            outputChunks_.push_back({s, writtenNormalCount});
            const std::size_t end = s + 1 < layout_.segments.size()
                                        ? layout_.segments[s + 1].precedingNormalCount
                                        : layout_.normalCount;
            for (std::size_t fileNormalIndex = segment.precedingNormalCount; fileNormalIndex < end;
                 ++fileNormalIndex) {
                normalRemap_[fileNormalIndex] =
                    isNormalRemoved_[fileNormalIndex] != 0 ? kInvalidIndex : writtenNormalCount++;
            }
        }
        for (std::size_t m = 0; m < editedMeshes_.size(); ++m) {
            if (blockOffsets[m] == kInvalidIndex) addNormalBlock(m, !Scanner::isLineEnd(text_.back()));
            Array<Index>& normalIndices = outputNormalIndices_[m];
            forEachIndex(normalIndices.size(), [&](Index n) {
                normalIndices[n] = (normalIndices[n] & kBlockRelativeFlag) != 0
                                       ? blockOffsets[m] + (normalIndices[n] ^ kBlockRelativeFlag)
                                       : normalRemap_[normalIndices[n]];
            });
        }
    }

    [[gnu::flatten]] void writeSegment(const OutputChunk& chunk, OutputBuffer& out) const {
        const ObjLayout::Segment& segment = layout_.segments[chunk.segmentIndex];
        const std::size_t end = getSegmentEnd(chunk.segmentIndex);
        std::size_t copiedOffset = chunk.segmentIndex == 0 ? 0 : segment.offset;
        const auto replaceRange = [&](std::size_t begin, std::size_t rangeEnd) {
            out.appendRange(text_, copiedOffset, begin);
            copiedOffset = rangeEnd;
        };
        // Splices occur only at the start of the file or in `mtllib` lines, each of which starts a segment.
        for (const Splice& splice : splices_) {
            if (splice.begin == splice.end ? chunk.segmentIndex != 0
                                           : splice.begin < segment.offset || splice.begin >= end) {
                continue;
            }
            replaceRange(splice.begin, splice.end);
            out << splice.text;
        }

        std::size_t fileNormalIndex = segment.precedingNormalCount;
        std::size_t writtenNormalCount = chunk.precedingNormalCount;
        Index face = segment.firstFace;
        std::vector<CornerToken> tokens;
        const bool isVerbatimCopy =
            segment.meshIndex == kInvalidIndex && !layout_.hasFreeFormGeometry &&
            fileNormalIndex == (end == text_.size()
                                    ? layout_.normalCount
                                    : layout_.segments[chunk.segmentIndex + 1].precedingNormalCount);
        for (Scanner scanner(text_, segment.offset, end); !isVerbatimCopy && !scanner.isAtEnd();
             scanner.skipToNextLine()) {
            const std::size_t lineOffset = scanner.getOffset();
            const std::string_view keyword = readObjKeyword(scanner);
            if (keyword == "f") {
                readCornerTokens(scanner, tokens);
                for (std::size_t i = 0; i < tokens.size(); ++i) {
                    replaceRange(tokens[i].begin, tokens[i].end);
                    writeCorner(segment.meshIndex, face, tokens, i, writtenNormalCount, out);
                }
                ++face;
            } else if (keyword == "vn") {
                rewriteNormal(scanner, lineOffset, fileNormalIndex, replaceRange, out);
                writtenNormalCount += isNormalRemoved_[fileNormalIndex++] != 0 ? 0 : 1;
            } else if (keyword == "surf") {
                forEachSurfaceNormal(text_, scanner, fileNormalIndex, layout_.normalCount,
                                     [&](std::size_t begin, std::size_t tokenEnd, std::size_t index) {
                                         replaceRange(begin, tokenEnd);
                                         out << normalRemap_[index] + 1;
                                     });
            }
        }
        replaceRange(end, end);
    }

    template <class ReplaceFunction>
    void rewriteNormal(Scanner& scanner, std::size_t lineOffset, std::size_t fileNormalIndex,
                       ReplaceFunction replaceRange, OutputBuffer& out) const {
        const auto repairedNormal = repairedNormals_.find(static_cast<Index>(fileNormalIndex));
        if (isNormalRemoved_[fileNormalIndex] == 0 && repairedNormal == repairedNormals_.end()) return;
        scanner.skipBlanks();
        const std::size_t componentsOffset = scanner.getOffset();
        for (int i = 0; i < 3; ++i) scanner.readToken();
        if (isNormalRemoved_[fileNormalIndex] == 0) {
            replaceRange(componentsOffset, scanner.getOffset());
            out << repairedNormal->second;
            return;
        }
        Scanner lookahead = scanner;
        lookahead.skipToNextLine();
        replaceRange(lineOffset, lookahead.getOffset());
    }

    void writeCorner(Index m, Index face, const std::vector<CornerToken>& tokens, std::size_t i,
                     std::size_t writtenNormalCount, OutputBuffer& out) const {
        const Mesh& mesh = editedMeshes_[m];
        const CornerToken& token = tokens[mesh.isFaceReversed(face) ? tokens.size() - 1 - i : i];
        const Index corner = mesh.getFirstCorner(face) + static_cast<Index>(i);
        if (!mesh.normals.hasValue(corner)) {
            // An index into a missing normal list must not come to refer to a new normal.
            const bool hasNormalIndex = token.slashCount == 2 && token.normalSlashOffset + 1 < token.end;
            out.appendRange(text_, token.begin,
                            !hasNormalIndex ? token.end
                                            : token.normalSlashOffset -
                                                  (text_[token.normalSlashOffset - 1] == '/' ? 1 : 0));
            return;
        }
        out.appendRange(text_, token.begin, token.normalSlashOffset) << '/';
        if (token.slashCount == 0) out << '/';
        const std::size_t normalIndex = outputNormalIndices_[m][mesh.normals.indices[corner]];
        const bool isRelative = token.normalSlashOffset + 1 < token.end &&
                                text_[token.normalSlashOffset + 1] == '-' && normalIndex < writtenNormalCount;
        if (isRelative) out << '-';
        out << static_cast<Index>(isRelative ? writtenNormalCount - normalIndex : normalIndex + 1);
    }

    const ObjLayout& layout_;
    const SharedVector<Mesh>& originalMeshes_;
    SharedVector<Mesh> editedMeshes_;
    std::string_view text_;
    std::string_view newline_;
    std::vector<Splice> splices_;
    Array<Index> normalReferenceCounts_;   ///< Per `vn` line, the number of meshes that still reference it
    Array<std::uint8_t> isNormalRemoved_;  ///< Per `vn` line
    Array<Index> normalRemap_;             ///< Per `vn` line, its index in the output
    std::map<Index, vec3> repairedNormals_;
    std::vector<Buffer<vec3>> normalBlocks_;
    std::vector<Array<Index>> outputNormalIndices_;  ///< Per mesh and normal, the `vn` index in the output
    std::vector<OutputChunk> outputChunks_;
};

}  // namespace

void ObjLayout::patch(const Model& model, const Scene& editedScene, ExportPlan& plan, Task& /*task*/) const {
    std::vector<Splice> splices = patchMaterials(model, *this, editedScene, plan);
    const bool areMeshesUnchanged = !isAnyMeshEdited(model.scene, editedScene);
    if (areMeshesUnchanged && splices.empty()) return plan.setContent(model.bytes);
    plan.report.addEncodingChange(model.bytes, text);
    if (areMeshesUnchanged) return plan.setContent(applySplices(asStringView(text), std::move(splices)));
    const auto rewriter = std::make_shared<NormalRewriter>(model, *this, editedScene, std::move(splices));
    plan.setContent([rewriter](const ByteSink& sink) { rewriter->writeFile(sink); });
}

}  // namespace normalscope
