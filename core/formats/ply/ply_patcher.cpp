#include "core/base/files.h"
#include "core/formats/common/export_plan.h"
#include "core/formats/common/output.h"
#include "core/formats/common/sidecar_files.h"
#include "core/formats/ply/ply_face_data.h"
#include "core/formats/ply/ply_layout.h"
#include "core/geometry/vertex_split.h"

namespace normalscope {
namespace {

Mesh removeNormalsIf(Mesh mesh, bool condition) {
    if (condition) mesh.normals = {};
    return mesh;
}

class PlyRewriter {
public:
    PlyRewriter(const PlyLayout& layout, const Mesh& originalMesh, const Mesh& editedMesh)
        : layout_(layout),
          vertexElement_(*layout.findElement("vertex")),
          faceElement_(layout.findFaceElement()),
          originalMesh_(removeNormalsIf(originalMesh, layout.hasOnlyFaceNormals)),
          editedMesh_(editedMesh),
          writesFaceNormals_(layout.hasOnlyFaceNormals && !editedMesh.hasNewNormals()),
          split_(splitVertices(editedMesh, {removeNormalsIf(editedMesh, writesFaceNormals_).normals})),
          normals_(writesFaceNormals_ ? Buffer<vec3>()
                                      : split_.toPerVertexNormals(editedMesh.normals, originalMesh_.normals)),
          normalProperties_(findNormalProperties(vertexElement_)),
          addsNormals_(normalProperties_[0] == kInvalidIndex && !normals_.empty()),
          lastPositionProperty_(
              std::max({vertexElement_.findScalarProperty({"x"}), vertexElement_.findScalarProperty({"y"}),
                        vertexElement_.findScalarProperty({"z"}) == kInvalidIndex
                            ? 0
                            : vertexElement_.findScalarProperty({"z"})})) {}

    [[nodiscard]] std::size_t getDuplicatedVertexCount() const { return split_.duplicatedVertices.size(); }
    [[nodiscard]] bool needsFaceRewrite() const {
        return writesFaceNormals_ || !split_.cornerVertices.sharesStorage(originalMesh_.cornerVertices);
    }
    [[nodiscard]] bool needsStripRewrite() const {
        return needsFaceRewrite() && faceElement_->name != "face";
    }

    void appendHeaderSplices(std::vector<Splice>& splices) const {
        const std::string_view text = asStringView(layout_.bytes);
        if (getDuplicatedVertexCount() > 0)
            splices.push_back(makeSplice(text, vertexElement_.recordCountText, toText(split_.size())));
        if (addsNormals_) {
            const std::size_t insertOffset = vertexElement_.properties[lastPositionProperty_].lineEndOffset;
            splices.push_back({insertOffset, insertOffset,
                               std::format("property float nx{0}property float ny{0}property float nz{0}",
                                           detectLineEnding(text))});
        }
        for (const Index p : normalProperties_) {
            if (p != kInvalidIndex && vertexElement_.properties[p].type < PlyType::Float) {
                splices.push_back(makeSplice(text, vertexElement_.properties[p].typeText, "float"));
            }
        }
        if (!needsFaceRewrite()) return;
        const PlyProperty& listProperty = faceElement_->properties[faceElement_->indexListProperty];
        if (getOutputIndexType() != listProperty.type)
            splices.push_back(makeSplice(text, listProperty.typeText, "int"));
        if (needsStripRewrite() && listProperty.lengthType != PlyType::Int32) {
            splices.push_back(makeSplice(text, listProperty.lengthTypeText, "int"));
        }
    }

    void writeData(const ByteSink& sink) const {
        const std::string_view text = asStringView(layout_.bytes);
        for (const PlyElement& element : layout_.elements) {
            if (&element == &vertexElement_) {
                writeVertices(sink);
            } else if (&element == faceElement_ && needsFaceRewrite()) {
                needsStripRewrite() ? writeStrips(sink) : writeFaces(sink);
            } else {
                sink(text.substr(element.blocks[0].offset,
                                 element.blocks.back().offset - element.blocks[0].offset));
            }
        }
        sink(text.substr(layout_.elements.back().blocks.back().offset));
    }

private:
    [[nodiscard]] PlyType getOutputIndexType() const {
        const PlyType type = faceElement_->properties[faceElement_->indexListProperty].type;
        return needsStripRewrite() || static_cast<double>(split_.size() - 1) > getPlyTypeMax(type)
                   ? PlyType::Int32
                   : type;
    }

    [[gnu::flatten]] void copyVertex(RecordCopier& copier, Index vertex) const {
        const bool isNormalUnchanged =
            normals_.empty() ||
            (!addsNormals_ && isBitwiseEqual(normals_[vertex],
                                             originalMesh_.normals.values[split_.getOriginalVertex(vertex)]));
        for (Index p = 0; p < vertexElement_.properties.size(); ++p) {
            const PlyProperty& property = vertexElement_.properties[p];
            const auto axis =
                static_cast<int>(std::ranges::find(normalProperties_, p) - normalProperties_.begin());
            if (axis == 3 || (isNormalUnchanged && property.type >= PlyType::Float)) {
                property.skipValue(copier.cursor);
            } else {
                copier.replaceValue(property.type, std::max(property.type, PlyType::Float),
                                    normals_[vertex][axis]);
            }
            for (int i = 0; addsNormals_ && p == lastPositionProperty_ && i < 3; ++i) {
                copier.insertValue(
                    PlyType::Float,
                    std::ranges::binary_search(layout_.nonFiniteVertices, vertex) ? 0 : normals_[vertex][i]);
            }
        }
        copier.cursor.endRecord();
    }

    void writeVertices(const ByteSink& sink) const {
        Array<std::size_t> recordOffsets(getDuplicatedVertexCount() > 0 ? vertexElement_.recordCount : 0);
        writeChunks(sink, getBlockCount(vertexElement_.recordCount),
                    [&](std::size_t blockIndex, OutputBuffer& out) {
                        RecordCopier copier(layout_, vertexElement_.blocks[blockIndex].offset, out);
                        for (std::size_t v = blockIndex * kBlockSize,
                                         end = v + vertexElement_.getBlockRecordCount(blockIndex);
                             v < end; ++v) {
                            if (!recordOffsets.empty()) recordOffsets[v] = copier.cursor.getOffset();
                            copyVertex(copier, static_cast<Index>(v));
                        }
                        flushCopier(copier, getDuplicatedVertexCount() > 0);
                    });
        writeRecords(sink, getDuplicatedVertexCount(), [&](Index duplicateIndex, OutputBuffer& out) {
            RecordCopier copier(layout_, recordOffsets[split_.duplicatedVertices[duplicateIndex]], out);
            copyVertex(copier, static_cast<Index>(vertexElement_.recordCount + duplicateIndex));
            flushCopier(copier, true);
        });
    }

    void flushCopier(RecordCopier& copier, bool hasMoreRecords) const {
        copier.copyUpTo(copier.cursor.getOffset());
        if (hasMoreRecords && copier.cursor.isAscii() && !Scanner::isSpace(copier.out.getText().back())) {
            copier.out << detectLineEnding(asStringView(layout_.bytes));
        }
    }

    void writeFaces(const ByteSink& sink) const {
        const PlyProperty& listProperty = faceElement_->properties[faceElement_->indexListProperty];
        const PlyType type = getOutputIndexType();
        writeChunks(sink, getBlockCount(faceElement_->recordCount),
                    [&](std::size_t blockIndex, OutputBuffer& out) {
                        RecordCopier copier(layout_, faceElement_->blocks[blockIndex].offset, out);
                        Index face = faceElement_->blocks[blockIndex].firstFace;
                        FaceDataRewriter faceData(*faceElement_, editedMesh_, writesFaceNormals_);
                        for (std::size_t remainingCount = faceElement_->getBlockRecordCount(blockIndex);
                             remainingCount > 0; --remainingCount) {
                            Index cornerCount = 0;
                            if (faceElement_->properties.size() > 1) faceData.beginFace(copier.cursor, face);
                            for (Index p = 0; p < faceElement_->properties.size(); ++p) {
                                if (p == faceElement_->indexListProperty) {
                                    cornerCount = copyIndices(copier, listProperty, type, face);
                                } else {
                                    faceData.copyProperty(copier, p);
                                }
                            }
                            copier.cursor.endRecord();
                            if (cornerCount >= 3) ++face;
                        }
                        flushCopier(copier, false);
                    });
    }

    Index copyIndices(RecordCopier& copier, const PlyProperty& listProperty, PlyType type, Index face) const {
        const Index cornerCount = copier.cursor.readListLength(listProperty.lengthType.value_or(type));
        if (cornerCount < 3) {
            for (Index i = 0; i < cornerCount; ++i) {
                copier.replaceValue(listProperty.type, type,
                                    PlyCursor(copier.cursor)
                                        .readBoundedIndex(listProperty.type, kInvalidIndex, "vertex index"));
            }
            return cornerCount;
        }
        const Index* editedIndices = &split_.cornerVertices[editedMesh_.getFirstCorner(face)];
        const Index* originalIndices = &originalMesh_.cornerVertices[editedMesh_.getFirstCorner(face)];
        if (type == listProperty.type && std::ranges::mismatch(editedIndices, editedIndices + cornerCount,
                                                               originalIndices, originalIndices + cornerCount)
                                                 .in1 == editedIndices + cornerCount) {
            copier.cursor.skipValues(type, cornerCount);
        } else {
            for (Index i = 0; i < cornerCount; ++i)
                copier.replaceValue(listProperty.type, type, editedIndices[i]);
        }
        return cornerCount;
    }

    /// A strip cannot represent split vertices or flipped triangles, so each triangle is written as a
    /// separate strip.
    void writeStrips(const ByteSink& sink) const {
        OutputBuffer out;
        RecordCopier copier(layout_, faceElement_->blocks[0].offset, out);
        Array<Index> originalCornerVertices;
        for (std::size_t record = 0; record < faceElement_->recordCount; ++record) {
            for (Index p = 0; p < faceElement_->properties.size(); ++p) {
                const PlyProperty& property = faceElement_->properties[p];
                if (p != faceElement_->indexListProperty) {
                    property.skipValue(copier.cursor);
                    continue;
                }
                const std::size_t firstCorner = originalCornerVertices.size();
                copier.omitInput([&] {
                    readTriangleStrips(copier.cursor, property, vertexElement_.recordCount,
                                       originalCornerVertices);
                });
                writePlyValue(out, layout_.encoding, PlyType::Int32,
                              (originalCornerVertices.size() - firstCorner) / 3 * 4);
                for (std::size_t c = firstCorner; c < originalCornerVertices.size(); ++c) {
                    copier.insertValue(PlyType::Int32, split_.cornerVertices[c]);
                    if (c % 3 == 2) copier.insertValue(PlyType::Int32, -1);
                }
            }
            copier.cursor.endRecord();
        }
        flushCopier(copier, false);
        sink(out.getText());
    }

    const PlyLayout& layout_;
    const PlyElement& vertexElement_;
    const PlyElement* faceElement_;
    Mesh originalMesh_;
    Mesh editedMesh_;
    bool writesFaceNormals_;  ///< Instead of vertex normals
    VertexSplit split_;
    Buffer<vec3> normals_;
    std::array<Index, 3> normalProperties_;
    bool addsNormals_;
    Index lastPositionProperty_;
};

}  // namespace

void PlyLayout::patch(const Model& model, const Scene& editedScene, ExportPlan& plan, Task& /*task*/) const {
    std::vector<Splice> splices;
    for (const auto& [texturePath, imageIndex] : textures) {
        if (imageIndex == kInvalidIndex || plan.keepsReferences()) continue;
        const Path assignedPath =
            plan.copyOrReference(normalizePath(texturePath), model.scene.images[imageIndex]);
        if (assignedPath != normalizePath(texturePath)) {
            splices.push_back(makeSplice(asStringView(bytes), texturePath, assignedPath.string()));
        }
    }
    if (!isAnyMeshEdited(model.scene, editedScene)) {
        return plan.setContent(splices.empty() ? model.bytes : applySplices(asStringView(bytes), splices));
    }

    const auto rewriter = std::make_shared<PlyRewriter>(*this, model.scene.meshes[0], editedScene.meshes[0]);
    plan.report.addEncodingChange(model.bytes, bytes);
    plan.report.addVertexSplit(rewriter->getDuplicatedVertexCount());
    if (rewriter->needsStripRewrite()) {
        plan.report.changes.emplace_back("triangle strips split into one strip per triangle");
    }
    rewriter->appendHeaderSplices(splices);
    plan.setContent(
        [rewriter, header = applySplices(asStringView(bytes).substr(0, elements[0].blocks[0].offset),
                                         splices)](const ByteSink& sink) {
            sink(asStringView(header));
            rewriter->writeData(sink);
        });
}

}  // namespace normalscope
