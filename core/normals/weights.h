#pragma once

// The formulas are templates over `double` and SIMD vectors, and therefore return through output parameters.

#include "core/geometry/surface.h"
#include "core/normals/normal_settings.h"

#include <numbers>

namespace normalscope {

/// Computes the `angle` in [0, π] from `sine` and `cosine`, which may share any positive scale factor.
/// Several times faster than `std::atan2`; the absolute error, and the relative error at small angles, is
/// below 2e-7.
template <class T>
[[gnu::always_inline]] inline void approximateAtan2(const T& sine, const T& cosine, T& angle) {
    // Abramowitz and Stegun, Handbook of Mathematical Functions, 4.4.49.
    constexpr auto kPi = std::numbers::pi_v<float>;
    const T absCosine = cosine < 0 ? -cosine : cosine;
    const T x = (sine < absCosine ? sine : absCosine) / (sine < absCosine ? absCosine : sine);
    const T s = x * x;
    const T q = s * s;
    const T lowOrderTerms = (1 - 0.3333314528F * s) + q * (0.1999355085F - 0.1420889944F * s);
    const T highOrderTerms =
        (0.1065626393F - 0.0752896400F * s) + q * (0.0429096138F - 0.0161657367F * s + 0.0028662257F * q);
    const T octant = x * (lowOrderTerms + q * q * highOrderTerms);
    const T quadrant = sine < absCosine ? octant : kPi / 2 - octant;
    angle = cosine < 0 ? kPi - quadrant : quadrant;
}

[[nodiscard]] inline double computeAngle(double sine, double cosine) {
    double angle = 0;
    approximateAtan2(sine, cosine, angle);
    return angle;
}

template <class T>
struct CornerGeometry {
    T sine;                  ///< Scaled by the lengths of the corner's two edges
    T cosine;                ///< Scaled like `sine`
    T squaredLengthProduct;  ///< Product of the two squared edge lengths
    T area;                  ///< Area of the whole face
    bool isReflex = false;
};

/// `Weighting::Adaptive` has no weight formula and uses that of `Weighting::Angle`.
template <class T>
[[gnu::always_inline]] inline void evaluateWeight(Weighting weighting, const CornerGeometry<T>& corner,
                                                  T& weight) {
    if (weighting == Weighting::Uniform) {
        weight = T{} + 1;
    } else if (weighting == Weighting::Area) {
        weight = corner.area;
    } else if (weighting == Weighting::Max) {
        weight = corner.sine / corner.squaredLengthProduct;
    } else {
        approximateAtan2(corner.sine, corner.cosine, weight);
        if (corner.isReflex) weight = 2 * std::numbers::pi_v<float> - weight;
        if (weighting == Weighting::AreaAngle) weight *= corner.area;
    }
}

/// Returns the weight of corner `c` in its fan's average normal; 0 for a degenerate face.
[[nodiscard, gnu::always_inline]] inline double computeCornerWeight(const Surface& surface, Index c,
                                                                    const FaceNormal& face,
                                                                    Weighting weighting) {
    const Mesh& mesh = surface.mesh;
    const Topology& topology = *surface.topology;
    if (face.isDegenerate() || (!mesh.isTriangleMesh() && topology.isDuplicateCorner(c))) return 0;
    const dvec3 position = mesh.getCornerPosition(c);
    const dvec3 nextEdge =
        dvec3(mesh.getCornerPosition(mesh.isTriangleMesh() ? topology.getCornerAdjacency(c).next
                                                           : topology.findNextDistinctCorner(c))) -
        position;
    const dvec3 previousEdge =
        dvec3(mesh.getCornerPosition(topology.getCornerAdjacency(c).previous)) - position;
    CornerGeometry<double> corner{2.0 * face.area, glm::dot(nextEdge, previousEdge),
                                  computeSquaredLength(nextEdge) * computeSquaredLength(previousEdge),
                                  face.area};
    if (!mesh.isTriangleMesh()) {
        const dvec3 crossProduct = glm::cross(nextEdge, previousEdge);
        corner.sine = glm::length(crossProduct);
        corner.isReflex = glm::dot(crossProduct, dvec3(face.unitNormal)) < 0;
        // Deformation can make two points of a face coincide.
        if (corner.squaredLengthProduct == 0) return 0;
    }
    double weight = 0;
    evaluateWeight(weighting, corner, weight);
    return weight;
}

[[nodiscard]] inline double computeCornerWeight(const Surface& surface, Index c, Weighting weighting) {
    return computeCornerWeight(surface, c, surface.getCornerFaceNormal(c), weighting);
}

}  // namespace normalscope
