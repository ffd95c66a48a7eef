#pragma once

#include "core/edit/element_selection.h"
#include "core/geometry/point_tree.h"

namespace normalscope {

/// Finds the counterparts of elements across a plane perpendicular to x, within and between meshes. The plane
/// is at x = 0, or through the middle of the scene if more vertices match there. Uses the rest pose.
class MirrorMap {
public:
    MirrorMap(const Scene& scene, const EditContext& context);

    /// Returns `selection` with the counterpart of each element that has one, and with its mirror plane set.
    [[nodiscard]] ElementSelection addCounterparts(const Scene& scene, const ElementSelection& selection,
                                                   const EditContext& context) const;

    /// Returns the plane for `selection`: its own, unless the leading side of that has no element.
    [[nodiscard]] MirrorPlane findPlane(const Scene& scene, const ElementSelection& selection) const;

private:
    /// Returns the indices into `positions_` at the mirror image of `position`.
    [[nodiscard]] std::vector<Index> findMirrorImages(const vec3& position) const;

    struct InstanceVertex {
        Index instance;
        Index vertex;

        auto operator<=>(const InstanceVertex&) const = default;
    };
    std::vector<MeshInstance> instances_;
    Array<InstanceVertex> vertices_;
    dvec3 origin_{0};
    Buffer<vec3> positions_;  ///< In world space, relative to `origin_`
    std::optional<KdTree> tree_;
    MirrorPlane plane_;
};

}  // namespace normalscope
