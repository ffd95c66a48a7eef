// Usage: bench_frames MODEL... Prints the least time of a full-quality frame and of a draft frame, at 1280 ×
// 720, with Phong and with PBR shading.

#include "core/base/stopwatch.h"
#include "core/io/model.h"
#include "ui/render/headless.h"

#include <print>

int main(int argc, char** argv) {
    using namespace normalscope;
    constexpr int kFrameCount = 6;
    HeadlessRenderer renderer;
    Task task;
    for (int i = 1; i < argc; ++i) {
        const auto scene = std::make_shared<const Scene>(readModel(argv[i], task).scene);
        std::print("{}", Path(argv[i]).stem().string());
        for (const ShadingMode mode : {ShadingMode::Phong, ShadingMode::Pbr}) {
            RenderRequest request{
                .viewSettings = {.shadingMode = mode, .arrowStyle = {ArrowKind::None}, .showGrid = false},
                .size = {1280, 720}};
            DrawRequirements requirements = DrawRequirements::fromViewSettings(request.viewSettings);
            requirements.needsLodMeshes = true;
            request.drawScene = buildDrawScene(scene, scene, requirements, task);
            request.camera = request.computeFittedCamera(request.getAspectRatio());
            for (const bool isDraft : {false, true}) {
                request.isDraft = isDraft;
                double leastMs = std::numeric_limits<double>::infinity();
                for (int frame = 0; frame < kFrameCount; ++frame) {
                    const Stopwatch stopwatch;
                    std::ignore = renderer.render(request);
                    leastMs = std::min(leastMs, stopwatch.getElapsedMilliseconds());
                }
                std::print("\t{}{} {:.1f} ms", getEnumName(mode), isDraft ? " draft" : "", leastMs);
            }
        }
        std::println("");
    }
}
