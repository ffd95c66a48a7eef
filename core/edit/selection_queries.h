#pragma once

#include "core/edit/element_selection.h"

namespace normalscope {

/// Derives selections from the connectivity, the angles and the materials of a scene.
class SelectionQueries {
public:
    /// Only `instances` take part in the queries that start from no selection.
    SelectionQueries(const Scene& scene, std::span<const MeshInstance> instances, const EditContext& context)
        : scene_(scene), instances_(instances), context_(context) {}

    using CornerPredicate = std::function<bool(const Surface& surface, Index corner)>;
    /// Selects the element of each corner that satisfies `predicate`.
    [[nodiscard]] ElementSelection selectIf(ElementType type, const CornerPredicate& predicate) const;
    [[nodiscard]] ElementSelection selectAll(ElementType type) const;
    /// Selects the edges whose faces meet at `minDegrees` or more.
    [[nodiscard]] ElementSelection selectSharpEdges(double minDegrees) const;
    /// Selects the edges across which the normals are split.
    [[nodiscard]] ElementSelection selectHardEdges() const;
    /// Selects the elements with a locked normal or, for edges, with an override.
    [[nodiscard]] ElementSelection selectLocked(ElementType type) const;

    /// Toward vertices, selects the parts of each element. Toward faces, selects the enclosed elements.
    [[nodiscard]] ElementSelection convertType(const ElementSelection& selection, ElementType type) const;
    [[nodiscard]] ElementSelection invertSelection(const ElementSelection& selection) const;
    [[nodiscard]] ElementSelection growSelection(const ElementSelection& selection) const;
    [[nodiscard]] ElementSelection shrinkSelection(const ElementSelection& selection) const;
    [[nodiscard]] ElementSelection selectConnected(const ElementSelection& selection) const;
    /// Extends each face across edges, to the faces whose normal is within `maxDegrees` of its own.
    [[nodiscard]] ElementSelection selectCoplanar(const ElementSelection& selection, double maxDegrees) const;
    [[nodiscard]] ElementSelection selectSameMaterial(const ElementSelection& selection) const;
    /// Extends each edge along a crease or border, through quads, or else straight across triangles.
    [[nodiscard]] ElementSelection selectEdgeLoops(const ElementSelection& selection) const;
    /// Selects the edges around the selected faces.
    [[nodiscard]] ElementSelection selectOutline(const ElementSelection& selection) const;

private:
    using MeshQuery = std::function<Array<ElementId>(const Surface& surface, const MeshElements& elements)>;
    [[nodiscard]] ElementSelection mapMeshes(const ElementSelection& selection, ElementType resultType,
                                             const MeshQuery& query) const;

    const Scene& scene_;
    std::span<const MeshInstance> instances_;
    EditContext context_;
};

/// Like `SelectionQueries::convertType`, for one mesh. The result may be in any order and may repeat.
[[nodiscard]] Array<ElementId> convertElements(const Surface& surface, const MeshElements& elements,
                                               ElementType from, ElementType to);

/// Returns the elements of `type` at the vertices of `elements`, in any order and with repeats.
[[nodiscard]] Array<ElementId> findTouchingElements(const Surface& surface, const MeshElements& elements,
                                                    ElementType from, ElementType type);

/// Returns the selected or enclosed elements of `type` or, if there are none, the touching ones.
[[nodiscard]] Array<ElementId> findOperandElements(const Surface& surface, const MeshElements& elements,
                                                   ElementType from, ElementType type);

}  // namespace normalscope
