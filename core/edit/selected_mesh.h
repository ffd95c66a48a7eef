#pragma once

#include "core/base/parallel.h"
#include "core/edit/element_selection.h"
#include "core/edit/replace_normals.h"

namespace normalscope {

/// The selected part of one mesh, as operations need it.
struct SelectedMesh {
    SelectedMesh(const Scene& sourceScene, const ElementSelection& selection, MeshInstance posedInstance,
                 const EditContext& context);

    /// Returns the corners of the selected vertices or edge ends. For faces, returns their corners and those
    /// that share their normals, so that an edit creates no hard edge. In ascending order.
    [[nodiscard]] Array<Index> findCorners() const;

    [[nodiscard]] dvec3 getWorldPosition(Index corner) const {
        return computeWorldPosition(surface.mesh, instance, surface.mesh.cornerVertices[corner]);
    }
    /// Returns the matrix that takes the stored normal of `corner` to world space, up to scale.
    [[nodiscard]] dmat3 computeNormalToWorld(Index corner) const;

    /// Applies `replacements`, unless none changes a normal, and sets the lock of their corners to
    /// `isLocked`.
    [[nodiscard]] Mesh applyReplacements(Array<NormalReplacement> replacements, bool isLocked) const;

    const Scene& scene;
    MeshInstance instance;
    ElementType type;
    MeshElements elements;
    Surface surface;                        ///< Every corner has a normal
    std::optional<Surface> morphedSurface;  ///< Present if the pose morphs the normals
};

/// Calls `visit` for each mesh of `selection`, in parallel.
void forEachSelectedMesh(const Scene& scene, const ElementSelection& selection, const EditContext& context,
                         const std::function<void(const SelectedMesh&)>& visit);

/// Returns `scene` with each mesh of `selection` replaced by the result of `editMesh`.
[[nodiscard]] Scene editSelectedMeshes(const Scene& scene, const ElementSelection& selection,
                                       const EditContext& context,
                                       const std::function<Mesh(const SelectedMesh&)>& editMesh);

/// Returns `flags`, which has `cornerCount` entries or none, with `value` at `corners`. Shares the storage if
/// nothing changes, and is empty if every flag is `T{}`.
template <class T>
[[nodiscard]] Buffer<T> assignCornerFlags(const Buffer<T>& flags, std::size_t cornerCount,
                                          const auto& corners, T value) {
    if (std::ranges::all_of(corners, [&](Index c) { return (flags.empty() ? T{} : flags[c]) == value; }))
        return flags;
    Array<T> result = flags.empty() ? Array<T>(cornerCount, T{}) : copyToArray(flags);
    for (const Index c : corners) result[c] = value;
    if (value == T{} && std::ranges::count(result, value) == std::ssize(result)) return {};
    return result;
}

}  // namespace normalscope
