#include "core/normals/planar_regions.h"

#include "core/base/parallel.h"
#include "core/normals/weights.h"

namespace normalscope {
namespace {

/// In radians. Allows for coordinates rounded by a text format.
constexpr float kCoplanarTolerance = 3e-4F;
/// A face's weight rises from 0 to 1 between these ratios of its area to the adjacent planar region's area.
constexpr float kSmallAreaRatio = 0.35F;
constexpr float kLargeAreaRatio = 0.6F;

bool isPlanarPolygon(const Surface& surface, Index face) {
    const Mesh& mesh = surface.mesh;
    if (mesh.getFaceSize(face) == 3) return false;
    const Index firstCorner = mesh.getFirstCorner(face);
    for (Index c = firstCorner + 1; c < mesh.getFirstCorner(face + 1); ++c) {
        const dvec3 offset = mesh.getCornerPosition(c) - mesh.getCornerPosition(firstCorner);
        if (std::abs(glm::dot(offset, dvec3(surface.faceNormals[face].unitNormal))) >
            kCoplanarTolerance * glm::length(offset)) {
            return false;
        }
    }
    return true;
}

/// Tests the faces of two consecutive corners around a point.
bool areFacesCoplanar(const Surface& surface, Index previousCorner, Index corner) {
    constexpr float kMaxAspectRatio = 30;
    const FaceNormal face = surface.getCornerFaceNormal(previousCorner);
    const float relativeSquaredChord =
        computeSquaredLength(face.unitNormal - surface.getCornerFaceNormal(corner).unitNormal) /
        (kCoplanarTolerance * kCoplanarTolerance);
    if (relativeSquaredChord > kMaxAspectRatio * kMaxAspectRatio || face.isDegenerate()) return false;
    // The rounding error of a face normal grows with the face's aspect ratio.
    const Mesh& mesh = surface.mesh;
    const vec3 sharedEdge = mesh.getCornerPosition(surface.topology->getCornerAdjacency(corner).previous) -
                            mesh.getCornerPosition(corner);
    const float aspectRatio = computeSquaredLength(sharedEdge) / (2 * face.area);
    return relativeSquaredChord <= std::max(1.0F, aspectRatio * aspectRatio);
}

/// Prefetches the inputs of `areFacesCoplanar` for the fans 4 and 8 indices after `fan`.
void prefetchCoplanarityInputs(const Surface& surface, const FanGraph& graph, Index fan) {
    const Mesh& mesh = surface.mesh;
    for (const Index c : graph.getCorners(graph.getLookaheadFan(fan, 8))) {
        surface.faceNormals.prefetch(surface.topology->getCornerFace(c));
        __builtin_prefetch(&mesh.cornerVertices[c]);
    }
    for (const Index c : graph.getCorners(graph.getLookaheadFan(fan, 4))) {
        __builtin_prefetch(&mesh.getCornerPosition(surface.topology->getCornerAdjacency(c).previous));
    }
}

/// Returns, for each face, the area of the planar region that contains it, or 0.
Array<float> computePlanarRegionAreas(const Surface& surface, const FanGraph& graph) {
    const auto coplanarFacePairs =
        collectValues<glm::uvec2>(graph.size(), [&](Index fan, std::vector<glm::uvec2>& out) {
            prefetchCoplanarityInputs(surface, graph, fan);
            const std::span<const Index> corners = graph.getCorners(fan);
            for (std::size_t i = 0; i < corners.size() && corners.size() > 1; ++i) {
                const Index previousCorner = corners[(i == 0 ? corners.size() : i) - 1];
                if (areFacesCoplanar(surface, previousCorner, corners[i])) {
                    out.emplace_back(surface.topology->getCornerFace(previousCorner),
                                     surface.topology->getCornerFace(corners[i]));
                }
            }
        });
    Array<float> areas = generateArray(surface.mesh.getFaceCount(), [&](Index face) {
        return isPlanarPolygon(surface, face) ? surface.faceNormals[face].area : 0;
    });
    if (coplanarFacePairs.empty()) return areas;

    DisjointSets regions(areas.size());
    for (const glm::uvec2& pair : coplanarFacePairs) {
        const Index a = regions.findRoot(pair.x);
        const Index b = regions.findRoot(pair.y);
        if (regions.mergeSets(a, b)) {
            areas[std::min(a, b)] = std::max(areas[a], surface.faceNormals[a].area) +
                                    std::max(areas[b], surface.faceNormals[b].area);
        }
    }
    for (const glm::uvec2& pair : coplanarFacePairs)
        areas[pair.x] = areas[pair.y] = areas[regions.findRoot(pair.x)];
    return areas;
}

class PlanarConstraintBuilder {
public:
    PlanarConstraintBuilder(const Surface& surface, const FanGraph& graph)
        : surface_(surface), graph_(graph), regionAreas_(computePlanarRegionAreas(surface, graph)) {}

    void appendConstraint(Index fan, std::vector<PlanarConstraint>& out) const {
        for (const Index c : graph_.getCorners(graph_.getLookaheadFan(fan, 8)))
            __builtin_prefetch(&regionAreas_[surface_.topology->getCornerFace(c)]);
        const float maxRegionArea = getMaxRegionArea(fan);
        if (maxRegionArea == 0 || std::ranges::all_of(graph_.getCorners(fan), [&](Index c) {
                return getEffectiveArea(c) >= kLargeAreaRatio * maxRegionArea;
            })) {
            return;
        }
        // Face weights fall off smoothly with the area ratio, so that the normal is continuous in the
        // geometry.
        dvec3 sum(0);
        float blendWeight = 0;
        for (const Index c : graph_.getCorners(fan)) {
            const FaceNormal& face = surface_.getCornerFaceNormal(c);
            const float faceWeight =
                glm::smoothstep(kSmallAreaRatio, kLargeAreaRatio, getEffectiveArea(c) / maxRegionArea);
            sum += dvec3(face.unitNormal) *
                   (faceWeight *
                    (faceWeight > 0 ? computeCornerWeight(surface_, c, face, Weighting::Angle) : 0));
            if (!face.isDegenerate()) blendWeight = std::max(blendWeight, 1 - faceWeight);
        }
        if (blendWeight > 0 && isValidDirection(sum))
            out.push_back({fan, normalizeOrDefault(sum, {}), blendWeight});
    }

    /// Non-uniform sampling also produces large faces. Returns a value in [0, 1]: 1 if the adjacent small
    /// faces curve as if the large face were a chord of a smooth surface, 0 if they are tangent to its plane.
    [[nodiscard]] float estimateSmoothness(const PlanarConstraint& constraint,
                                           const Array<PlanarConstraint>& constraints, const Fans& fans,
                                           const Buffer<vec3>& averageNormals) const {
        const auto getConstrainedNormal = [&](Index fan) {
            const auto found = std::ranges::lower_bound(constraints, fan, {}, &PlanarConstraint::fan);
            return found != constraints.end() && found->fan == fan ? found->normal : averageNormals[fan];
        };
        const float maxRegionArea = getMaxRegionArea(constraint.fan);
        float planarError = 0;
        float smoothError = kCoplanarTolerance * kCoplanarTolerance;
        float maxNormalDeviation = 0;
        for (const Index c : graph_.getCorners(constraint.fan)) {
            if (surface_.getCornerFaceNormal(c).isDegenerate()) continue;
            maxNormalDeviation =
                std::max(maxNormalDeviation,
                         glm::distance(surface_.getCornerFaceNormal(c).unitNormal, constraint.normal));
            if (getEffectiveArea(c) >= kLargeAreaRatio * maxRegionArea) continue;
            const CornerAdjacency corner = surface_.topology->getCornerAdjacency(c);
            for (const Index neighbor : {fans.cornerFans[corner.next], fans.cornerFans[corner.previous]}) {
                planarError += graph_.computeSquaredArcError(constraint.fan, constraint.normal, neighbor,
                                                             getConstrainedNormal(neighbor));
                smoothError += graph_.computeSquaredArcError(constraint.fan, averageNormals[constraint.fan],
                                                             neighbor, averageNormals[neighbor]);
            }
        }
        // A beveled cube's vertices lie on a sphere, but dihedral angles of 35° or more do not indicate a
        // sampled one.
        const float coarseness = glm::smoothstep(0.55F, 0.7F, maxNormalDeviation);
        const float errorRatio = std::sqrt(planarError / smoothError);
        return errorRatio >= 0 ? glm::smoothstep(0.25F, 0.7F, errorRatio) * (1 - coarseness) : 0;
    }

private:
    [[nodiscard]] float getRegionArea(Index corner) const {
        return regionAreas_[surface_.topology->getCornerFace(corner)];
    }
    /// A single triangle counts as the quad that it is half of.
    [[nodiscard]] float getEffectiveArea(Index corner) const {
        return getRegionArea(corner) > 0 ? getRegionArea(corner)
                                         : 2 * surface_.getCornerFaceNormal(corner).area;
    }
    [[nodiscard]] float getMaxRegionArea(Index fan) const {
        float maxRegionArea = 0;
        for (const Index c : graph_.getCorners(fan))
            maxRegionArea = std::max(maxRegionArea, getRegionArea(c));
        return maxRegionArea;
    }

    const Surface& surface_;
    const FanGraph& graph_;
    Array<float> regionAreas_;
};

}  // namespace

Array<PlanarConstraint> findPlanarConstraints(const Surface& surface, const Fans& fans, const FanGraph& graph,
                                              const Buffer<vec3>& averageNormals) {
    const PlanarConstraintBuilder builder(surface, graph);
    Array<PlanarConstraint> constraints = collectValues<PlanarConstraint>(
        graph.size(),
        [&](Index fan, std::vector<PlanarConstraint>& out) { builder.appendConstraint(fan, out); });
    forEachIndex(constraints.size(), [&](Index i) {
        constraints[i].blendWeight *=
            1 - builder.estimateSmoothness(constraints[i], constraints, fans, averageNormals);
    });
    return constraints;
}

}  // namespace normalscope
