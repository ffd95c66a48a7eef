#include "core/edit/element_picker.h"

#include "core/base/parallel.h"

namespace normalscope {

namespace {

double computeSegmentDistance(const dvec2& point, const dvec2& start, const dvec2& end) {
    const double squaredLength = computeSquaredLength(end - start);
    return glm::distance(
        point, glm::mix(start, end,
                        squaredLength > 0
                            ? std::clamp(glm::dot(point - start, end - start) / squaredLength, 0.0, 1.0)
                            : 0));
}

/// Returns the world position that `clipToWorld` maps a screen position and a normalized depth to.
dvec3 unprojectPosition(const dmat4& clipToWorld, const dvec2& size, const dvec2& position, double depth) {
    const dvec4 world =
        clipToWorld * dvec4(2 * position.x / size.x - 1, 1 - 2 * position.y / size.y, depth, 1);
    return dvec3(world) / world.w;
}

}  // namespace

dvec2 ScreenView::projectPosition(const dvec3& position) const {
    const dvec4 clip = worldToClip * dvec4(position, 1);
    return clip.w > 0 ? size * dvec2(clip.w + clip.x, clip.w - clip.y) / (2 * clip.w)
                      : dvec2(std::numeric_limits<double>::quiet_NaN());
}

bool ScreenRegion::contains(const dvec2& position) const {
    return glm::all(glm::greaterThanEqual(position, glm::min(start, end) - radius)) &&
           glm::all(glm::lessThanEqual(position, glm::max(start, end) + radius)) &&
           (radius == 0 || computeSegmentDistance(position, start, end) <= radius);
}

ElementPicker::ElementPicker(const Scene& scene, std::vector<MeshInstance> instances,
                             const EditContext& context)
    : instances_(std::move(instances)),
      surfaces_(scene.meshes.size()),
      worldSurface_(scene, instances_, std::vector<Index>(scene.meshes.size(), 0)) {
    forEachJob(surfaces_.size(), [&](std::size_t m) {
        if (!worldSurface_.getInstanceOffsets(static_cast<Index>(m)).empty())
            surfaces_[m] = context.cache.getSurface(m, scene.meshes[m], context.task);
    });
}

std::optional<RayHit> ElementPicker::castVisibilityRay(const ScreenView& view, const dvec3& origin,
                                                       const dvec3& direction, const dvec3& viewDirection,
                                                       double maxDistance) const {
    const auto isDrawn = [&](Index triangle) {
        const auto [a, b, c] = worldSurface_.getTriangle(triangle);
        const Index mesh = instances_[worldSurface_.findTriangleInstance(triangle)].mesh;
        const Index face = worldSurface_.getTriangleFaces()[triangle];
        return !view.isHidden(mesh, face) &&
               (glm::dot(glm::cross(dvec3(b - a), dvec3(c - a)), viewDirection) < 0 ||
                !view.cullsBackFace(mesh, face));
    };
    const dvec3 worldOrigin = worldSurface_.toWorldPosition(origin);
    const auto [start, end] = view.visibleSpace.clipRay(
        {worldOrigin, worldSurface_.toWorldPosition(origin + direction) - worldOrigin});
    if (std::min(end, maxDistance) < start) return std::nullopt;
    std::optional<RayHit> hit =
        worldSurface_.getRayCaster().castRay(origin + start * direction, direction, isDrawn,
                                             static_cast<float>(std::min(end, maxDistance) - start));
    if (hit) hit->distance += static_cast<float>(start);
    return hit;
}

std::optional<PickedElement> ElementPicker::pickElement(const ScreenView& view, ElementType type,
                                                        const dvec2& position) const {
    constexpr double kMargin = 7;
    const dmat4 clipToWorld = glm::inverse(view.worldToClip);
    for (const dvec2& offset :
         {dvec2(0), {1, 0}, {-1, 0}, {0, 1}, {0, -1}, {0.7, 0.7}, {-0.7, 0.7}, {0.7, -0.7}, {-0.7, -0.7}}) {
        const auto getRayPoint = [&](double depth) {
            return worldSurface_.toLocalPosition(
                unprojectPosition(clipToWorld, view.size, position + kMargin * offset, depth));
        };
        const dvec3 origin = getRayPoint(-1);
        const dvec3 direction = glm::normalize(getRayPoint(0) - origin);
        const std::optional<RayHit> hit =
            castVisibilityRay(view, origin, direction, direction, std::numeric_limits<float>::max());
        if (!hit) continue;

        const MeshInstance& instance = instances_[worldSurface_.findTriangleInstance(hit->triangle)];
        const Surface& surface = *surfaces_[instance.mesh];
        const Index face = worldSurface_.getTriangleFaces()[hit->triangle];
        const dvec3 hitPosition = worldSurface_.toWorldPosition(origin + direction * double{hit->distance});
        const auto getOutline = [&](Index corner) {
            std::vector<dvec3> outline;
            const Index vertexCount = type == ElementType::Face   ? surface.mesh.getFaceSize(face)
                                      : type == ElementType::Edge ? 2
                                                                  : 1;
            for (; outline.size() < vertexCount; corner = surface.topology->getCornerAdjacency(corner).next)
                outline.push_back(
                    computeWorldPosition(surface.mesh, instance, surface.mesh.cornerVertices[corner]));
            return outline;
        };
        const auto getScreenDistance = [&](Index corner) {
            const std::vector<dvec3> outline = getOutline(corner);
            const double distance = computeSegmentDistance(position, view.projectPosition(outline.front()),
                                                           view.projectPosition(outline.back()));
            return std::isnan(distance) ? std::numeric_limits<double>::max() : distance;
        };
        const Index firstCorner = surface.mesh.getFirstCorner(face);
        const Index corner =
            type == ElementType::Face
                ? firstCorner
                : std::ranges::min(std::views::iota(firstCorner, surface.mesh.getFirstCorner(face + 1)), {},
                                   getScreenDistance);
        return PickedElement{instance.mesh, instance.node, getElementId(*surface.topology, type, corner),
                             hitPosition, getOutline(corner)};
    }
    return std::nullopt;
}

ElementSelection ElementPicker::selectRegion(const ScreenView& view, ElementType type,
                                             const ScreenRegion& region, bool includesOccluded) const {
    const dmat4 clipToWorld = glm::inverse(view.worldToClip);
    std::vector<Array<ElementId>> instanceIds(instances_.size());
    forEachJob(instances_.size(), [&](std::size_t i) {
        const MeshInstance& instance = instances_[i];
        if (!surfaces_[instance.mesh]) return;
        const Surface& surface = *surfaces_[instance.mesh];
        Mesh mesh = surface.mesh;
        mesh.positions = deformPositions(mesh, instance);
        const dmat3 normalMatrix = computeNormalMatrix(instance.matrix);
        const auto isSelectable = [&](Index face, const dvec3& localPosition) {
            const dvec3 position = transformPoint(instance.matrix, localPosition);
            const dvec2 screenPosition = view.projectPosition(position);
            if (!region.contains(screenPosition) || !view.visibleSpace.contains(position) ||
                view.isHidden(instance.mesh, face))
                return false;
            if (includesOccluded) return true;
            // The ray starts clear of the element's own faces.
            constexpr double kRayOffset = 2e-5;
            const dvec3 origin = worldSurface_.toLocalPosition(position);
            const dvec3 toViewer =
                worldSurface_.toLocalPosition(unprojectPosition(clipToWorld, view.size, screenPosition, -1)) -
                origin;
            const dvec3 direction = glm::normalize(toViewer);
            const bool isBack =
                glm::dot(normalMatrix * dvec3(computeFaceNormal(mesh, face).unitNormal), direction) < 0;
            return !(isBack && view.cullsBackFace(instance.mesh, face)) &&
                   !castVisibilityRay(view, origin + kRayOffset * direction, direction, -direction,
                                      glm::length(toViewer));
        };
        // Most faces are rejected because all their vertices are on one side of the region's bounding box.
        const dvec2 min = glm::min(region.start, region.end) - region.radius;
        const dvec2 max = glm::max(region.start, region.end) + region.radius;
        const auto outcodes = generateArray(mesh.getVertexCount(), [&](Index v) {
            const dvec2 p = view.projectPosition(transformPoint(instance.matrix, mesh.positions[v]));
            return static_cast<std::uint8_t>(int{p.x < min.x} | int{p.x > max.x} << 1 |
                                             int{p.y < min.y} << 2 | int{p.y > max.y} << 3);
        });
        instanceIds[i] = collectValues<ElementId>(mesh.getFaceCount(), [&](Index face,
                                                                           std::vector<ElementId>& out) {
            const auto corners = std::views::iota(mesh.getFirstCorner(face), mesh.getFirstCorner(face + 1));
            const auto getOutcode = [&](Index c) { return outcodes[mesh.cornerVertices[c]]; };
            if (std::ranges::fold_left(corners | std::views::transform(getOutcode), 15, std::bit_and()) != 0)
                return;
            if (type == ElementType::Face) {
                if (isSelectable(face, computeFaceCenter(mesh, face))) out.push_back(face);
                return;
            }
            for (const Index c : corners) {
                const Index end =
                    type == ElementType::Edge ? surface.topology->getCornerAdjacency(c).next : c;
                if ((region.radius > 0 || (getOutcode(c) | getOutcode(end)) == 0) &&
                    isSelectable(
                        face, (dvec3(mesh.getCornerPosition(c)) + dvec3(mesh.getCornerPosition(end))) / 2.0))
                    out.push_back(getElementId(*surface.topology, type, c));
            }
        });
    });
    ElementSelection selection{type};
    for (const auto [instance, ids] : std::views::zip(instances_, instanceIds))
        selection.addElements(instance.mesh, instance.node, std::move(ids));
    // A region that is smaller than the faces selects the one under it.
    if (const auto element =
            type == ElementType::Face && (region.radius > 0 || selection.meshes.empty())
                ? pickElement(view, type, region.radius > 0 ? region.end : (region.start + region.end) / 2.0)
                : std::nullopt)
        selection.addElements(element->mesh, element->node, {element->id});
    return selection;
}

}  // namespace normalscope
