#include "core/formats/common/export_plan.h"
#include "core/formats/common/output.h"
#include "core/formats/common/scanner.h"
#include "core/formats/off/off_layout.h"
#include "core/geometry/vertex_split.h"

namespace normalscope {
namespace {

/// Returns the substring of a vertex `line` from the end of the position to the end of the normal.
std::string_view findNormalText(std::string_view line, const OffLayout& layout) {
    Scanner scanner(line);
    for (std::size_t i = 0; i < layout.dimensionCount; ++i) scanner.readNumber();
    const std::size_t start = scanner.getOffset();
    if (layout.hasNormals) scanner.readVec3();
    return line.substr(start, scanner.getOffset() - start);
}

}  // namespace

void OffLayout::patch(const Model& model, const Scene& edited, ExportPlan& plan, Task& /*task*/) const {
    if (!isAnyMeshEdited(model.scene, edited)) return plan.setContent(model.bytes);
    const std::string_view sourceText = asStringView(text);
    const std::string newline(detectLineEnding(sourceText));
    const Mesh& originalMesh = model.scene.meshes[0];
    const Mesh& editedMesh = edited.meshes[0];
    const VertexSplit split = splitVertices(editedMesh, {editedMesh.normals});
    const Buffer<vec3> normals = split.toPerVertexNormals(editedMesh.normals, originalMesh.normals);
    plan.report.addEncodingChange(model.bytes, text);
    plan.report.addVertexSplit(split.duplicatedVertices.size());

    std::vector<Splice> splices;
    if (!hasNormals && !normals.empty()) {
        const std::string_view insertionPoint =
            keyword.substr(keyword.empty() ? 0 : keyword.find_first_of("4nO"), 0);
        splices.push_back(makeSplice(sourceText, insertionPoint, keyword.empty() ? "NOFF" + newline : "N"));
    }
    if (split.size() != originalMesh.getVertexCount()) {
        splices.push_back(makeSplice(sourceText, vertexCountToken, toText(split.size())));
    }
    const std::string_view vertexListEnd = vertexLines.back().substr(vertexLines.back().size());
    for (std::size_t v = 0; v < normals.size(); ++v) {
        const std::string_view line = vertexLines[split.getOriginalVertex(v)];
        const std::string normal = " " + toText(normals[v]);
        if (v >= originalMesh.getVertexCount()) {
            splices.push_back(
                makeSplice(sourceText, vertexListEnd,
                           newline + std::string(asStringView(applySplices(
                                         line, {makeSplice(line, findNormalText(line, *this), normal)})))));
        } else if (!hasNormals || !isBitwiseEqual(normals[v], originalMesh.normals.values[v])) {
            splices.push_back(makeSplice(sourceText, findNormalText(line, *this), normal));
        }
    }
    for (Index face = 0; face < editedMesh.getFaceCount(); ++face) {
        const Buffer<Index> faceVertices =
            split.cornerVertices.getSlice(editedMesh.getFirstCorner(face), editedMesh.getFaceSize(face));
        if (std::equal(faceVertices.begin(), faceVertices.end(),
                       &originalMesh.cornerVertices[editedMesh.getFirstCorner(face)]))
            continue;
        OutputBuffer out;
        for (const Index vertex : faceVertices) out << ' ' << vertex;
        splices.push_back(makeSplice(sourceText, faceLines[face], std::string(out.getText())));
    }
    plan.setContent(applySplices(sourceText, std::move(splices)));
}

}  // namespace normalscope
