#include "core/edit/transfer.h"

#include "core/edit/selected_mesh.h"
#include "core/edit/selection_queries.h"
#include "core/geometry/measure.h"
#include "core/normals/weights.h"

#include <format>

namespace normalscope {

namespace {

/// Rotates `from` toward `to` by the fraction `blend` of the angle between them.
dvec3 blendDirections(const dvec3& from, const dvec3& to, double blend) {
    if (blend == 1 || !isValidDirection(from)) return to;
    const dvec3 start = glm::normalize(from);
    const dvec3 side =
        normalizeOrDefault(glm::cross(glm::cross(start, to), start), computePerpendicular(start));
    const double angle = blend * glm::radians(computeAngleDegrees(start, to));
    return start * std::cos(angle) + side * std::sin(angle);
}

Mesh transferToPointCloud(const SelectedMesh& selected, const NormalField& field,
                          const TransferOptions& options, std::atomic<std::size_t>& skippedCount) {
    Mesh mesh = selected.surface.mesh;
    const bool hasNormals = mesh.normals.values.size() == mesh.getVertexCount();
    mesh.normals = mesh.makePerVertexAttribute<vec3>(generateArray(mesh.getVertexCount(), [&](Index v) {
        const dmat3 normalToWorld = computeNormalMatrix(computeVertexMatrix(mesh, selected.instance, v));
        const vec3 stored = hasNormals ? mesh.normals.values[v] : vec3(0);
        const dvec3 position = computeWorldPosition(mesh, selected.instance, v);
        TransferVertex vertex{position, {{position, vec3(0), 0}}};
        field.sampleNormals(vertex, options.maxDistance);
        if (vertex.corners[0].normal != vec3(0))
            return normalizeOrDefault(
                glm::inverse(normalToWorld) *
                    blendDirections(normalToWorld * dvec3(stored), vertex.corners[0].normal, options.blend),
                stored);
        ++skippedCount;
        return hasNormals ? stored : kFallbackNormal;
    }));
    mesh.normalSource = NormalSource::Computed;
    for (MorphTarget& target : mesh.morphTargets) target.normals = {};
    return mesh;
}

}  // namespace

ElementSelection selectWholeMeshes(const Scene& scene, const MeshSelection& meshes,
                                   const std::vector<bool>& nodes) {
    ElementSelection selection;
    for (Index n = 0; n < scene.nodes.size(); ++n) {
        const Index m = scene.nodes[n].mesh;
        if (m == kInvalidIndex || (!nodes.empty() && !nodes[n]) || !isMeshSelected(meshes, m) ||
            selection.meshes.contains(m) ||
            (scene.meshes[m].getFaceCount() == 0 && !scene.meshes[m].isPointCloud()))
            continue;
        selection.meshes[m] = {
            n, generateArray(scene.meshes[m].getFaceCount(), [](Index face) { return ElementId{face}; })};
    }
    return selection;
}

std::vector<dvec3> getSelectedPositions(const Scene& scene, const ElementSelection& selection,
                                        const EditContext& context) {
    std::vector<Array<dvec3>> meshPositions(scene.meshes.size());
    forEachSelectedMesh(scene, selection, context, [&](const SelectedMesh& selected) {
        const Mesh& mesh = selected.surface.mesh;
        const Array<ElementId> vertices =
            mesh.isPointCloud()
                ? Array<ElementId>(std::from_range, mesh.points)
                : convertElements(selected.surface, selected.elements, selected.type, ElementType::Vertex);
        meshPositions[selected.instance.mesh] = generateArray(vertices.size(), [&](Index i) {
            return computeWorldPosition(mesh, selected.instance, static_cast<Index>(vertices[i]));
        });
    });
    return meshPositions | std::views::join | std::ranges::to<std::vector>();
}

TransferResult transferNormals(const Scene& scene, const ElementSelection& selection,
                               const NormalField& field, const TransferOptions& options,
                               const EditContext& context) {
    if (options.blend == 0) return {scene};
    context.task.beginStage("Transferring normals");
    std::atomic<std::size_t> vertexCount = 0;
    std::atomic<std::size_t> skippedCount = 0;
    Scene result = editSelectedMeshes(scene, selection, context, [&](const SelectedMesh& selected) {
        const Mesh& mesh = selected.surface.mesh;
        const Topology& topology = *selected.surface.topology;
        if (mesh.isPointCloud()) {
            vertexCount += mesh.getVertexCount();
            return transferToPointCloud(selected, field, options, skippedCount);
        }
        const Surface posed =
            selected.instance.isDeformed()
                ? selected.surface.copyWithPositions(deformPositions(mesh, selected.instance))
                : selected.surface;
        const dmat3 faceNormalToWorld = computeNormalMatrix(selected.instance.matrix);
        const Array<ElementId> vertices =
            convertElements(selected.surface, selected.elements, selected.type, ElementType::Vertex);
        vertexCount += vertices.size();
        Array<vec3> normals = makeFilledArray(mesh.getCornerCount(), vec3(0));
        // A query is much slower than other work per element, so the jobs are smaller than blocks.
        constexpr std::size_t kVerticesPerJob = 1024;
        forEachJob((vertices.size() + kVerticesPerJob - 1) / kVerticesPerJob, [&](std::size_t job) {
            context.task.throwIfCancelled();
            TransferVertex vertex{};
            for (const ElementId id :
                 vertices | std::views::drop(job * kVerticesPerJob) | std::views::take(kVerticesPerJob)) {
                const std::span<const Index> corners =
                    topology.getPointCorners(topology.getVertexPoint(static_cast<Index>(id)));
                vertex.position = selected.getWorldPosition(corners[0]);
                vertex.corners.clear();
                for (const Index c : corners) {
                    const FaceNormal face = posed.getCornerFaceNormal(c);
                    vertex.corners.push_back(
                        {transformPoint(selected.instance.matrix,
                                        computeFaceCenter(posed.mesh, topology.getCornerFace(c))),
                         normalizeOrDefault(faceNormalToWorld * dvec3(face.unitNormal), {}),
                         computeCornerWeight(posed, c, face, Weighting::Angle)});
                }
                field.sampleNormals(vertex, options.maxDistance);
                if (vertex.corners[0].normal == vec3(0)) ++skippedCount;
                for (const auto [c, corner] : std::views::zip(corners, vertex.corners)) {
                    if (corner.normal == vec3(0)) continue;
                    const dmat3 normalToWorld = selected.computeNormalToWorld(c);
                    normals[c] =
                        normalizeOrDefault(glm::inverse(normalToWorld) *
                                               blendDirections(normalToWorld * dvec3(mesh.normals.at(c)),
                                                               corner.normal, options.blend),
                                           {});
                }
            }
        });
        const Array<Index> corners = selected.findCorners();
        return selected.applyReplacements(
            collectValues<NormalReplacement>(corners.size(),
                                             [&](Index i, std::vector<NormalReplacement>& out) {
                                                 if (normals[corners[i]] != vec3(0))
                                                     out.push_back({corners[i], normals[corners[i]]});
                                             }),
            true);
    });
    return {std::move(result), vertexCount, skippedCount};
}

std::string describeSkippedVertices(const TransferResult& result) {
    return std::format(
        "{} of {} are farther from the source than the maximum distance, and keep their normals",
        result.skippedVertexCount, formatCount(result.vertexCount, "vertex", "vertices"));
}

std::string describeMisalignment(const Scene& target, const Scene& source, const dmat4& sourceToTarget) {
    constexpr double kMaxSizeRatio = 8;
    const Bounds targetBounds = computeSceneBounds(target);
    const Bounds sourceBounds = computeSceneBounds(source).getTransformed(sourceToTarget);
    const double size = targetBounds.getDiagonalLength();
    const double sizeRatio = sourceBounds.getDiagonalLength() / size;
    const double gap = glm::length(
        glm::max(glm::max(sourceBounds.min - targetBounds.max, targetBounds.min - sourceBounds.max), 0.0));
    if (sizeRatio > kMaxSizeRatio || sizeRatio < 1 / kMaxSizeRatio)
        return std::format("the source is {:.3g} times the size of the model; check its scale", sizeRatio);
    return gap > size / 4
               ? std::format("the source is {:.3g} units away from the model; check its position", gap)
               : "";
}

}  // namespace normalscope
