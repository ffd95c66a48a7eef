#include "core/base/parallel.h"
#include "core/geometry/face_normals.h"
#include "ui/render/overlay.h"

namespace normalscope {
namespace {

/// Adds one arrow per distinct normal at `vertex`, that is, one per fan.
void addVertexArrows(const LineBuilder& lineBuilder, const DrawMesh& drawMesh, Index vertex,
                     const vec3& color, std::vector<OverlayLine>& out) {
    constexpr std::size_t kMaxFanCount = 32;
    const Mesh& mesh = lineBuilder.getMesh();
    if (mesh.isPerVertex(mesh.normals)) {
        out.push_back(lineBuilder.makeArrow(mesh.positions[vertex], mesh.normals.values[vertex], color));
        return;
    }
    if (mesh.normals.empty() || !drawMesh.vertexCorners) return;
    std::array<vec3, kMaxFanCount> distinctNormals{};
    auto* distinctEnd = distinctNormals.begin();
    for (const Index corner : (*drawMesh.vertexCorners)[vertex]) {
        const vec3 normal = mesh.normals.at(corner);
        if (distinctEnd == distinctNormals.end() ||
            std::any_of(distinctNormals.begin(), distinctEnd,
                        [&](const vec3& other) { return isBitwiseEqual(normal, other); })) {
            continue;
        }
        *distinctEnd++ = normal;
        out.push_back(lineBuilder.makeArrow(mesh.positions[vertex], normal, color));
    }
}

/// Adds the arrows of each distinct tangent frame at `vertex`.
void addTangentArrows(const LineBuilder& lineBuilder, const DrawMesh& drawMesh, Index vertex,
                      std::vector<OverlayLine>& out) {
    constexpr std::size_t kMaxCornerCount = 32;
    const IndexedAttribute<vec4>& tangents = lineBuilder.getMesh().tangents;
    const std::span<const Index> corners = (*drawMesh.vertexCorners)[vertex];
    for (std::size_t i = 0; i < std::min(corners.size(), kMaxCornerCount); ++i) {
        if (tangents.hasValue(corners[i]) && std::ranges::none_of(corners.first(i), [&](Index c) {
                return tangents.at(c) == tangents.at(corners[i]);
            }))
            out.append_range(lineBuilder.makeTangentArrows(corners[i]));
    }
}

/// Flags the faces of the hidden submeshes, or their vertices. Returns nothing if none is hidden.
std::vector<bool> findHiddenAnchors(const RenderRequest& request, const DrawInstance& drawInstance,
                                    bool usesFaces) {
    const Mesh& mesh = drawInstance.drawMesh->mesh;
    std::vector<bool> isHidden;
    for (Index s = 0; s < mesh.submeshes.size(); ++s) {
        if (!request.hiddenSubmeshes.contains({drawInstance.instance.mesh, s})) continue;
        isHidden.resize(usesFaces ? mesh.getFaceCount() : mesh.getVertexCount());
        for (Index face = mesh.submeshes[s].firstFace; face < mesh.getSubmeshEnd(s); ++face) {
            for (Index c = mesh.getFirstCorner(face); c < mesh.getFirstCorner(face + 1); ++c)
                isHidden[usesFaces ? face : mesh.cornerVertices[c]] = true;
        }
    }
    return isHidden;
}

/// Adds the arrows of every octree level whose projected cell size is at least `minSpacing` pixels.
void addInstanceArrows(const RenderRequest& request, const DrawInstance& drawInstance,
                       const ArrowAnchors& anchors, float minSpacing, OverlayGeometry& overlay) {
    const LineBuilder lineBuilder(request, drawInstance);
    const ArrowStyle& style = request.viewSettings.arrowStyle;
    const bool usesFaceArrows = style.kind == ArrowKind::Face;
    const std::vector<bool> isHidden = findHiddenAnchors(request, drawInstance, usesFaceArrows);
    // The anchors are in the unskinned mesh's units, and a rig from FBX is often scaled by 100.
    float skinScale = drawInstance.instance.jointMatrices.empty() ? 1 : 0;
    for (const mat4& matrix : drawInstance.instance.jointMatrices)
        skinScale = std::max(skinScale, glm::length(vec3(matrix[0])));
    const double maxScale = skinScale * std::max({glm::length(drawInstance.modelViewMatrix[0]),
                                                  glm::length(drawInstance.modelViewMatrix[1]),
                                                  glm::length(drawInstance.modelViewMatrix[2])});
    const float minPixelSize = lineBuilder.getPixelSize(
        drawInstance.drawMesh->bounds.getTransformed(drawInstance.modelViewMatrix).max);

    Index begin = 0;
    for (int level = 0; begin < anchors.sortedIndices.size(); begin = anchors.levelEndOffsets[level++]) {
        const auto cellSize = static_cast<float>(std::ldexp(anchors.rootCellSize * maxScale, -level));
        if (minSpacing > 0 && cellSize < minSpacing * minPixelSize) {
            overlay.isDecimated = true;
            return;
        }
        std::atomic<bool> isDecimated = false;
        overlay.lines.append_range(collectValues<OverlayLine>(
            anchors.levelEndOffsets[level] - begin, [&](Index i, std::vector<OverlayLine>& out) {
                const Index element = anchors.sortedIndices[begin + i];
                const vec3 viewPosition = lineBuilder.toViewSpace(
                    usesFaceArrows ? vec3(computeFaceCenter(lineBuilder.getMesh(), element))
                                   : lineBuilder.getMesh().positions[element]);
                if (!lineBuilder.isOnScreen(viewPosition) || (!isHidden.empty() && isHidden[element])) return;
                if (cellSize < minSpacing * lineBuilder.getPixelSize(viewPosition)) {
                    if (!isDecimated) isDecimated = true;
                } else if (style.kind == ArrowKind::Tangent) {
                    addTangentArrows(lineBuilder, *drawInstance.drawMesh, element, out);
                } else if (usesFaceArrows) {
                    out.push_back(lineBuilder.makeFaceArrow(element, style.color));
                } else {
                    addVertexArrows(lineBuilder, *drawInstance.drawMesh, element, style.color, out);
                }
            }));
        overlay.isDecimated |= isDecimated;
    }
}

}  // namespace

void addArrows(const RenderRequest& request, std::span<const DrawInstance> drawInstances,
               OverlayGeometry& overlay) {
    constexpr float kMinSpacingPixels = 14;
    constexpr float kMaxUndecimatedCount = 2000;
    const ArrowStyle& style = request.viewSettings.arrowStyle;
    const auto getAnchors = [&](const DrawInstance& drawInstance) {
        return (style.kind == ArrowKind::Face ? drawInstance.drawMesh->faceAnchors
                                              : drawInstance.drawMesh->vertexAnchors)
            .get();
    };
    if (request.drawScene->requirements.arrowKind != style.kind) return;

    std::size_t anchorCount = 0;
    for (const DrawInstance& drawInstance : drawInstances)
        anchorCount += getAnchors(drawInstance)->sortedIndices.size();
    const bool skipsDecimation =
        static_cast<float>(anchorCount) <= kMaxUndecimatedCount * style.density * style.density;
    for (const DrawInstance& drawInstance : drawInstances) {
        addInstanceArrows(
            request, drawInstance, *getAnchors(drawInstance),
            skipsDecimation ? 0
                            : (style.kind == ArrowKind::Tangent ? 2 : 1) * kMinSpacingPixels / style.density,
            overlay);
    }
}

}  // namespace normalscope
