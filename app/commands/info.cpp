#include "app/batch.h"
#include "core/base/text.h"
#include "core/geometry/measure.h"
#include "core/geometry/watertight.h"
#include "core/normals/detect_settings.h"
#include "core/scene/units.h"

namespace normalscope {
namespace {

using Json = nlohmann::ordered_json;

void addDetectedSettings(const Scene& scene, JobResult& result, Task& task) {
    const std::optional<DetectedSettings> detected = detectNormalSettings(scene.meshes, task);
    result.json["recipe"] = nullptr;
    result.stdoutLines.push_back("  normals    " + describeDetectedSettings(detected));
    if (!detected || !detected->reproducesNormals) return;
    result.json["recipe"] = {{"weighting", getEnumName(detected->settings.weighting)},
                             {"crease", detected->settings.crease},
                             {"edges", getEnumName(detected->settings.hardEdgeRule)},
                             {"mean_error_deg", detected->meanErrorDegrees}};
}

void addModelInfo(const Model& model, JobResult& result, Task& task) {
    const Scene& scene = model.scene;
    const SceneStatistics statistics = computeSceneStatistics(scene);
    const dvec3 boundsMin = statistics.bounds.empty() ? dvec3(0) : statistics.bounds.min;
    const dvec3 boundsMax = statistics.bounds.empty() ? dvec3(0) : statistics.bounds.max;
    const bool isClosed = isWatertight(scene, task);
    result.json.update(Json{{"format", model.extension},
                            {"meshes", scene.meshes.size()},
                            {"vertices", statistics.vertexCount},
                            {"faces", statistics.faceCount},
                            {"triangles", statistics.triangleCount},
                            {"bounds",
                             {{"min", {boundsMin.x, boundsMin.y, boundsMin.z}},
                              {"max", {boundsMax.x, boundsMax.y, boundsMax.z}}}},
                            {"area", statistics.area},
                            {"volume", statistics.volume},
                            {"watertight", isClosed},
                            {"unit_meters", scene.metersPerUnit ? Json(*scene.metersPerUnit) : Json()},
                            {"up_axis", scene.declaresUpAxis ? Json(getEnumName(scene.upAxis)) : Json()},
                            {"frames", getTotalFrameCount(scene)},
                            {"clips", Json::array()}});
    result.stdoutLines = {
        std::format("{} ({})", model.path.string(), model.extension),
        std::format(
            "  geometry   {}, {}, {}, {} as drawn", formatCount(scene.meshes.size(), "mesh", "meshes"),
            formatCount(statistics.vertexCount, "vertex", "vertices"),
            formatCount(statistics.faceCount, "face"), formatCount(statistics.triangleCount, "triangle")),
        std::format("  bounds     {:.7g} {:.7g} {:.7g} to {:.7g} {:.7g} {:.7g}", boundsMin.x, boundsMin.y,
                    boundsMin.z, boundsMax.x, boundsMax.y, boundsMax.z),
        std::format("  size       {}, area {:.6g}, volume {:.6g}, {}watertight",
                    describeDimensions(scene, boundsMax - boundsMin), statistics.area, statistics.volume,
                    isClosed ? "" : "not "),
        std::format("  materials  {}, with {}", scene.materials.size(),
                    formatCount(scene.images.size(), "texture"))};
    addDetectedSettings(scene, result, task);
    for (std::size_t firstFrame = 0; const Clip& clip : scene.clips) {
        result.json["clips"].push_back({{"name", clip.name}, {"frames", clip.frameCount}});
        result.stdoutLines.push_back(std::format("  clip       {}: {} from frame {}", clip.name,
                                                 formatCount(clip.frameCount, "frame"), firstFrame));
        firstFrame += clip.frameCount;
    }
}

}  // namespace

ExitStatus runInfo(const Arguments& arguments) {
    const std::vector<InputFile> inputs = findInputFiles(arguments.inputPaths);
    return runBatch(arguments, inputs, [&](std::size_t i, JobResult& result, Task& task) {
        addModelInfo(readInputModel(inputs[i].path, result, task), result, task);
    });
}

}  // namespace normalscope
