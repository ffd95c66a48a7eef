#pragma once

#include "core/geometry/surface.h"
#include "core/scene/pose.h"

#include <functional>
#include <ranges>

namespace normalscope {

enum class ElementType : std::uint8_t { Vertex, Edge, Face };

/// A face index, a vertex index, or two vertex indices packed by `makeEdgeId`. The first of the coincident
/// vertices represents all of them, so an id spans UV seams, and no edit changes it.
using ElementId = std::uint64_t;

[[nodiscard]] inline ElementId makeEdgeId(Index a, Index b) {
    return ElementId{std::min(a, b)} << 32 | std::max(a, b);
}
[[nodiscard]] inline std::array<Index, 2> getEdgeVertices(ElementId edge) {
    return {static_cast<Index>(edge >> 32), static_cast<Index>(edge)};
}

/// Returns the id of the vertex or the face of `corner`, or of the edge that starts there.
[[nodiscard]] ElementId getElementId(const Topology& topology, ElementType type, Index corner);

/// Appends each corner for which `getElementId` returns `element`.
void appendElementCorners(const Surface& surface, ElementType type, ElementId element,
                          std::vector<Index>& corners);

struct MeshElements {
    Index node = 0;           ///< The instance that defines world space for these elements
    Buffer<ElementId> ids{};  ///< In ascending order

    [[nodiscard]] bool contains(ElementId id) const { return std::ranges::binary_search(ids, id); }
};

/// A plane perpendicular to the world x axis, in the rest pose.
struct MirrorPlane {
    double x = 0;
    double tolerance = 0;
    int leadingSide = 1;  ///< The sign of the side on which directions apply as given, instead of mirrored
};

struct ElementSelection {
    ElementType type = ElementType::Face;
    std::map<Index, MeshElements> meshes{};  ///< By mesh index, without empty entries
    std::optional<MirrorPlane> mirrorPlane{};

    [[nodiscard]] std::size_t getElementCount() const;
    /// Adds `ids`, which may be in any order and may repeat.
    void addElements(Index mesh, Index node, Array<ElementId> ids);
};

enum class SelectionOperator : std::uint8_t { Replace, Add, Remove };

/// Both selections must have the same `type`.
[[nodiscard]] ElementSelection combineSelections(ElementSelection current, const ElementSelection& operand,
                                                 SelectionOperator selectionOperator);

/// The inputs that selections and operations have in common.
struct EditContext {
    SurfaceCache& cache;
    Task& task;
    AnimationTime animationTime{};  ///< The pose in which world-space positions and directions are given
};

}  // namespace normalscope
