#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/edit/normal_field.h"
#include "core/geometry/measure.h"
#include "core/geometry/merge.h"
#include "core/geometry/ray_caster.h"
#include "core/geometry/triangulate.h"
#include "core/normals/compute.h"
#include "core/normals/fans.h"
#include "core/normals/recompute.h"
#include "core/normals/seams.h"

namespace normalscope {

namespace {

/// Returns the barycentric coordinates of the point of triangle `abc` that is closest to `p` (Ericson,
/// "Real-Time Collision Detection", 5.1.5).
dvec3 findClosestBarycentrics(const dvec3& p, const dvec3& a, const dvec3& b, const dvec3& c) {
    const auto projectOntoEdges = [&](const dvec3& v) {
        return dvec2(glm::dot(b - a, p - v), glm::dot(c - a, p - v));
    };
    const dvec2 u = projectOntoEdges(a);
    if (u.x <= 0 && u.y <= 0) return {1, 0, 0};
    const dvec2 v = projectOntoEdges(b);
    if (v.x >= 0 && v.y <= v.x) return {0, 1, 0};
    const dvec2 w = projectOntoEdges(c);
    if (w.y >= 0 && w.x <= w.y) return {0, 0, 1};
    dvec3 weights(v.x * w.y - w.x * v.y, w.x * u.y - u.x * w.y, u.x * v.y - v.x * u.y);
    if (weights.z <= 0 && u.x >= 0 && v.x <= 0)
        weights = {-v.x, u.x, 0};
    else if (weights.y <= 0 && u.y >= 0 && w.y <= 0)
        weights = {-w.y, 0, u.y};
    else if (weights.x <= 0 && v.y >= v.x && w.x >= w.y)
        weights = {0, w.x - w.y, v.y - v.x};
    const double sum = weights.x + weights.y + weights.z;
    return sum > 0 ? weights / sum : dvec3(1, 0, 0);
}

/// Positions are relative to `center_`, in units of the source's diagonal.
class SurfaceField : public NormalField {
public:
    SurfaceField(const Mesh& triangles, Task& task)
        : bounds_(computeBounds(triangles)),
          center_(triangles.origin + bounds_.getCenter()),
          size_(bounds_.getDiagonalLength()),
          surface_(Surface::createLazy(normalizePositions(triangles), task)),
          rayCaster_(surface_.mesh.positions, surface_.mesh.cornerVertices) {
        const Mesh& mesh = surface_.mesh;
        const Topology& topology = *surface_.topology;
        if (mesh.isPerVertex(mesh.normals) && topology.getPointCount() == mesh.getVertexCount()) return;
        const auto isSplit = generateArray(topology.getPointCount(), [&](Index point) -> std::uint8_t {
            const std::span<const Index> corners = topology.getPointCorners(point);
            return std::ranges::any_of(corners, [&](Index c) {
                return computeSquaredLength(mesh.normals.at(c) - mesh.normals.at(corners[0])) >
                       kEqualNormalSquaredChord;
            });
        });
        creaseTriangles_ = findIndicesIf(mesh.getFaceCount(), [&](Index t) {
            return std::ranges::any_of(std::views::iota(3 * t, 3 * t + 3),
                                       [&](Index c) { return isSplit[topology.getCornerPoint(c)] != 0; });
        });
        if (!creaseTriangles_.empty())
            creaseCaster_.emplace(mesh.positions, generateArray(3 * creaseTriangles_.size(), [&](Index c) {
                                      return mesh.cornerVertices[3 * creaseTriangles_[c / 3] + c % 3];
                                  }));
    }

    void sampleNormals(TransferVertex& vertex, double maxDistance) const override {
        const dvec3 position = (vertex.position - center_) / size_;
        dvec3 weightedNormal(0);
        double weightSum = 0;
        double maxInset = 0;
        for (const TransferVertex::Corner& corner : vertex.corners) {
            weightSum += corner.weight;
            weightedNormal += corner.weight * dvec3(corner.faceNormal);
            maxInset = std::max(maxInset, kInset * glm::distance(corner.faceCenter, vertex.position) / size_);
        }
        const vec3 vertexNormal = normalizeOrDefault(weightedNormal, {});
        // The faces cancel on a double-sided sheet, where each has a side of its own.
        const bool isSheet = glm::length(weightedNormal) < kMaxSheetResidual * weightSum;
        const Index closest =
            findTriangle(position, vertexNormal, kTolerance, maxDistance / size_ + 3 * kTolerance);
        if (closest == kInvalidIndex) return;
        const Index vertexTriangle = findSameFacingTriangle(position, closest, vertexNormal);
        const bool isNearCrease =
            creaseCaster_ &&
            creaseCaster_->findClosestTriangle(
                position,
                static_cast<float>(computeDistance(position, vertexTriangle) + 2 * maxInset + kTolerance),
                [&](Index t) {
                    return static_cast<float>(computeDistance(position, creaseTriangles_[t]));
                }) != kInvalidIndex;
        const vec3 sharedNormal = interpolateNormal(position, vertexTriangle);
        for (TransferVertex::Corner& corner : vertex.corners) {
            Index triangle =
                isSheet ? findSameFacingTriangle(position, closest, corner.faceNormal) : vertexTriangle;
            if (isNearCrease) {
                const dvec3 inset = kInset * (corner.faceCenter - vertex.position) / size_;
                const Index start = findTriangle(position + inset, corner.faceNormal,
                                                 glm::length(inset) + kTolerance, kInfinity);
                if (start != kInvalidIndex)
                    triangle = descendWithinSmoothRegion(
                        position, findSameFacingTriangle(position + inset, start, corner.faceNormal));
            }
            corner.normal = triangle == vertexTriangle ? sharedNormal : interpolateNormal(position, triangle);
            // Nearly equal normals become equal, so that the vertex is not split.
            constexpr float kMergeSquaredChord = 4 * kEqualNormalSquaredChord;
            const auto isClose = [&](const vec3& other) {
                return computeSquaredLength(other - corner.normal) <= kMergeSquaredChord;
            };
            if (isClose(sharedNormal))
                corner.normal = sharedNormal;
            else if (const auto match =
                         std::ranges::find_if(vertex.corners, isClose, &TransferVertex::Corner::normal);
                     match != vertex.corners.end())
                corner.normal = match->normal;
        }
    }

    [[nodiscard]] Mesh getSurfaceMesh() const override {
        Mesh mesh;
        mesh.origin = center_;
        mesh.positions = generateArray(surface_.mesh.getVertexCount(), [&](Index v) {
            return vec3(dvec3(surface_.mesh.positions[v]) * size_);
        });
        mesh.cornerVertices = surface_.mesh.cornerVertices;
        return mesh;
    }

private:
    static constexpr double kInfinity = std::numeric_limits<float>::max() / 2;
    static constexpr double kTolerance = 1e-6;
    /// Beside a hard edge, a corner looks this fraction of the way to its face's center.
    static constexpr double kInset = 0.25;
    static constexpr float kMinFacingCosine = 0.3F;
    static constexpr double kMaxSheetResidual = 0.02;
    static constexpr double kMaxWallThickness = 0.1;

    [[nodiscard]] Mesh normalizePositions(Mesh mesh) const {
        mesh.positions = generateArray(mesh.getVertexCount(), [&](Index v) {
            return vec3((dvec3(mesh.positions[v]) - bounds_.getCenter()) / size_);
        });
        return mesh;
    }

    [[nodiscard]] dmat3 getVertices(Index triangle) const {
        const Mesh& mesh = surface_.mesh;
        return {mesh.getCornerPosition(3 * triangle), mesh.getCornerPosition(3 * triangle + 1),
                mesh.getCornerPosition(3 * triangle + 2)};
    }

    [[nodiscard]] vec3 getFaceNormal(Index triangle) const {
        return surface_.faceNormals[triangle].unitNormal;
    }

    [[nodiscard]] double computeDistance(const dvec3& position, Index triangle) const {
        const dmat3 vertices = getVertices(triangle);
        return glm::distance(
            position, vertices * findClosestBarycentrics(position, vertices[0], vertices[1], vertices[2]));
    }

    [[nodiscard]] vec3 interpolateNormal(const dvec3& position, Index triangle) const {
        const dmat3 vertices = getVertices(triangle);
        const auto getNormal = [&](Index i) {
            return dvec3(normalizeOrDefault(surface_.mesh.normals.at(3 * triangle + i), {}));
        };
        return normalizeOrDefault(
            dmat3(getNormal(0), getNormal(1), getNormal(2)) *
                findClosestBarycentrics(position, vertices[0], vertices[1], vertices[2]),
            getFaceNormal(triangle));
    }

    /// Returns the closest triangle. One that is perpendicular to `facing` counts as `penalty` farther away.
    [[nodiscard]] Index findTriangle(const dvec3& position, const vec3& facing, double penalty,
                                     double maxCost) const {
        return rayCaster_.findClosestTriangle(
            position, static_cast<float>(std::min(maxCost, kInfinity)), [&](Index t) {
                return static_cast<float>(
                    computeDistance(position, t) +
                    (penalty == 0 ? 0 : penalty * (1 - glm::dot(facing, getFaceNormal(t)))));
            });
    }

    /// If `triangle` faces against `facing` and is one side of a thin wall, returns the closest triangle of
    /// the other side. Otherwise returns `triangle`, as a leaf inside a round source needs.
    [[nodiscard]] Index findSameFacingTriangle(const dvec3& position, Index triangle,
                                               const vec3& facing) const {
        constexpr float kMaxWallCosine = -0.7F;
        const vec3 normal = getFaceNormal(triangle);
        if (std::max(glm::dot(normal, facing), glm::dot(interpolateNormal(position, triangle), facing)) >
            -kMinFacingCosine)
            return triangle;
        const Index other = rayCaster_.findClosestTriangle(
            position, static_cast<float>(computeDistance(position, triangle) + kMaxWallThickness),
            [&](Index t) {
                return glm::dot(getFaceNormal(t), normal) < kMaxWallCosine
                           ? static_cast<float>(computeDistance(position, t))
                           : std::numeric_limits<float>::infinity();
            });
        return other == kInvalidIndex ? triangle : other;
    }

    /// Moves from `triangle` toward `position` until it is closest, without crossing a hard edge or a rim.
    [[nodiscard]] Index descendWithinSmoothRegion(const dvec3& position, Index triangle) const {
        const vec3 startNormal = getFaceNormal(triangle);
        std::pair best(computeDistance(position, triangle), triangle);
        do {
            triangle = best.second;
            for (Index corner = 3 * triangle; corner < 3 * triangle + 3; ++corner) {
                forEachFanCorner(surface_, corner, [&](Index c) {
                    const std::pair candidate(computeDistance(position, c / 3), c / 3);
                    if (candidate.first < best.first - kTolerance &&
                        glm::dot(getFaceNormal(c / 3), startNormal) > -kMinFacingCosine)
                        best = candidate;
                });
            }
        } while (best.second != triangle);
        return triangle;
    }

    Bounds bounds_;
    dvec3 center_;
    double size_;
    Surface surface_;
    RayCaster rayCaster_;
    Array<Index> creaseTriangles_;  ///< Those that touch a point with split normals
    std::optional<RayCaster> creaseCaster_;
};

}  // namespace

std::shared_ptr<const NormalField> makeSurfaceField(const Scene& source, const MeshSelection& meshes,
                                                    const dmat4& sourceToWorld, Task& task,
                                                    const AnimationTime& animationTime) {
    task.beginStage("Indexing the source");
    Scene scene = source;
    const auto isSource = [&](std::size_t m) {
        return isMeshSelected(meshes, m) && source.meshes[m].getFaceCount() > 0;
    };
    for (std::size_t n = 0; n < scene.nodes.size(); ++n) {
        if (scene.nodes[n].mesh != kInvalidIndex && !isSource(scene.nodes[n].mesh))
            scene.nodes.edit(n).mesh = kInvalidIndex;
    }
    forEachJob(scene.meshes.size(), [&](std::size_t m) {
        if (!isSource(m)) return;
        Mesh& mesh = scene.meshes.edit(m);
        // Facet normals, as in STL, say nothing about shading.
        if (mesh.hasFacetNormals() && !mesh.hasNewNormals())
            mesh.normals = computeNormals(Surface::createLazy(mesh, task), {}, task);
        mesh = fillMissingNormals(mesh, task);
    });
    const Mesh triangles =
        convertToTriangles(mergeMeshes(bakeScene(scene, animationTime, sourceToWorld).meshes));
    if (triangles.getFaceCount() == 0 || computeBounds(triangles).getDiagonalLength() == 0)
        throwError(ErrorCode::InvalidArgument, "the source has no faces to take normals from");
    return std::make_shared<SurfaceField>(triangles, task);
}

}  // namespace normalscope
