// Usage: bench_core DIRECTORY [Google Benchmark options]. Times the core library and the competing C++
// libraries on the files written by bench_inputs.

#include "core/base/parallel.h"
#include "core/geometry/measure.h"
#include "core/geometry/pick.h"
#include "core/geometry/weld.h"
#include "core/normals/compute.h"
#include "core/normals/live_normals.h"
#include "core/normals/point_cloud.h"
#include "tests/support/files.h"

#include <assimp/Importer.hpp>
#include <benchmark/benchmark.h>
#include <meshoptimizer.h>

namespace normalscope::testing {
namespace {

void registerBenchmark(const char* name, auto workload) {
    benchmark::RegisterBenchmark(name,
                                 [workload](benchmark::State& state) {
                                     while (state.KeepRunning()) benchmark::DoNotOptimize(workload());
                                 })
        ->UseRealTime()
        ->Unit(benchmark::kMillisecond);
}

void runBenchmarks(const Path& inputDirectory) {
    Task task;
    const Scene scene = loadModel(inputDirectory / "large.ply")->scene;
    const Mesh& mesh = scene.meshes[0];
    const LiveNormals smoothNormals(recomputeSceneNormals(scene, {.crease = kFullySmoothDegrees}).meshes[0],
                                    Weighting::Uniform, task);
    registerBenchmark("smooth", [&] { return smoothNormals.computeNormals(mesh.positions); });
    registerBenchmark("creased", [&] { return recomputeSceneNormals(scene); });
    registerBenchmark("adaptive", [&] { return recomputeSceneNormals(scene, {Weighting::Adaptive}); });
    const Scene quadScene = loadModel(inputDirectory / "quads.obj")->scene;
    registerBenchmark("quads", [&] { return recomputeSceneNormals(quadScene); });
    SurfaceCache cache;
    std::ignore = cache.getSurface(0, mesh, task);
    registerBenchmark(
        "slider", [&] { return recomputeNormals(scene, {.recipe = {.crease = 30}, .cache = &cache}, task); });
    const Ray ray{computeBounds(mesh).getCenter(), {0, 0, 1}};
    registerBenchmark("pick", [&] { return pickScene(scene, evaluateInstances(scene), ray); });

    const Array<vec3> cornerPositions = gatherValues(mesh.positions, mesh.cornerVertices);
    registerBenchmark("weld", [&] { return weldVertices(cornerPositions); });
    registerBenchmark("weld by meshoptimizer", [&] {
        Array<Index> remap(cornerPositions.size());
        return meshopt_generateVertexRemap(remap.data(), nullptr, cornerPositions.size(),
                                           cornerPositions.data(), cornerPositions.size(), sizeof(vec3));
    });
    registerBenchmark("parse", [&] { return loadModel(inputDirectory / "large.obj"); });
    registerBenchmark("parse by Assimp", [&] {
        return Assimp::Importer().ReadFile(inputDirectory / "large.obj", 0) != nullptr;
    });

    const Buffer<vec3> cloud = loadModel(inputDirectory / "cloud.ply")->scene.meshes[0].positions;
    registerBenchmark("cloud", [&] { return estimatePointNormals(cloud, {}, task); });
    const Scene sydney = loadModel(getAssimpModelPath("MD2/sydney.md2"))->scene;
    registerBenchmark("md2", [&] { return recomputeSceneNormals(sydney); });
    const Mesh millionTriangleMesh = recomputeSceneNormals(makeScene(makeTorus(1000, 500))).meshes[0];
    const LiveNormals liveNormals(millionTriangleMesh, Weighting::Angle, task);
    registerBenchmark("deforming", [&] { return liveNormals.computeNormals(millionTriangleMesh.positions); });
    benchmark::RunSpecifiedBenchmarks();
}

}  // namespace
}  // namespace normalscope::testing

int main(int argc, char** argv) {
    benchmark::Initialize(&argc, argv);
    if (argc < 2) return 2;
    normalscope::testing::runBenchmarks(argv[1]);
}
