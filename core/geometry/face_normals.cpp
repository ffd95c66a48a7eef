#include "core/geometry/face_normals.h"

#include "core/base/parallel.h"

namespace normalscope {
namespace {

/// `twiceArea` is twice the area vector, and `maxSquaredExtent` the largest squared distance from the
/// corner at `referencePosition` to another corner. In double precision, products of floats neither
/// underflow nor cancel.
inline FaceNormal makeFaceNormal(const dvec3& twiceArea, double maxSquaredExtent,
                                 const dvec3& referencePosition) {
    constexpr double kMaxSliverRatio = 1e-3;
    constexpr double kFloatEpsilon = std::numeric_limits<float>::epsilon();
    const double squaredMagnitude = computeSquaredLength(twiceArea);
    if (squaredMagnitude <= kMaxSliverRatio * kMaxSliverRatio * maxSquaredExtent * maxSquaredExtent &&
        squaredMagnitude <= kFloatEpsilon * kFloatEpsilon * maxSquaredExtent *
                                (computeSquaredLength(referencePosition) + maxSquaredExtent)) {
        return {vec3(0), 0};
    }
    const double length = std::sqrt(squaredMagnitude);
    const double area =
        std::clamp<double>(length / 2, std::numeric_limits<float>::min(), std::numeric_limits<float>::max());
    return {vec3(twiceArea * (1 / length)), static_cast<float>(area)};
}

inline FaceNormal computeTriangleNormal(const vec3* positions, const Index* vertices) {
    const dvec3 a = positions[vertices[0]];
    const dvec3 ab = dvec3(positions[vertices[1]]) - a;
    const dvec3 ac = dvec3(positions[vertices[2]]) - a;
    return makeFaceNormal(glm::cross(ab, ac), std::max(computeSquaredLength(ab), computeSquaredLength(ac)),
                          a);
}

FaceNormal computePolygonNormal(const Buffer<vec3>& positions, const Buffer<Index>& cornerVertices,
                                const Buffer<Index>& faceOffsets, Index face) {
    if (faceOffsets.empty()) return computeTriangleNormal(positions.data(), &cornerVertices[3UZ * face]);
    const Index firstCorner = faceOffsets[face];
    const dvec3 referencePosition = positions[cornerVertices[firstCorner]];
    dvec3 previousEdge = dvec3(positions[cornerVertices[firstCorner + 1]]) - referencePosition;
    dvec3 twiceArea(0);
    double maxSquaredExtent = computeSquaredLength(previousEdge);
    for (Index c = firstCorner + 2; c < faceOffsets[face + 1]; ++c) {
        const dvec3 edge = dvec3(positions[cornerVertices[c]]) - referencePosition;
        twiceArea += glm::cross(previousEdge, edge);
        maxSquaredExtent = std::max(maxSquaredExtent, computeSquaredLength(edge));
        previousEdge = edge;
    }
    return makeFaceNormal(twiceArea, maxSquaredExtent, referencePosition);
}

}  // namespace

FaceNormal computeFaceNormal(const Mesh& mesh, Index face) {
    return computePolygonNormal(mesh.positions, mesh.cornerVertices, mesh.faceOffsets, face);
}

FaceNormal FaceNormals::computeNormal(Index face) const {
    return computePolygonNormal(positions_, cornerVertices_, faceOffsets_, face);
}

Buffer<FaceNormal> computeFaceNormals(const Mesh& mesh) {
    if (!mesh.isTriangleMesh()) {
        return generateArray(mesh.getFaceCount(), [&](Index face) { return computeFaceNormal(mesh, face); });
    }
    return generateArray(mesh.getFaceCount(), [positions = mesh.positions.data(),
                                               vertices = mesh.cornerVertices.data()](std::size_t face) {
        return computeTriangleNormal(positions, vertices + 3 * face);
    });
}

FaceNormals::FaceNormals(const Mesh& mesh, bool isPrecomputed) {
    if (isPrecomputed) {
        table_ = computeFaceNormals(mesh);
        return;
    }
    positions_ = mesh.positions;
    cornerVertices_ = mesh.cornerVertices;
    faceOffsets_ = mesh.faceOffsets;
}

dvec3 computeFaceCenter(const Mesh& mesh, Index face) {
    dvec3 sum(0);
    for (Index c = mesh.getFirstCorner(face); c < mesh.getFirstCorner(face + 1); ++c)
        sum += mesh.getCornerPosition(c);
    return sum / static_cast<double>(mesh.getFaceSize(face));
}

Buffer<Index> computeCornerFaces(const Mesh& mesh) {
    Array<Index> faces(mesh.getCornerCount());
    forEachIndex(mesh.getFaceCount(), [&](Index face) {
        std::fill_n(faces.data() + mesh.getFirstCorner(face), mesh.getFaceSize(face), face);
    });
    return faces;
}

IndexedAttribute<vec3> computeFlatNormals(const Mesh& mesh) {
    const auto computeNormalOrFallback = [&](Index face) {
        const FaceNormal normal = computeFaceNormal(mesh, face);
        return normal.isDegenerate() ? kFallbackNormal : normal.unitNormal;
    };
    return {generateArray(mesh.getFaceCount(), computeNormalOrFallback), computeCornerFaces(mesh)};
}

}  // namespace normalscope
