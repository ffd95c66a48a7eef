// Usage: recompute_files OUTPUT_DIRECTORY MODEL...
// Writes each model with recomputed normals, so that builds with and without the x86 kernels can be compared.

#include "core/io/export.h"
#include "tests/support/files.h"

int main(int argc, char** argv) {
    using namespace normalscope;
    Task task;
    for (int i = 2; i < argc; ++i) {
        const auto model = testing::loadModel(argv[i]);
        for (const Weighting weighting : {Weighting::Angle, Weighting::Adaptive}) {
            const Path outputPath = Path(argv[1]) / getEnumName(weighting) / model->path.filename();
            const Scene scene = testing::recomputeSceneNormals(model->scene, {.weighting = weighting});
            planExport(model, scene, outputPath, task).writeFiles(task);
        }
    }
}
