// Usage: bench_normal_maps [--rebake] MODEL... Prints one line for each normal map: its width, the time to
// analyze it, its kind, and its kind with green inverted. --rebake adds the time and the error of re-encoding
// it for a recompute at 60° by area.

#include "core/diagnose/normal_maps.h"

#include "core/base/stopwatch.h"
#include "core/edit/rebake.h"
#include "core/io/model.h"
#include "core/normals/mesh_tangents.h"
#include "core/normals/recompute.h"
#include "core/normals/tangents.h"

#include <print>
#include <ranges>

namespace normalscope {
namespace {

constexpr auto kKindNames = getEnumNames(NormalMapKind{});

/// Returns the object-space normal at each covered texel, in the order of the triangles.
std::vector<vec3> computeShadingNormals(const Scene& scene, Index image, Task& task) {
    const DecodedImage pixels = decodeImage(scene.images[image].bytes).value();
    const glm::ivec2 size(pixels.width, pixels.height);
    const std::vector<NormalMapUser> users = findNormalMapUsers(scene)[image];
    std::vector<vec3> normals;
    for (const NormalMapUser& user : users) {
        const Mesh mesh =
            addMissingTangents(scene, Surface(fillMissingNormals(scene.meshes[user.mesh], task), task));
        std::vector<TexelTriangle> triangles;
        std::vector<std::array<Index, 3>> corners;
        appendUserTriangles(mesh, user, size, triangles, corners);
        for (const TexelTriangle& triangle : triangles) {
            rasterizeTriangle(triangle, {0, 0}, size, [&](int x, int y, const vec3& weights) {
                const auto interpolate = [&](const auto& attribute) {
                    const auto [a, b, c] = corners[triangle.id];
                    return attribute.at(a) * weights.x + attribute.at(b) * weights.y +
                           attribute.at(c) * weights.z;
                };
                const vec3 normal = glm::normalize(interpolate(mesh.normals));
                const vec4 tangent(glm::normalize(vec3(interpolate(mesh.tangents))),
                                   interpolate(mesh.tangents).w);
                normals.push_back(mat3(tangent, computeBitangent(normal, tangent), normal) *
                                  (decodeNormal(pixels.rgba[std::size_t(y) * size.x + x]) *
                                   vec3(vec2(user.material->normalScale), 1)));
            });
        }
    }
    return normals;
}

std::string measureRebake(const Scene& scene, Index image, Task& task) {
    Scene edited = recomputeNormals(scene, {{Weighting::Area, 60}}, task);
    for (Material& material : edited.materials) material.isUnlit = material.normalMap.image != image;
    std::vector<std::string> warnings;
    const Stopwatch stopwatch;
    const Scene rebaked = rebakeNormalMaps(scene, edited, warnings, task);
    const double milliseconds = stopwatch.getElapsedMilliseconds();
    if (!isImageReplaced(scene, rebaked, image)) return warnings.empty() ? "unchanged" : "refused";
    std::vector<double> errors;
    for (const auto [a, b] : std::views::zip(computeShadingNormals(scene, image, task),
                                             computeShadingNormals(rebaked, image, task))) {
        if (isValidDirection(a) && isValidDirection(b)) errors.push_back(computeAngleDegrees(a, b));
    }
    std::ranges::sort(errors);
    return std::format("{}\t{:.0f} ms\tmean {:.2f}\tp99 {:.2f}", warnings.empty() ? "exact" : "partial",
                       milliseconds,
                       std::ranges::fold_left(errors, 0.0, std::plus()) / static_cast<double>(errors.size()),
                       errors[errors.size() * 99 / 100]);
}

void measureModel(const Path& path, bool measuresRebake) {
    Task task;
    const Scene scene = readModel(path, task).scene;
    const std::vector<std::vector<NormalMapUser>> users = findNormalMapUsers(scene);
    for (Index i = 0; i < users.size(); ++i) {
        std::optional<DecodedImage> pixels =
            users[i].empty() ? std::nullopt : decodeImage(scene.images[i].bytes);
        if (!pixels) continue;
        const Stopwatch stopwatch;
        const NormalMapStatistics statistics = NormalMapAnalysis(*pixels).sumBlocks();
        const double milliseconds = stopwatch.getElapsedMilliseconds();
        NormalMapCache cache;
        const NormalMapDiagnosis diagnosis = diagnoseNormalMap(scene, i, users[i], cache);
        Scene inverted = scene;
        for (glm::u8vec4& texel : pixels->rgba) texel.g = 255 - texel.g;
        inverted.images[i].bytes = encodePng(*pixels);
        std::println("{}\t{}\t{}\t{:.0f} ms\t{}\t{}\t{}\tdetail {:.4f}\tcorrelation {:.2f}\t{}",
                     path.stem().string(), scene.images[i].name, pixels->width, milliseconds,
                     kKindNames.at(std::to_underlying(diagnosis.kind)),
                     kKindNames.at(std::to_underlying(diagnoseNormalMap(inverted, i, users[i], cache).kind)),
                     diagnosis.invertedChannel ? "finding" : "-",
                     std::abs(statistics.curlSum[0]) / statistics.sampleCount,
                     statistics.curlSum[0] / statistics.curlWeight[0],
                     measuresRebake ? measureRebake(scene, i, task) : "");
    }
}

}  // namespace
}  // namespace normalscope

int main(int argc, char** argv) {
    const bool measuresRebake = argc > 1 && std::string_view(argv[1]) == "--rebake";
    for (int i = measuresRebake ? 2 : 1; i < argc; ++i) normalscope::measureModel(argv[i], measuresRebake);
}
