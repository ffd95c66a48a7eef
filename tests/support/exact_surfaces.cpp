#include "tests/support/exact_surfaces.h"

#include "core/base/parallel.h"
#include "core/normals/compute.h"
#include "core/normals/recompute.h"

#include <glm/gtc/matrix_transform.hpp>

#include <numbers>

namespace normalscope::testing {
namespace {

using ScalarField = std::function<double(const dvec3&)>;
constexpr double kTwoPi = 2 * std::numbers::pi;

/// Sets the normals to the normalized gradient of `field`, whose isosurface the mesh samples.
Mesh assignGradientNormals(Mesh mesh, const ScalarField& field) {
    constexpr double kStep = 1e-6;
    mesh.normals = mesh.makePerVertexAttribute<vec3>(generateArray(mesh.getVertexCount(), [&](Index v) {
        dvec3 gradient(0);
        for (int axis = 0; axis < 3; ++axis) {
            gradient[axis] = field(dvec3(mesh.positions[v]) + kStep * dmat3(1)[axis]) -
                             field(dvec3(mesh.positions[v]) - kStep * dmat3(1)[axis]);
        }
        return normalizeOrDefault(gradient, {});
    }));
    return mesh;
}

/// Adds Gaussian noise to the positions. `relativeSigma` is a fraction of the mean edge length.
Mesh addPositionNoise(const Mesh& mesh, double relativeSigma, Random& random) {
    double edgeLengthSum = 0;
    for (Index c = 0; c < mesh.getCornerCount(); c += 3) {
        edgeLengthSum += glm::distance(mesh.getCornerPosition(c), mesh.getCornerPosition(c + 1));
    }
    const double sigma = relativeSigma * edgeLengthSum / static_cast<double>(mesh.getFaceCount());
    return transformPositions(mesh, [&](const dvec3& p) {
        return p + sigma * dvec3{random.sampleGaussian(), random.sampleGaussian(), random.sampleGaussian()};
    });
}

ScalarField makeRoundedBoxField(const dvec3& halfExtents) {
    return [=](const dvec3& p) { return glm::length(glm::max(glm::abs(p) - halfExtents, 0.0)); };
}

/// Returns the corner signs and the radial direction of the vertex at parameter `u` on the outline of a
/// filleted rectangle.
std::pair<dvec2, dvec2> getFilletVertex(double u, Index segmentCount) {
    const auto i = static_cast<Index>(std::lround(u * 4 * (segmentCount + 1)));
    const Index corner = i / (segmentCount + 1);
    const double angle = kTwoPi / 4 * (corner + static_cast<double>(i % (segmentCount + 1)) / segmentCount);
    return {{corner == 0 || corner == 3 ? 1 : -1, corner < 2 ? 1 : -1}, {std::cos(angle), std::sin(angle)}};
}

Mesh makeFilletedSlab(Index segmentCount, double radius, unsigned seed) {
    const dvec3 halfExtents(4, 2, 9);
    return assignGradientNormals(
        makeGrid(4 * (segmentCount + 1), 1, {.wrapsU = true, .seed = seed},
                 [&](double u, double v) {
                     const auto [signs, direction] = getFilletVertex(u, segmentCount);
                     return dvec3(signs * dvec2(halfExtents) + radius * direction, v);
                 }),
        makeRoundedBoxField(halfExtents));
}

/// Extrudes an outline from z = -1 to z = 1, with filleted rims and planar caps.
Mesh makeFilletedPrism(Index columnCount, Index segmentCount,
                       const std::function<dvec3(double u, double radialOffset)>& evaluateOutline,
                       const ScalarField& field, unsigned seed) {
    constexpr double kRadius = 0.3;
    const Index rowCount = 2 * segmentCount + 1;
    const Mesh sideWall =
        makeGrid(columnCount, rowCount, {.wrapsU = true, .seed = seed}, [&](double u, double v) {
            const auto row = static_cast<Index>(std::lround(v * rowCount));
            const bool isUpperHalf = row > segmentCount;
            const double latitude =
                kTwoPi / 4 * (static_cast<double>(row - (isUpperHalf ? 1 : 0)) / segmentCount - 1);
            return evaluateOutline(u, row == 0 || row == rowCount ? 0 : kRadius * std::cos(latitude)) +
                   dvec3(0, 0, (isUpperHalf ? 1 : -1) + kRadius * std::sin(latitude));
        });
    Polygons polygons = getPolygons(sideWall);
    Polygon bottomCap;
    Polygon topCap;
    for (Index i = 0; i < columnCount; ++i) {
        if (i > 0 && sideWall.positions[i] == sideWall.positions[i - 1]) continue;
        bottomCap.insert(bottomCap.begin(), i);
        topCap.push_back(rowCount * columnCount + i);
    }
    polygons.insert(polygons.end(), {bottomCap, topCap});
    return assignGradientNormals(
        toTriangleMesh(makeMesh({sideWall.positions.begin(), sideWall.positions.end()}, polygons)), field);
}

/// Planar strips of nonuniform width. The wide strips resemble planar regions.
Mesh makeEllipticCylinder(Index stripCount, double minorAxis, unsigned seed) {
    Random random(seed);
    std::vector<double> angles(stripCount);
    for (Index i = 0; i < stripCount; ++i)
        angles[i] = kTwoPi * (i + random.sampleUniform(-0.4, 0.4)) / stripCount;
    return assignGradientNormals(
        makeGrid(stripCount, 4, {.wrapsU = true, .seed = seed},
                 [&](double u, double v) {
                     const double angle = angles[std::lround(u * stripCount) % stripCount];
                     return dvec3(std::cos(angle), minorAxis * std::sin(angle), 2 * v);
                 }),
        [=](const dvec3& p) { return std::hypot(p.x, p.y / minorAxis); });
}

/// Rotates `mesh` off the coordinate axes and rounds its positions to five decimals, as in a text file.
Mesh rotateAndQuantize(const Mesh& mesh, const ScalarField& field) {
    const dmat3 rotation(glm::rotate(dmat4(1), 0.7, dvec3(1, 2, 3)));
    return assignGradientNormals(
        transformPositions(mesh, [&](const dvec3& p) { return glm::round(rotation * p * 1e5) / 1e5; }),
        [&](const dvec3& p) { return field(p * rotation); });
}

}  // namespace

std::vector<ExactSurface> makeExactSurfaces(unsigned seed) {
    Random random(seed);
    const dvec3 semiAxes(1, random.sampleUniform(0.6, 0.8), random.sampleUniform(0.4, 0.6));
    const double frequency = random.sampleUniform(5, 8);
    const auto getWaveHeight = [=](double x, double y) {
        return 0.12 * std::sin(frequency * x) * std::cos(0.8 * frequency * y);
    };
    const ScalarField torusField = [](const dvec3& p) { return std::hypot(std::hypot(p.x, p.y) - 2, p.z); };
    const ScalarField blobField = [=](const dvec3& p) {
        return glm::length(p) - 0.75 + 0.06 * std::sin(frequency * p.x) * std::cos(4 * p.y + p.z);
    };
    const auto getCirclePoint = [](double u) { return dvec3(std::cos(kTwoPi * u), std::sin(kTwoPi * u), 0); };

    const Mesh ellipsoid = assignGradientNormals(
        transformPositions(makeRandomSphere(2000, seed), [&](const dvec3& p) { return p * semiAxes; }),
        [&](const dvec3& p) { return glm::length(p / semiAxes); });
    const Mesh jitteredTorus =
        assignGradientNormals(makeTorus(60, 30, {.jitter = 0.3, .seed = seed}), torusField);
    const Mesh waves =
        assignGradientNormals(makeGrid(40, 40, {.jitter = 0.3, .seed = seed},
                                       [&](double x, double y) { return dvec3(x, y, getWaveHeight(x, y)); }),
                              [&](const dvec3& p) { return p.z - getWaveHeight(p.x, p.y); });
    const Mesh cylinder = assignGradientNormals(
        makeGrid(12, 4, {.wrapsU = true, .jitter = 0.25, .seed = seed},
                 [&](double u, double v) { return getCirclePoint(u) + dvec3(0, 0, 2 * v); }),
        [](const dvec3& p) { return std::hypot(p.x, p.y); });
    const dvec3 halfExtents(2, 1.5, 1);
    const auto evaluateBoxOutline = [&](double u, double radialOffset) {
        return dvec3(
            getFilletVertex(u, 3).first * dvec2(halfExtents) + radialOffset * getFilletVertex(u, 3).second,
            0);
    };
    const Mesh roundedBox =
        makeFilletedPrism(16, 3, evaluateBoxOutline, makeRoundedBoxField(halfExtents), seed);
    const auto evaluateFilletedCylinder = [](const dvec3& p) {
        return makeRoundedBoxField({1, 1, 1})({std::hypot(p.x, p.y), 0, p.z});
    };
    const auto getRampHeight = [](double x) {
        return x < 0.5 ? 0 : 0.8 - std::sqrt(0.64 - (x - 0.5) * (x - 0.5));
    };

    using enum SurfaceKind;
    return {
        {"ellipsoid, 2,000 random points", Smooth, ellipsoid},
        {"torus, 60 × 30 jittered", Smooth, jitteredTorus},
        {"torus of jittered quads", Smooth,
         assignGradientNormals(makeTorus(50, 24, {.usesQuads = true, .jitter = 0.3, .seed = seed}),
                               torusField)},
        {"open waves, jittered", Smooth, waves},
        {"coarse cylinder, 12 × 4 jittered", Smooth, cylinder},
        {"elliptic cylinder, 48 uneven strips", Extruded, makeEllipticCylinder(48, semiAxes.y, seed)},
        {"slab with filleted corners", Cad,
         makeFilletedSlab(3 + seed % 4, random.sampleUniform(0.2, 0.8), seed)},
        {"box with filleted edges", Cad, roundedBox},
        {"the same, rotated and rounded to 5 decimals", Cad,
         rotateAndQuantize(roundedBox, makeRoundedBoxField(halfExtents))},
        {"drum with filleted rims", Cad,
         makeFilletedPrism(
             24, 4, [&](double u, double radialOffset) { return getCirclePoint(u) * (1 + radialOffset); },
             evaluateFilletedCylinder, seed)},
        {"finely cut flat that curves up", Cad,
         assignGradientNormals(makeGrid(12, 8, {.seed = seed},
                                        [&](double x, double y) { return dvec3(x, y, getRampHeight(x)); }),
                               [&](const dvec3& p) { return p.z - getRampHeight(p.x); })},
        {"marching cubes of a blob", Extracted,
         assignGradientNormals(extractIsosurface(28, blobField), blobField)},
        {"ellipsoid, 2% noise", Noisy, addPositionNoise(ellipsoid, 0.02, random)},
        {"even torus, 1% noise", Noisy,
         addPositionNoise(assignGradientNormals(makeTorus(60, 24, {.seed = seed}), torusField), 0.01,
                          random)},
        {"open waves, 5% noise", Noisy, addPositionNoise(waves, 0.05, random)},
    };
}

double computeMeanErrorDegrees(const ExactSurface& surface, Weighting weighting) {
    Task task;
    const Mesh& mesh = surface.mesh;
    const Surface derivedSurface(mesh, task);
    const IndexedAttribute<vec3> computedNormals =
        computeNormals(derivedSurface, {weighting, kFullySmoothDegrees}, task);
    double errorSum = 0;
    for (Index point = 0; point < derivedSurface.topology->getPointCount(); ++point) {
        const Index corner = derivedSurface.topology->getPointCorners(point)[0];
        errorSum += computeAngleDegrees(computedNormals.at(corner), mesh.normals.at(corner));
    }
    return errorSum / static_cast<double>(derivedSurface.topology->getPointCount());
}

}  // namespace normalscope::testing
