// Usage: bench_inputs DIRECTORY TRIANGLES [MODEL]. Writes one mesh in every format that the benchmark times:
// the largest mesh of MODEL, or a generated mesh by default.

#include "core/base/parallel.h"
#include "tests/support/files.h"
#include "ui/render/image_file.h"

#include <format>

namespace normalscope::testing {
namespace {

Mesh makeDisplacedTorus(double triangleCount, bool usesQuads) {
    const auto rowCount = static_cast<Index>(std::sqrt(triangleCount / 5));
    return transformPositions(
        makeTorus(rowCount * 5 / 2, rowCount, {.usesQuads = usesQuads, .jitter = 0.2}), [](const dvec3& p) {
            return p + 0.06 * glm::sin(7.0 * dvec3(p.y, p.z, p.x)) + dvec3(0, 0, 0.5 * std::abs(p.x));
        });
}

Mesh shuffleVertices(Mesh mesh) {
    Random random(1);
    Array<Index> permutation = makeIota(mesh.getVertexCount());
    random.shuffle(permutation);
    Array<vec3> positions(permutation.size());
    forEachIndex(permutation.size(), [&](Index v) { positions[permutation[v]] = mesh.positions[v]; });
    mesh.positions = std::move(positions);
    mesh.cornerVertices = gatherValues(permutation, mesh.cornerVertices);
    return mesh;
}

/// A typical game or scan asset: a medium-sized mesh with a large, noisy texture.
Scene makeTexturedScene() {
    constexpr int kTextureSize = 4096;
    QImage image(kTextureSize, kTextureSize, QImage::Format_RGB32);
    Random random(1);
    for (int y = 0; y < kTextureSize; ++y) {
        for (int x = 0; x < kTextureSize; ++x) {
            const auto noise = static_cast<int>(random.sampleIndex(24));
            image.setPixel(x, y, qRgb(x % 200 + noise, y % 150 + noise, (x + y) / 40 + noise));
        }
    }
    Mesh mesh = makeDisplacedTorus(100'000, false);
    mesh.uvSets = {mesh.makePerVertexAttribute<vec2>(generateArray(
        mesh.getVertexCount(), [&](Index v) { return vec2(mesh.positions[v]) / 6.0F + 0.5F; }))};
    mesh.submeshes = {{0, 0}};
    Scene scene = makeScene(mesh);
    scene.images = {{"grain.jpg", toBytes(encodeImage(image, "jpg").toStdString())}};
    scene.materials.emplace_back().diffuseMap.image = 0;
    return recomputeSceneNormals(scene);
}

void writeInputs(const Path& outputDirectory, double triangleCount, const char* sourcePath) {
    const auto writeScene = [&](const Scene& scene, const std::string& name, bool isAscii = false) {
        saveScene(scene, outputDirectory / name, {.useAscii = isAscii});
    };
    const Mesh mesh = sourcePath == nullptr
                          ? makeDisplacedTorus(triangleCount, false)
                          : toTriangleMesh(std::ranges::max(loadModel(sourcePath)->scene.meshes, {},
                                                            &Mesh::getTriangleCount));
    for (const char* name : {"large.ply", "large.obj", "large.stl"}) writeScene(makeScene(mesh), name);
    writeScene(recomputeSceneNormals(makeScene(mesh), {.crease = kFullySmoothDegrees}), "large.glb");
    writeScene(makeScene(shuffleVertices(mesh)), "shuffled.ply");
    writeScene(makeScene(makeDisplacedTorus(triangleCount, true)), "quads.obj");
    writeScene(makeScene(mesh), "text.ply", true);
    writeScene(makeScene(makeDisplacedTorus(triangleCount / 4, false)), "text.stl", true);
    writeScene(makeScene(makeDisplacedTorus(1e7, false)), "scan.ply");
    for (const char* name : {"scale_1x.ply", "scale_1x.obj"})
        writeScene(makeScene(makeDisplacedTorus(4.4e6, false)), name);
    writeScene(makeScene(makeDisplacedTorus(1e5, false)), "transfer_target.obj");
    writeScene(makeScene(makeDisplacedTorus(1e6, false)), "edit.glb");
    writeScene(makeScene(makeDisplacedTorus(44e6, false)), "scale_10x.ply");
    writeScene(makeScene(makeDisplacedTorus(1000, true)), "small.obj");

    writeScene(makeTexturedScene(), "textured.glb");

    Mesh cloud = makeMesh({}, {});
    cloud.positions = shuffleVertices(makeTorus(800, 300, {.jitter = 0.5})).positions;
    cloud.points = makeIota(cloud.getVertexCount());
    writeScene(makeScene(cloud), "cloud.ply");

    Scene manyMeshScene;
    for (int i = 0; i < 20'000; ++i) {
        manyMeshScene.addMeshNode(transformPositions(
            makeTorus(8, 6, {.seed = static_cast<unsigned>(i)}),
            [&](const dvec3& p) { return p + 6.0 * dvec3(glm::ivec3(i % 30, i / 30 % 30, i / 900)); }));
    }
    writeScene(manyMeshScene, "many_meshes.glb");
    for (int i = 0; i < 1000; ++i)
        writeScene(makeScene(makeDisplacedTorus(1000 + i, true)), std::format("batch/{}.obj", i));
}

}  // namespace
}  // namespace normalscope::testing

int main(int argc, char** argv) {
    if (argc < 3) return 2;
    normalscope::testing::writeInputs(argv[1], std::strtod(argv[2], nullptr), argv[3]);
}
