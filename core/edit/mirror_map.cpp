#include "core/edit/mirror_map.h"

#include "core/base/parallel.h"
#include "core/geometry/measure.h"

namespace normalscope {

MirrorMap::MirrorMap(const Scene& scene, const EditContext& context) : instances_(evaluateInstances(scene)) {
    constexpr double kRelativeTolerance = 2e-4;
    constexpr std::size_t kSampleCount = 500;
    const Bounds bounds = computeSceneBounds(scene);
    origin_ = bounds.getCenter();
    std::vector<bool> isMeshAdded(scene.meshes.size());
    for (Index i = 0; i < instances_.size(); ++i) {
        const Index mesh = instances_[i].mesh;
        if (isMeshAdded[mesh]) continue;
        isMeshAdded[mesh] = true;
        const Surface surface = context.cache.getSurface(mesh, scene.meshes[mesh], context.task);
        for (Index point = 0; point < surface.topology->getPointCount(); ++point) {
            if (!surface.topology->getPointCorners(point).empty())
                vertices_.push_back({i, surface.topology->getPointVertex(point)});
        }
    }
    positions_ = generateArray(vertices_.size(), [&](Index i) {
        const MeshInstance& instance = instances_[vertices_[i].instance];
        return vec3(computeWorldPosition(scene.meshes[instance.mesh], instance, vertices_[i].vertex) -
                    origin_);
    });
    tree_.emplace(positions_);
    const auto countMatches = [&](double x) {
        plane_ = {x, kRelativeTolerance * bounds.getDiagonalLength()};
        return std::ranges::count_if(
            positions_ | std::views::stride(positions_.size() / kSampleCount + 1),
            [&](const vec3& position) { return !findMirrorImages(position).empty(); });
    };
    plane_.x = std::ranges::max({0.0, origin_.x}, {}, countMatches);
}

std::vector<Index> MirrorMap::findMirrorImages(const vec3& position) const {
    // Several meshes may meet at one position. Farther matches are other vertices of a dense mesh.
    constexpr std::size_t kMaxMatchCount = 8;
    std::vector<Index> matches(kMaxMatchCount);
    std::array<float, kMaxMatchCount> squaredDistances{};
    const std::size_t count = tree_->findNearestNeighbors(
        {2 * (plane_.x - origin_.x) - position.x, position.y, position.z}, matches, squaredDistances);
    const double limit = std::min(plane_.tolerance, std::sqrt(squaredDistances[0]) + plane_.tolerance / 100);
    matches.resize(
        std::ranges::count_if(std::span(squaredDistances).first(count),
                              [&](float squaredDistance) { return squaredDistance <= limit * limit; }));
    return matches;
}

ElementSelection MirrorMap::addCounterparts(const Scene& scene, const ElementSelection& selection,
                                            const EditContext& context) const {
    std::map<Index, Surface> surfaces;
    const auto getSurface = [&](Index mesh) -> const Surface& {
        if (!surfaces.contains(mesh))
            surfaces.emplace(mesh, context.cache.getSurface(mesh, scene.meshes[mesh], context.task));
        return surfaces.at(mesh);
    };
    const auto getVertices = [&](const Surface& surface, ElementId id) {
        std::vector<Index> vertices;
        if (selection.type == ElementType::Vertex) return std::vector{static_cast<Index>(id)};
        if (selection.type == ElementType::Edge) return getEdgeVertices(id) | std::ranges::to<std::vector>();
        appendElementCorners(surface, ElementType::Face, id, vertices);
        for (Index& vertex : vertices)
            vertex = static_cast<Index>(getElementId(*surface.topology, ElementType::Vertex, vertex));
        return vertices;
    };

    std::map<Index, Array<ElementId>> counterparts;  // By instance
    double sideSum = 0;
    for (const auto& [mesh, elements] : selection.meshes) {
        const MeshInstance& instance = *std::ranges::find(instances_, mesh, &MeshInstance::mesh);
        for (const ElementId id : elements.ids) {
            context.task.throwIfCancelled();
            const std::vector<Index> vertices = getVertices(getSurface(mesh), id);
            std::vector<InstanceVertex> images;
            std::size_t firstImageCount = 0;
            for (const Index vertex : vertices) {
                const dvec3 position = computeWorldPosition(scene.meshes[mesh], instance, vertex);
                sideSum += position.x - plane_.x;
                for (const Index i : findMirrorImages(position - origin_)) images.push_back(vertices_[i]);
                if (vertex == vertices[0]) firstImageCount = images.size();
            }
            // A counterpart has only mirrored vertices, so it touches an image of the first one.
            const std::vector<InstanceVertex> firstImages(
                images.begin(), images.begin() + static_cast<std::ptrdiff_t>(firstImageCount));
            std::ranges::sort(images);
            for (const InstanceVertex& image : firstImages) {
                const Surface& surface = getSurface(instances_[image.instance].mesh);
                const auto isImage = [&](Index vertex) {
                    return std::ranges::binary_search(images, InstanceVertex{image.instance, vertex});
                };
                for (const Index c :
                     surface.topology->getPointCorners(surface.topology->getVertexPoint(image.vertex))) {
                    for (const Index corner : {c, surface.topology->getCornerAdjacency(c).previous}) {
                        const ElementId candidate = getElementId(*surface.topology, selection.type, corner);
                        if (std::ranges::all_of(getVertices(surface, candidate), isImage))
                            counterparts[image.instance].push_back(candidate);
                    }
                }
            }
        }
    }
    ElementSelection result = selection;
    for (auto& [instance, ids] : counterparts)
        result.addElements(instances_[instance].mesh, instances_[instance].node, std::move(ids));
    if (!result.mirrorPlane) result.mirrorPlane = {plane_.x, plane_.tolerance, sideSum < 0 ? -1 : 1};
    return result;
}

MirrorPlane MirrorMap::findPlane(const Scene& scene, const ElementSelection& selection) const {
    MirrorPlane plane = selection.mirrorPlane.value_or(plane_);
    for (const auto& [meshIndex, elements] : selection.meshes) {
        const Mesh& mesh = scene.meshes[meshIndex];
        const MeshInstance& instance = *std::ranges::find(instances_, elements.node, &MeshInstance::node);
        for (const ElementId id : elements.ids) {
            const auto index = static_cast<Index>(id);
            const Index vertex =
                selection.type == ElementType::Face ? mesh.cornerVertices[mesh.getFirstCorner(index)] : index;
            if (plane.leadingSide * (computeWorldPosition(mesh, instance, vertex).x - plane.x) >
                plane.tolerance)
                return plane;
        }
    }
    plane.leadingSide = -plane.leadingSide;
    return plane;
}

}  // namespace normalscope
