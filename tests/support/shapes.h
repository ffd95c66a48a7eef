#pragma once

#include "core/scene/scene.h"

#include <functional>
#include <random>

/// Procedural meshes. The same seed produces the same mesh with any standard library.
namespace normalscope::testing {

using Polygon = std::vector<Index>;
using Polygons = std::vector<Polygon>;

class Random {
public:
    explicit Random(unsigned seed) : engine_(seed) {}
    double sampleUniform(double min = 0, double max = 1) {
        return min + (max - min) * static_cast<double>(engine_()) / 4294967296.0;
    }
    Index sampleIndex(std::size_t upperBound) { return static_cast<Index>(engine_() % upperBound); }
    double sampleGaussian();
    dvec3 sampleDirection() {
        return glm::normalize(dvec3{sampleGaussian(), sampleGaussian(), sampleGaussian()});
    }
    template <class Container>
    void shuffle(Container& values) {
        for (std::size_t i = values.size(); i > 1; --i) std::swap(values[i - 1], values[sampleIndex(i)]);
    }

private:
    std::mt19937 engine_;
};

[[nodiscard]] Mesh makeMesh(const std::vector<vec3>& positions, const Polygons& polygons);
[[nodiscard]] Polygons getPolygons(const Mesh& mesh);
[[nodiscard]] Scene makeScene(const Mesh& mesh);

/// Six outward-facing quads.
[[nodiscard]] Mesh makeBox(const vec3& boundsMin = vec3(0), const vec3& boundsMax = vec3(1));

struct GridOptions {
    bool wrapsU = false;
    bool wrapsV = false;
    bool usesQuads = false;  ///< If false, each cell is split into two triangles along a random diagonal
    double jitter = 0;       ///< Maximum random vertex offset, in cells
    unsigned seed = 1;
};

/// Tessellates the parametric surface over u and v in [0, 1]. Face normals point along ∂u × ∂v.
[[nodiscard]] Mesh makeGrid(Index columnCount, Index rowCount, const GridOptions& options,
                            const std::function<dvec3(double, double)>& evaluatePosition);
/// A torus around the z axis, with major radius 2 and minor radius 0.7.
[[nodiscard]] Mesh makeTorus(Index columnCount, Index rowCount, GridOptions options = {});
/// The convex hull of random points on the unit sphere.
[[nodiscard]] Mesh makeRandomSphere(Index pointCount, unsigned seed);
/// Extracts the zero isosurface of `field` in [-1, 1]³ by marching cubes. Normals point to the positive side.
[[nodiscard]] Mesh extractIsosurface(int cellsPerAxis, const std::function<double(const dvec3&)>& field);

/// Random drooping strips of `quadCount` quads, `extent.x` wide and `extent.y` long, rooted in the unit ball.
[[nodiscard]] Mesh makeStrips(Index stripCount, Index quadCount, const dvec2& extent);

/// Two unit quads along x, facing +z. In frame 1 of the clip, a joint rotates the second quad up by 90°.
[[nodiscard]] Scene makeSkinnedStrip();

[[nodiscard]] Mesh transformPositions(Mesh mesh, const std::function<dvec3(const dvec3&)>& transform);
[[nodiscard]] Mesh toTriangleMesh(const Mesh& mesh);
/// Returns the faces of `meshes` in one mesh, without shared vertices.
[[nodiscard]] Mesh concatenateMeshes(std::span<const Mesh> meshes);
[[nodiscard]] inline Mesh concatenateMeshes(const Mesh& a, const Mesh& b) {
    return concatenateMeshes(std::array{a, b});
}

}  // namespace normalscope::testing
