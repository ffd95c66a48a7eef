#include "core/edit/direction_operations.h"

#include "core/base/text.h"
#include "core/edit/selected_mesh.h"
#include "core/edit/validate_direction.h"
#include "core/normals/weights.h"

namespace normalscope {

namespace {

/// Tells on which side of the mirror plane a corner is in the rest pose.
class MirrorSides {
public:
    MirrorSides(const Scene& scene, const ElementSelection& selection)
        : plane_(selection.mirrorPlane),
          restInstances_(plane_ ? evaluateInstances(scene) : std::vector<MeshInstance>()) {}

    /// Returns 1 on the leading side or without a plane, -1 on the other side, and 0 on the plane.
    [[nodiscard]] int getSide(const SelectedMesh& selected, Index corner) const {
        if (!plane_) return 1;
        const MeshInstance& instance =
            *std::ranges::lower_bound(restInstances_, selected.instance.node, {}, &MeshInstance::node);
        const double offset = computeWorldPosition(selected.surface.mesh, instance,
                                                   selected.surface.mesh.cornerVertices[corner])
                                  .x -
                              plane_->x;
        return std::abs(offset) <= plane_->tolerance / 2 ? 0 : (offset < 0 ? -1 : 1) * plane_->leadingSide;
    }

private:
    std::optional<MirrorPlane> plane_;
    std::vector<MeshInstance> restInstances_;
};

/// Replaces each selected normal with `computeNormal(position, normal)`, all in world space.
Scene mapWorldNormals(const Scene& scene, const ElementSelection& selection, const EditContext& context,
                      const std::function<dvec3(const dvec3&, const dvec3&)>& computeNormal) {
    const MirrorSides sides(scene, selection);
    return editSelectedMeshes(scene, selection, context, [&](const SelectedMesh& selected) {
        const Array<Index> corners = selected.findCorners();
        return selected.applyReplacements(
            generateArray(corners.size(),
                          [&](Index i) {
                              const Index c = corners[i];
                              const dmat3 normalToWorld = selected.computeNormalToWorld(c);
                              const vec3 stored = selected.surface.mesh.normals.at(c);
                              const dvec3 position = selected.getWorldPosition(c);
                              const dvec3 normal = normalizeOrDefault(normalToWorld * dvec3(stored), {});
                              const int side = sides.getSide(selected, c);
                              dvec3 result = side >= 0 ? computeNormal(position, normal) : dvec3(0);
                              if (side <= 0) {
                                  const dvec3 reflection(-1, 1, 1);
                                  result +=
                                      reflection * computeNormal({2 * selection.mirrorPlane->x - position.x,
                                                                  position.y, position.z},
                                                                 reflection * normal);
                              }
                              return NormalReplacement{
                                  c, normalizeOrDefault(glm::inverse(normalToWorld) * result, stored)};
                          }),
            true);
    });
}

}  // namespace

Scene setDirection(const Scene& scene, const ElementSelection& selection, const dvec3& direction,
                   const EditContext& context) {
    validateDirection(direction);
    return mapWorldNormals(scene, selection, context, [&](const dvec3&, const dvec3&) { return direction; });
}

Scene rotateNormals(const Scene& scene, const ElementSelection& selection, const glm::dquat& rotation,
                    const EditContext& context) {
    if (rotation == glm::dquat(1, 0, 0, 0)) return scene;
    return mapWorldNormals(scene, selection, context,
                           [&](const dvec3&, const dvec3& normal) { return rotation * normal; });
}

Scene aimNormals(const Scene& scene, const ElementSelection& selection, const dvec3& position,
                 bool pointsAway, const EditContext& context) {
    return mapWorldNormals(scene, selection, context, [&](const dvec3& origin, const dvec3&) {
        return pointsAway ? origin - position : position - origin;
    });
}

Scene negateNormals(const Scene& scene, const ElementSelection& selection, const EditContext& context) {
    return mapWorldNormals(scene, selection, context,
                           [](const dvec3&, const dvec3& normal) { return -normal; });
}

SelectionSummary summarizeSelection(const Scene& scene, const ElementSelection& selection,
                                    const EditContext& context) {
    const MirrorSides sides(scene, selection);
    std::vector<SelectionSummary> meshSummaries(scene.meshes.size());
    forEachSelectedMesh(scene, selection, context, [&](const SelectedMesh& selected) {
        SelectionSummary& summary = meshSummaries[selected.instance.mesh];
        for (const Index c : selected.findCorners()) {
            if (sides.getSide(selected, c) < 0) continue;
            summary.bounds.addPoint(selected.getWorldPosition(c));
            summary.meanNormal +=
                dvec3(normalizeOrDefault(
                    selected.computeNormalToWorld(c) * dvec3(selected.surface.mesh.normals.at(c)), {})) *
                computeCornerWeight(selected.surface, c, Weighting::Angle);
        }
    });
    SelectionSummary total;
    for (const SelectionSummary& summary : meshSummaries) {
        total.bounds += summary.bounds;
        total.meanNormal += summary.meanNormal;
    }
    total.meanNormal = glm::length(total.meanNormal) > 1e-5 ? glm::normalize(total.meanNormal) : dvec3(0);
    return total;
}

}  // namespace normalscope
