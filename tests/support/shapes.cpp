#include "tests/support/shapes.h"

#include "core/base/parallel.h"
#include "core/geometry/triangulate.h"

#include <glm/ext/matrix_transform.hpp>

#include <map>
#include <numbers>
#include <set>

namespace normalscope::testing {

double Random::sampleGaussian() {
    const double radius = std::sqrt(-2 * std::log(1 - sampleUniform()));
    return radius * std::cos(2 * std::numbers::pi * sampleUniform());
}

Mesh makeMesh(const std::vector<vec3>& positions, const Polygons& polygons) {
    Array<Index> cornerVertices;
    Array<Index> faceOffsets{0};
    for (const Polygon& polygon : polygons) {
        cornerVertices.append_range(polygon);
        faceOffsets.push_back(static_cast<Index>(cornerVertices.size()));
    }
    Mesh mesh;
    mesh.name = "mesh";
    mesh.positions = Array<vec3>(positions.begin(), positions.end());
    if (cornerVertices.size() != 3 * polygons.size()) mesh.faceOffsets = std::move(faceOffsets);
    mesh.cornerVertices = std::move(cornerVertices);
    return mesh;
}

Polygons getPolygons(const Mesh& mesh) {
    Polygons polygons;
    for (Index f = 0; f < mesh.getFaceCount(); ++f) {
        polygons.emplace_back(mesh.cornerVertices.data() + mesh.getFirstCorner(f),
                              mesh.cornerVertices.data() + mesh.getFirstCorner(f + 1));
    }
    return polygons;
}

Scene makeScene(const Mesh& mesh) {
    Scene scene;
    scene.addMeshNode(mesh);
    return scene;
}

Mesh makeBox(const vec3& boundsMin, const vec3& boundsMax) {
    std::vector<vec3> positions(8);
    for (int i = 0; i < 8; ++i)
        positions[i] = glm::mix(boundsMin, boundsMax, glm::bvec3(i & 1, i & 2, i & 4));
    return makeMesh(positions,
                    {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}});
}

Mesh makeGrid(Index columnCount, Index rowCount, const GridOptions& options,
              const std::function<dvec3(double, double)>& evaluatePosition) {
    Random random(options.seed);
    const Index width = columnCount + (options.wrapsU ? 0 : 1);
    const Index height = rowCount + (options.wrapsV ? 0 : 1);
    Array<vec3> positions;
    for (Index y = 0; y < height; ++y) {
        for (Index x = 0; x < width; ++x) {
            const dvec2 jitterOffset{random.sampleUniform(-1, 1), random.sampleUniform(-1, 1)};
            positions.emplace_back(evaluatePosition((x + options.jitter * jitterOffset.x) / columnCount,
                                                    (y + options.jitter * jitterOffset.y) / rowCount));
        }
    }
    Array<Index> cornerVertices;
    for (Index y = 0; y < rowCount; ++y) {
        for (Index x = 0; x < columnCount; ++x) {
            const auto getVertexIndex = [&](Index dx, Index dy) {
                return (y + dy) % height * width + (x + dx) % width;
            };
            std::array quad{getVertexIndex(0, 0), getVertexIndex(1, 0), getVertexIndex(1, 1),
                            getVertexIndex(0, 1)};
            if (random.sampleIndex(2) == 1) std::rotate(quad.begin(), quad.begin() + 1, quad.end());
            cornerVertices.append_range(quad);
            if (!options.usesQuads) cornerVertices.insert(cornerVertices.end(), {quad[0], quad[2]});
        }
    }
    Mesh mesh = makeMesh({}, {});
    mesh.positions = std::move(positions);
    mesh.cornerVertices = std::move(cornerVertices);
    if (options.usesQuads) {
        mesh.faceOffsets =
            generateArray(std::size_t{columnCount} * rowCount + 1, [](Index face) { return 4 * face; });
    }
    return mesh;
}

Mesh makeTorus(Index columnCount, Index rowCount, GridOptions options) {
    options.wrapsU = options.wrapsV = true;
    return makeGrid(columnCount, rowCount, options, [](double u, double v) {
        const dvec2 angles = 2 * std::numbers::pi * dvec2(u, v);
        return dvec3(dvec2(std::cos(angles.x), std::sin(angles.x)) * (2 + 0.7 * std::cos(angles.y)),
                     0.7 * std::sin(angles.y));
    });
}

Mesh makeRandomSphere(Index pointCount, unsigned seed) {
    Random random(seed);
    std::vector<vec3> positions(pointCount);
    std::ranges::generate(positions, [&] { return random.sampleDirection(); });
    Polygons hull{{0, 1, 2}, {0, 2, 1}};
    for (Index v = 3; v < pointCount; ++v) {
        std::set<std::pair<Index, Index>> removedEdges;
        std::erase_if(hull, [&](const Polygon& f) {
            const dvec3 a = positions[f[0]];
            if (glm::dot(glm::cross(dvec3(positions[f[1]]) - a, dvec3(positions[f[2]]) - a),
                         dvec3(positions[v]) - a) <= 0) {
                return false;
            }
            removedEdges.insert({{f[0], f[1]}, {f[1], f[2]}, {f[2], f[0]}});
            return true;
        });
        for (const auto& [from, to] : removedEdges) {
            if (!removedEdges.contains({to, from})) hull.push_back({from, to, v});
        }
    }
    return makeMesh(positions, hull);
}

Mesh extractIsosurface(int cellsPerAxis, const std::function<double(const dvec3&)>& field) {
    std::vector<vec3> positions;
    std::map<std::array<int, 3>, Index> edgeVertices;
    const auto getNodePosition = [&](const glm::ivec3& node) {
        return dvec3(node) * (2.0 / cellsPerAxis) - 1.0;
    };
    const auto getEdgeVertex = [&](const glm::ivec3& a, const glm::ivec3& b) {
        const auto [entry, isNew] =
            edgeVertices.try_emplace({a.x + b.x, a.y + b.y, a.z + b.z}, static_cast<Index>(positions.size()));
        if (isNew) {
            positions.emplace_back(glm::mix(
                getNodePosition(a), getNodePosition(b),
                field(getNodePosition(a)) / (field(getNodePosition(a)) - field(getNodePosition(b)))));
        }
        return entry->second;
    };
    const Mesh cube = makeBox();
    Polygons triangles;
    for (int cell = 0; cell < cellsPerAxis * cellsPerAxis * cellsPerAxis; ++cell) {
        // Instead of a case table, each cube face contributes segments, which are linked into loops.
        std::map<Index, Index> nextVertex;
        for (const Polygon& cubeFace : getPolygons(cube)) {
            const auto getNode = [&](int i) {
                return glm::ivec3(cell % cellsPerAxis, cell / cellsPerAxis % cellsPerAxis,
                                  cell / cellsPerAxis / cellsPerAxis) +
                       glm::ivec3(cube.positions[cubeFace[i % 4]]);
            };
            const auto isInside = [&](int i) { return field(getNodePosition(getNode(i))) < 0; };
            for (int i = 0; i < 4; ++i) {
                if (isInside(i) || !isInside(i + 1)) continue;
                int last = i + 1;
                while (isInside(last + 1)) ++last;
                const Index from = getEdgeVertex(getNode(i), getNode(i + 1));
                nextVertex[from] = getEdgeVertex(getNode(last), getNode(last + 1));
            }
        }
        while (!nextVertex.empty()) {
            Polygon loop;
            for (Index v = nextVertex.begin()->first; nextVertex.contains(v);
                 v = nextVertex.extract(v).mapped()) {
                loop.push_back(v);
            }
            for (std::size_t i = 2; i < loop.size(); ++i) {
                triangles.push_back({loop[0], loop[i - 1], loop[i]});
            }
        }
    }
    return makeMesh(positions, triangles);
}

Scene makeSkinnedStrip() {
    Mesh mesh = makeGrid(2, 1, {.usesQuads = true}, [](double u, double v) { return dvec3(2 * u, v, 0); });
    mesh.normals = mesh.makePerVertexAttribute<vec3>(makeFilledArray(mesh.getVertexCount(), vec3(0, 0, 1)));
    const auto getJointWeights = [&](Index v) {
        return vec4(1 - mesh.positions[v].x / 2, mesh.positions[v].x / 2, 0, 0);
    };
    mesh.jointInfluences = {{makeFilledArray(mesh.getVertexCount(), glm::u16vec4(0, 1, 0, 0)),
                             generateArray(mesh.getVertexCount(), getJointWeights)}};
    Scene scene = makeScene(mesh);
    scene.nodes.edit(0).skin = 0;
    scene.nodes.append({.name = "root"});
    scene.nodes.append({.name = "hinge", .parent = 1, .translation = {1, 0, 0}});
    scene.skins = {{{1, 2}, {dmat4(1), glm::translate(dmat4(1), dvec3(-1, 0, 0))}}};
    const float sqrtHalf = std::sqrt(0.5F);
    scene.clips = {{"fold",
                    {{2,
                      AnimationChannel::Property::Rotation,
                      AnimationChannel::Interpolation::Linear,
                      {0, 1},
                      {0, 0, 0, 1, 0, -sqrtHalf, 0, sqrtHalf}}},
                    0,
                    1,
                    2}};
    return scene;
}

Mesh transformPositions(Mesh mesh, const std::function<dvec3(const dvec3&)>& transform) {
    Array<vec3> positions;
    for (const vec3& position : mesh.positions) positions.emplace_back(transform(position));
    mesh.positions = std::move(positions);
    return mesh;
}

Mesh toTriangleMesh(const Mesh& mesh) {
    Mesh result = makeMesh({mesh.positions.begin(), mesh.positions.end()}, {});
    result.cornerVertices = computeTriangleIndices(mesh, mesh.cornerVertices);
    return result;
}

Mesh concatenateMeshes(std::span<const Mesh> meshes) {
    std::vector<vec3> positions;
    Polygons polygons;
    for (const Mesh& mesh : meshes) {
        for (Polygon polygon : getPolygons(mesh)) {
            for (Index& vertex : polygon) vertex += static_cast<Index>(positions.size());
            polygons.push_back(polygon);
        }
        positions.append_range(mesh.positions);
    }
    return makeMesh(positions, polygons);
}

Mesh makeStrips(Index stripCount, Index quadCount, const dvec2& extent) {
    Random random(1);
    std::vector<Mesh> strips;
    for (Index i = 0; i < stripCount; ++i) {
        const dvec3 origin = random.sampleDirection() * std::cbrt(random.sampleUniform());
        const dvec3 along = random.sampleDirection();
        const dvec3 across = glm::normalize(glm::cross(along, random.sampleDirection()));
        strips.push_back(makeGrid(1, quadCount, {}, [&](double u, double v) {
            return origin + u * extent.x * across + extent.y * (v * along - dvec3(0, 0.3 * v * v, 0));
        }));
    }
    return concatenateMeshes(strips);
}

}  // namespace normalscope::testing
