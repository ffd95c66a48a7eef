#pragma once

#include "core/edit/element_selection.h"
#include "core/geometry/pick.h"
#include "core/geometry/world_surface.h"

namespace normalscope {

/// A view of a scene. Screen positions are in pixels from the top left corner.
struct ScreenView {
    dmat4 worldToClip{1};
    dvec2 size{1};
    /// Whether the back of a face is invisible, so that picks pass through it.
    std::function<bool(Index mesh, Index face)> cullsBackFace = [](Index, Index) { return false; };

    std::function<bool(Index mesh, Index face)> isHidden = [](Index, Index) { return false; };
    HalfSpace visibleSpace{};

    /// Returns NaN for a position behind the viewer.
    [[nodiscard]] dvec2 projectPosition(const dvec3& position) const;
};

/// A rectangle with the corners `start` and `end`, or a brush stroke between them if `radius` is positive.
struct ScreenRegion {
    dvec2 start;
    dvec2 end;
    double radius = 0;

    [[nodiscard]] bool contains(const dvec2& position) const;
};

struct PickedElement {
    Index mesh;
    Index node;
    ElementId id;
    dvec3 position;              ///< Where the surface is hit, in world space
    std::vector<dvec3> outline;  ///< The element's vertices, in world space
};

/// Finds the elements of posed instances on the screen. Edits other than flips keep it valid. Thread-safe.
class ElementPicker {
public:
    ElementPicker(const Scene& scene, std::vector<MeshInstance> instances, const EditContext& context);

    /// Returns the element at `position` or, beside a silhouette, within a few pixels of it.
    [[nodiscard]] std::optional<PickedElement> pickElement(const ScreenView& view, ElementType type,
                                                           const dvec2& position) const;
    /// A face counts by its center. An edge counts if a brush touches its middle, or a rectangle contains it.
    [[nodiscard]] ElementSelection selectRegion(const ScreenView& view, ElementType type,
                                                const ScreenRegion& region, bool includesOccluded) const;

private:
    /// Returns the first visible face along `direction` from `origin`, in the coordinates of `worldSurface_`.
    [[nodiscard]] std::optional<RayHit> castVisibilityRay(const ScreenView& view, const dvec3& origin,
                                                          const dvec3& direction, const dvec3& viewDirection,
                                                          double maxDistance) const;

    std::vector<MeshInstance> instances_;
    std::vector<std::optional<Surface>> surfaces_;  ///< By mesh
    WorldSurface worldSurface_;
};

}  // namespace normalscope
