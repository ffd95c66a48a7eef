#include "core/base/parallel.h"
#include "core/geometry/triangulate.h"
#include "ui/render/colors.h"
#include "ui/render/overlay.h"

#include <map>

namespace normalscope {
namespace {

class AnnotationBuilder {
public:
    AnnotationBuilder(const RenderRequest& request, const DrawInstance& drawInstance,
                      OverlayGeometry& overlay)
        : request_(request), lineBuilder_(request, drawInstance), overlay_(overlay) {}

    void addSpecialEdges(const FeatureEdges& edges) {
        for (const auto& [edgeCorners, color] : {std::pair(&edges.hard, colors::kHardEdge),
                                                 {&edges.boundary, colors::kBoundaryEdge},
                                                 {&edges.nonManifold, colors::kNonManifoldEdge}}) {
            addLines(overlay_.lines, *edgeCorners, [&, color = color](Index corner) {
                return lineBuilder_.makeEdgeLine(corner, color, 2.2F);
            });
        }
    }

    void addUvSeams(std::span<const Index> corners) {
        addLines(overlay_.lines, corners,
                 [&](Index corner) { return lineBuilder_.makeEdgeLine(corner, colors::kUvSeam, 2.2F); });
    }

    void addFindingArrows(const Finding& finding) {
        const Mesh& mesh = lineBuilder_.getMesh();
        const vec3 color = colors::getFindingColor(finding);
        addLines(overlay_.xrayLines, finding.elements, [&](Index element) {
            switch (finding.elementKind) {
                case ElementKind::Corner:
                    return lineBuilder_.makeArrow(mesh.getCornerPosition(element), mesh.normals.at(element),
                                                  color, kEmphasisScale);
                case ElementKind::Vertex:
                    return lineBuilder_.makeArrow(mesh.positions[element], mesh.normals.values[element],
                                                  color, kEmphasisScale);
                case ElementKind::Edge: return lineBuilder_.makeEdgeLine(element, color, 3);
                default: return lineBuilder_.makeFaceArrow(element, color, kEmphasisScale);
            }
        });
    }

    void addHighlight(const Finding& finding) {
        if (finding.elementKind == ElementKind::Face) {
            addFaceFill(finding.elements, vec4(colors::getFindingColor(finding), 0.7F));
        }
        if (finding.kind != FindingKind::MissingNormals && finding.kind != FindingKind::MissingTangents &&
            !isNormalMapKind(finding.kind))
            addFindingArrows(finding);
    }

    void addProbe(const PickResult& probe, std::span<const Index> faces) {
        const Mesh& mesh = lineBuilder_.getMesh();
        const vec3& position = mesh.positions[probe.vertex];
        const vec3 normal = probe.face != kInvalidIndex      ? mesh.normals.at(probe.corner)
                            : mesh.isPerVertex(mesh.normals) ? mesh.normals.values[probe.vertex]
                                                             : vec3(0);
        if (probe.face != kInvalidIndex) addFaceFill(std::array{probe.face}, vec4(colors::kYellow, 0.35F));
        addLines(overlay_.xrayLines, faces, [&](Index face) {
            return lineBuilder_.makeFaceArrow(face, colors::kGreen, kEmphasisScale);
        });
        if (probe.face != kInvalidIndex && mesh.tangents.hasValue(probe.corner))
            overlay_.xrayLines.append_range(lineBuilder_.makeTangentArrows(probe.corner, 2));
        overlay_.xrayLines.push_back(lineBuilder_.makeArrow(position, normal, colors::kYellow, 2));
        overlay_.xrayLines.push_back(lineBuilder_.makeArrow(position, vec3(0), colors::kYellow));
    }

    /// The fill is faint, because the user is judging the shading under it.
    void addElements(ElementType type, const Buffer<ElementId>& ids) {
        constexpr std::size_t kMaxElementCount = 60'000;
        const std::size_t stride = ids.size() / kMaxElementCount + 1;
        const Array<Index> entries =
            generateArray(ids.size() / stride, [&](Index i) { return static_cast<Index>(i * stride); });
        if (type == ElementType::Face) {
            constexpr std::size_t kMaxOutlinedFaceCount = 10'000;
            const Array<Index> faces =
                generateArray(entries.size(), [&](Index i) { return static_cast<Index>(ids[entries[i]]); });
            const bool isOutlined = faces.size() <= kMaxOutlinedFaceCount;
            addFaceFill(faces, vec4(colors::kOrange, isOutlined ? 0.1F : 0.4F));
            return appendElements(overlay_.lines, std::span(faces).first(isOutlined ? faces.size() : 0),
                                  [&](Index face, std::vector<OverlayLine>& out) {
                                      const Mesh& mesh = lineBuilder_.getMesh();
                                      for (Index c = mesh.getFirstCorner(face);
                                           c < mesh.getFirstCorner(face + 1); ++c)
                                          out.push_back(lineBuilder_.makeEdgeLine(c, {1, 0.8F, 0.35F}, 1.4F));
                                  });
        }
        addLines(overlay_.xrayLines, entries, [&](Index entry) {
            const auto [first, second] = getEdgeVertices(ids[entry]);
            const auto getViewPosition = [&](Index vertex) {
                return lineBuilder_.toViewSpace(lineBuilder_.getMesh().positions[vertex]);
            };
            const bool isEdge = type == ElementType::Edge;
            return OverlayLine{getViewPosition(isEdge ? first : second), getViewPosition(second),
                               vec4(colors::kOrange, 1), isEdge ? 2.6F : 6.0F, 0};
        });
    }

    /// Adds brackets at the corners of `box`. Unlike a tint, they do not alter the shading.
    void addSelectionBrackets(const Bounds& box) {
        for (int i = 0; i < 8 && !box.empty(); ++i) {
            const vec3 corner = glm::mix(box.min, box.max, glm::bvec3(i & 1, i & 2, i & 4));
            for (int axis = 0; axis < 3; ++axis) {
                vec3 end = corner;
                end[axis] = glm::mix(corner[axis], static_cast<float>(box.getCenter()[axis]), 0.3F);
                overlay_.lines.push_back({lineBuilder_.toViewSpace(corner), lineBuilder_.toViewSpace(end),
                                          vec4(colors::kOrange, 0.9F), 1.5F, 0});
            }
        }
    }

private:
    static constexpr float kEmphasisScale = 1.4F;

    /// Calls `appendElement(element, out)` for all `elements`, or for a strided subset in a draft frame.
    template <class T>
    void appendElements(Array<T>& destination, std::span<const Index> elements, auto appendElement) {
        constexpr std::size_t kMaxDraftElementCount = 4000;
        const std::size_t stride = request_.isDraft ? elements.size() / kMaxDraftElementCount + 1 : 1;
        destination.append_range(collectValues<T>(
            elements.size() / stride,
            [&](Index i, std::vector<T>& out) { appendElement(elements[i * stride], out); }));
    }

    void addLines(Array<OverlayLine>& destination, std::span<const Index> elements, auto makeLine) {
        appendElements(destination, elements, [&](Index element, std::vector<OverlayLine>& out) {
            out.push_back(makeLine(element));
        });
    }

    void addFaceFill(std::span<const Index> faces, const vec4& color) {
        const Mesh& mesh = lineBuilder_.getMesh();
        appendElements(overlay_.fillVertices, faces, [&](Index face, std::vector<OverlayVertex>& out) {
            std::vector<Index> corners(3 * std::size_t{mesh.getFaceSize(face) - 2});
            triangulateFace(mesh, face, corners.data());
            for (const Index corner : corners) {
                out.push_back({lineBuilder_.toViewSpace(mesh.getCornerPosition(corner)), color});
            }
        });
    }

    const RenderRequest& request_;
    LineBuilder lineBuilder_;
    OverlayGeometry& overlay_;
};

}  // namespace

void addAnnotations(const RenderRequest& request, std::span<const DrawInstance> drawInstances,
                    const OverlayState& overlayState, OverlayGeometry& overlay) {
    std::multimap<Index, const DrawInstance*> instancesByMesh;
    for (const DrawInstance& drawInstance : drawInstances) {
        const Index node = drawInstance.instance.node;
        const auto makeBuilder = [&] { return AnnotationBuilder(request, drawInstance, overlay); };
        if (request.viewSettings.showSpecialEdges && drawInstance.drawMesh->specialEdges)
            makeBuilder().addSpecialEdges(*drawInstance.drawMesh->specialEdges);
        if (request.viewSettings.showUvSeams && drawInstance.drawMesh->uvSeams)
            makeBuilder().addUvSeams(*drawInstance.drawMesh->uvSeams);
        if (overlayState.isNodeSelected(node) && !drawInstance.instance.isDeformed())
            makeBuilder().addSelectionBrackets(drawInstance.drawMesh->bounds);
        if (overlayState.probe && overlayState.probe->node == node)
            makeBuilder().addProbe(*overlayState.probe, overlayState.probedFaces);
        if (const auto entry = overlayState.elements.meshes.find(drawInstance.instance.mesh);
            entry != overlayState.elements.meshes.end())
            makeBuilder().addElements(overlayState.elements.type, entry->second.ids);
        instancesByMesh.emplace(drawInstance.instance.mesh, &drawInstance);
    }
    const auto annotateFinding = [&](const Finding& finding,
                                     void (AnnotationBuilder::*addAnnotation)(const Finding&)) {
        for (auto [iterator, end] = instancesByMesh.equal_range(finding.mesh); iterator != end; ++iterator) {
            (AnnotationBuilder(request, *iterator->second, overlay).*addAnnotation)(finding);
        }
    };
    for (const Finding& finding : overlayState.findings) {
        if (request.viewSettings.arrowStyle.kind != ArrowKind::None && finding.severity == Severity::Error) {
            annotateFinding(finding, &AnnotationBuilder::addFindingArrows);
        }
    }
    for (const Finding& finding : overlayState.highlightedFindings)
        annotateFinding(finding, &AnnotationBuilder::addHighlight);
}

}  // namespace normalscope
