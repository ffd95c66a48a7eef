#include "app/batch.h"
#include "core/base/text.h"
#include "core/diagnose/check.h"
#include "ui/render/headless.h"
#include "ui/render/image_file.h"

#include <map>
#include <set>

namespace normalscope {
namespace {

Scene applyPresetToAllMaterials(Scene scene, const Material& preset) {
    scene.addDefaultMaterial();
    for (Material& material : scene.materials) {
        material.pbr.reset();
        material = applyMaterialPreset(material, preset);
    }
    return scene;
}

/// Renders `request` with a tint on the faces that the winding check reports.
QImage renderWithFaceMarks(HeadlessRenderer& renderer, RenderRequest request, Task& task) {
    const Scene& scene = *request.drawScene->scene;
    constexpr std::size_t kLargeTriangleCount = 500'000;
    // Marks change only visible back faces. For a large scene, a frame that tints them all costs much less
    // than the check. That mode skips translucent materials, which marks do not.
    const auto isOpaque = [](const Material& material) { return material.opacity >= 1; };
    QImage unmarkedImage;
    if (request.drawScene->triangleCount >= kLargeTriangleCount &&
        std::ranges::all_of(scene.materials, isOpaque)) {
        unmarkedImage = renderer.render(request);
        RenderRequest tintedRequest = request;
        tintedRequest.viewSettings.backFaceMode = BackFaceMode::Tint;
        if (renderer.render(tintedRequest) == unmarkedImage) return unmarkedImage;
    }
    request.faceMarks = {scene, checkScene(scene, task, {.scope = CheckScope::Winding})};
    task.beginStage("Rendering");
    return request.faceMarks.empty() && !unmarkedImage.isNull() ? unmarkedImage : renderer.render(request);
}

/// In a directory, each image is named after its model. Models with one stem keep their extensions.
std::vector<Path> resolveImagePaths(const Arguments& arguments, const std::vector<InputFile>& inputs) {
    const Path& output = arguments.outputPath;
    if (arguments.inputPaths.size() == 1 && !std::filesystem::is_directory(arguments.inputPaths[0]) &&
        !std::filesystem::is_directory(output) && output.has_filename()) {
        validateImagePath(output);
        return {output};
    }
    if (!std::filesystem::is_directory(output) &&
        (std::filesystem::exists(output) ||
         std::ranges::contains(std::array{"png", "jpg", "jpeg"}, getFileExtension(output)))) {
        throwError(ErrorCode::InvalidArgument,
                   "the output {} must be a directory when there are multiple inputs",
                   quoteText(output.string()));
    }
    std::map<Path, std::size_t> stemCounts;
    for (const InputFile& input : inputs) ++stemCounts[Path(input.relativePath).replace_extension()];
    std::vector<Path> paths;
    std::set<Path> usedPaths;
    for (const InputFile& input : inputs) {
        const Path stem = Path(input.relativePath).replace_extension();
        paths.push_back((output / (stemCounts[stem] > 1 ? input.relativePath : stem)) += ".png");
        if (!usedPaths.insert(paths.back()).second)
            throwError(ErrorCode::InvalidArgument, "several inputs would be written to {}",
                       quoteText(paths.back().string()));
    }
    return paths;
}

}  // namespace

ExitStatus runRender(const Arguments& arguments) {
    const std::vector<InputFile> inputs = findInputFiles(arguments.inputPaths);
    const std::vector<Path> imagePaths = resolveImagePaths(arguments, inputs);
    RenderRequest baseRequest{.viewSettings = arguments.viewSettings,
                              .size = {arguments.width, arguments.height}};

    HeadlessRenderer renderer;
    if (!arguments.lightingPresetPath.empty())
        baseRequest.viewSettings.lighting = readLightingPreset(arguments.lightingPresetPath);
    const auto materialPreset = arguments.materialPresetPath.empty()
                                    ? std::nullopt
                                    : std::optional(readMaterialPreset(arguments.materialPresetPath));

    return runBatch(arguments, inputs, [&](std::size_t i, JobResult& result, Task& task) {
        const Model model = readInputModel(inputs[i].path, result, task);
        model.checkNotSidecarFile(imagePaths[i]);
        // A derived name may be that of another model's texture.
        if (imagePaths[i] != arguments.outputPath && std::filesystem::exists(imagePaths[i]) &&
            !isRenderedImage(imagePaths[i])) {
            throwError(ErrorCode::InvalidArgument,
                       "{} exists and is not an earlier render; specify another output directory",
                       quoteText(imagePaths[i].string()));
        }
        RenderRequest request = baseRequest;
        const auto scene = std::make_shared<const Scene>(
            materialPreset ? applyPresetToAllMaterials(model.scene, *materialPreset) : model.scene);
        request.viewSettings.shadingMode = arguments.shadingMode.value_or(getDefaultShadingMode(*scene));

        if (arguments.frameIndex) request.animationTime = toAnimationTime(*scene, *arguments.frameIndex);
        request.drawScene =
            buildDrawScene(scene, scene, DrawRequirements::fromViewSettings(request.viewSettings), task);
        for (const std::string& warning : request.drawScene->listWarnings()) result.addWarning(warning);
        request.camera.upAxis = arguments.upAxis.value_or(scene->upAxis);
        request.camera.setStandardView(arguments.standardView);
        request.camera = request.computeFittedCamera(request.getAspectRatio());
        task.beginStage("Rendering");
        writeImage(imagePaths[i], usesFaceMarks(request.viewSettings)
                                      ? renderWithFaceMarks(renderer, request, task)
                                      : renderer.render(request));
        result.json.update(nlohmann::ordered_json{
            {"output", imagePaths[i].string()}, {"width", arguments.width}, {"height", arguments.height}});
        result.stdoutLines.push_back(std::format("{} → {}", model.path.string(), imagePaths[i].string()));
    });
}

}  // namespace normalscope
