#include "core/diagnose/smeared_flats.h"

#include "core/base/disjoint_sets.h"
#include "core/base/parallel.h"
#include "core/diagnose/normal_defects.h"
#include "core/edit/flat_panels.h"
#include "core/normals/fans.h"

#include <ranges>

namespace normalscope {
namespace {

class PanelFinder {
public:
    PanelFinder(const Scene& scene, const Surface& surface, const EdgeAdjacency& edges)
        : scene_(scene), surface_(surface), mesh_(surface.mesh), edges_(edges) {}

    SmearedFlats findPanels() {
        if (!groupCoplanarFaces()) return {};
        widths_ = generateArray(regionFaces_.size(), [&](Index region) {
            double perimeter = 0;
            forEachBoundaryEdge(region, [&](Index, double length) { perimeter += length; });
            return static_cast<float>(perimeter > 0 ? 2 * sumArea(region) / perimeter : 0);
        });
        const Array<Index> panels = findIndicesIf(
            regionFaces_.size(), [&](Index region) { return isPlanar(region) && isSmearedPanel(region); });
        SmearedFlats result{{}, panels.size()};
        for (const Index region : panels) result.faces.append_range(regionFaces_[region]);
        std::ranges::sort(result.faces);
        return result;
    }

private:
    [[nodiscard]] auto getCorners(Index face) const {
        return std::views::iota(mesh_.getFirstCorner(face), mesh_.getFirstCorner(face + 1));
    }
    [[nodiscard]] vec3 getFaceNormal(Index corner) const {
        return surface_.getCornerFaceNormal(corner).unitNormal;
    }
    [[nodiscard]] float getDihedralSquaredChord(Index c) const {
        return computeSquaredLength(getFaceNormal(c) - getFaceNormal(edges_.oppositeCorners[c]));
    }
    [[nodiscard]] bool isInnerEdge(Index c) const {
        return edges_.isPaired(c) && getDihedralSquaredChord(c) < kCoplanarChord * kCoplanarChord &&
               getFaceNormal(c) != vec3(0);
    }

    [[nodiscard]] double sumArea(Index region) const {
        double area = 0;
        for (const Index face : regionFaces_[region]) area += surface_.faceNormals[face].area;
        return area;
    }

    /// Returns false if too little of the mesh is planar for a hard-surface model.
    bool groupCoplanarFaces() {
        constexpr double kMinPlanarFraction = 0.5;
        const auto areas = reduceParallel<dvec2>(mesh_.getFaceCount(), [&](dvec2& sums, Index face) {
            const bool mayBePlanar =
                mesh_.getFaceSize(face) > 3
                    ? isInPlane(face, face)
                    : std::ranges::any_of(getCorners(face), [&](Index c) { return isInnerEdge(c); });
            sums += dvec2(mayBePlanar ? 1 : 0, 1) * double{surface_.faceNormals[face].area};
        });
        if (!(areas.x > kMinPlanarFraction * areas.y)) return false;
        totalArea_ = areas.y;
        const Topology& topology = *surface_.topology;
        DisjointSets sets(mesh_.getFaceCount());
        for (const Index c : findIndicesIf(mesh_.getCornerCount(), [&](Index i) {
                 return edges_.oppositeCorners[i] < i && isInnerEdge(i);
             }))
            sets.mergeSets(topology.getCornerFace(c), topology.getCornerFace(edges_.oppositeCorners[c]));
        faceRegions_.resize(mesh_.getFaceCount());
        Index regionCount = 0;
        for (Index face = 0; face < faceRegions_.size(); ++face)
            faceRegions_[face] =
                sets.findRoot(face) == face ? regionCount++ : faceRegions_[sets.findRoot(face)];
        regionFaces_ = groupByKey(faceRegions_, regionCount);
        return true;
    }

    [[nodiscard]] bool isInPlane(Index face, Index planeFace) const {
        return std::ranges::all_of(getCorners(face), [&](Index c) {
            const vec3 offset =
                mesh_.getCornerPosition(c) - mesh_.getCornerPosition(mesh_.getFirstCorner(planeFace));
            return std::abs(glm::dot(offset, surface_.faceNormals[planeFace].unitNormal)) <=
                   2 * kCoplanarChord * glm::length(offset);
        });
    }

    /// A single triangle is always flat, so it says nothing. A tiny region is more likely flat by chance than
    /// by design.
    [[nodiscard]] bool isPlanar(Index region) const {
        constexpr double kMinAreaFraction = 2e-4;
        const std::span<const Index> faces = regionFaces_[region];
        return (faces.size() > 1 || mesh_.getFaceSize(faces[0]) > 3) &&
               sumArea(region) > kMinAreaFraction * totalArea_ &&
               std::ranges::all_of(faces, [&](Index face) { return isInPlane(face, faces[0]); });
    }

    void forEachBoundaryEdge(Index region, auto visit) const {
        for (const Index face : regionFaces_[region]) {
            for (const Index c : getCorners(face)) {
                if (!isInnerEdge(c))
                    visit(c, glm::distance(
                                 mesh_.getCornerPosition(c),
                                 mesh_.getCornerPosition(surface_.topology->getCornerAdjacency(c).next)));
            }
        }
    }

    /// Returns how far the normals of `region` spread from their mean, along the directions of most and of
    /// least spread.
    [[nodiscard]] dvec2 measureSpread(Index region) const {
        dvec4 sum(0);
        dmat3 moments(0);
        for (const Index face : regionFaces_[region]) {
            // A baked normal map cancels the smear, and an unlit material hides it.
            const Material& material = scene_.getMaterial(mesh_.findSubmesh(face).material);
            if (material.normalMap.hasImage() || material.isUnlit) return {};
            const dvec3 faceNormal = surface_.faceNormals[face].unitNormal;
            const double weight =
                surface_.faceNormals[face].area / static_cast<double>(mesh_.getFaceSize(face));
            for (const Index c : getCorners(face)) {
                const dvec3 normal = normalizeOrDefault(mesh_.normals.at(c), faceNormal);
                if (glm::dot(normal, faceNormal) <= 0) return {};
                const dvec3 tilt = normal - faceNormal * glm::dot(normal, faceNormal);
                sum += weight * dvec4(tilt, 1);
                moments += weight * glm::outerProduct(tilt, tilt);
            }
        }
        const dvec3 mean = dvec3(sum) / sum.w;
        const dmat3 covariance = moments / sum.w - glm::outerProduct(mean, mean);
        const dmat3 square = covariance * covariance;
        const double trace = covariance[0][0] + covariance[1][1] + covariance[2][2];
        const double gap =
            std::sqrt(std::max(2 * (square[0][0] + square[1][1] + square[2][2]) - trace * trace, 0.0));
        return glm::sqrt(glm::max(dvec2(trace + gap, trace - gap) / 2.0, 0.0));
    }

    /// Whether the normals of the edge at `corner` are tangent to the next face, as exact normals are where a
    /// long chord
    /// of a curve meets a short one. An average lies about halfway.
    [[nodiscard]] bool isChordOfCurve(Index corner) const {
        const vec3 turn = getFaceNormal(edges_.oppositeCorners[corner]) - getFaceNormal(corner);
        const vec3 normal = normalizeOrDefault(
            mesh_.normals.at(corner) + mesh_.normals.at(surface_.topology->getCornerAdjacency(corner).next),
            {});
        return glm::dot(normal - getFaceNormal(corner), turn) > 0.75F * computeSquaredLength(turn);
    }

    [[nodiscard]] bool isSmearedPanel(Index region) const {
        constexpr double kMinSpread = 0.05;  // 3°
        const dvec2 spread = measureSpread(region);
        if (spread.x < kMinSpread) return false;
        constexpr float kMinBevelWidthRatio = 2.5F;
        double bevelLength = 0, sharpLength = 0, curvedLength = 0;
        forEachBoundaryEdge(region, [&](Index c, double length) {
            if (!edges_.isPaired(c) || isHardEdge(surface_, edges_, c)) return;
            const float neighborWidth =
                widths_[faceRegions_[surface_.topology->getCornerFace(edges_.oppositeCorners[c])]];
            const bool isSharp = getDihedralSquaredChord(c) > toCreaseSquaredChord(kMaxBevelDegrees);
            (isSharp                                                                       ? sharpLength
             : widths_[region] > kMinBevelWidthRatio * neighborWidth && !isChordOfCurve(c) ? bevelLength
                                                                                           : curvedLength) +=
                length;
        });
        // The normals of a tube with three or four sides turn about its axis only.
        constexpr double kMinCrossSpread = 0.3;
        return curvedLength < 0.1 * (bevelLength + sharpLength) &&
               (bevelLength > sharpLength || spread.y > kMinCrossSpread);
    }

    static constexpr float kCoplanarChord = 2e-3F;

    const Scene& scene_;
    const Surface& surface_;
    const Mesh& mesh_;
    const EdgeAdjacency& edges_;
    double totalArea_ = 0;
    Array<Index> faceRegions_;
    CsrArray regionFaces_;
    Array<float> widths_;  ///< By region: that of a long strip with the same ratio of area to perimeter
};

}  // namespace

SmearedFlats findSmearedFlats(const Scene& scene, const Surface& surface, const EdgeAdjacency& edges) {
    return surface.mesh.isKeyframed || surface.mesh.hasFacetNormals()
               ? SmearedFlats()
               : PanelFinder(scene, surface, edges).findPanels();
}

}  // namespace normalscope
