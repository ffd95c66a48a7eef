// Usage: bench_sweep OUTPUT_DIRECTORY "EXTENSION..." MODEL... Exports each model after `convert`, `recompute`
// and `fix` to each format, or to its own for the extension "same". Prints every output that contradicts its
// report, and every refusal.

#include "core/base/text.h"
#include "core/repair/repair.h"
#include "tests/support/export_check.h"
#include "tests/support/files.h"

#include <print>
#include <ranges>

namespace normalscope::testing {
namespace {

std::size_t sweepModel(const Path& path, const Path& outputDirectory, std::string_view extensions) {
    Task task;
    const auto model = loadModel(path);
    std::size_t exportCount = 0;
    for (const auto& [command, scene] : {std::pair("convert", model->scene),
                                         {"recompute", recomputeSceneNormals(model->scene)},
                                         {"fix", repairScene(model->scene, task).scene}}) {
        if (command != std::string_view("convert") && !isEdited(model->scene, scene)) continue;
        for (const auto word : extensions | std::views::split(' ')) {
            const std::string extension =
                std::string_view(word) == "same" ? model->extension : std::string(std::from_range, word);
            const Path outputPath = outputDirectory / std::format("{}.{}", command, extension);
            try {
                for (const std::string& mismatch : findExportMismatches(model, scene, outputPath))
                    std::println("{}\t{}\t{}", path.string(), outputPath.string(), toPrintable(mismatch));
                ++exportCount;
            } catch (const Error& error) {
                std::println(stderr, "{}\t{}\t{}", path.string(), outputPath.string(), error.what());
            }
        }
    }
    return exportCount;
}

}  // namespace
}  // namespace normalscope::testing

int main(int argc, char** argv) {
    std::size_t exportCount = 0;
    for (int i = 3; i < argc; ++i) {
        try {
            exportCount += normalscope::testing::sweepModel(
                argv[i], normalscope::Path(argv[1]) / std::to_string(i - 3), argv[2]);
        } catch (const normalscope::Error& error) {
            std::println(stderr, "{}\t\t{}", argv[i], error.what());
        }
    }
    std::println("{} exports checked", exportCount);
}
