// Prints each weighting's mean error as a Markdown table.
// Usage: bench_accuracy [SEED] for generated surfaces with exact normals, or bench_accuracy FILE... for
// meshes whose stored normals are the reference, such as those of references.py.

#include "core/geometry/face_normals.h"
#include "tests/support/exact_surfaces.h"
#include "tests/support/files.h"

#include <print>

namespace normalscope::testing {
namespace {

double measureError(const Scene& reference, Weighting weighting) {
    const Scene scene =
        recomputeSceneNormals(reference, {.weighting = weighting, .hardEdgeRule = HardEdgeRule::Stored});
    dvec2 sum(0);
    for (std::size_t m = 0; m < scene.meshes.size(); ++m) {
        const Mesh& mesh = reference.meshes[m];
        for (Index c = 0; c < mesh.getCornerCount(); ++c) {
            if (isValidDirection(mesh.normals.at(c)) &&
                !computeFaceNormal(mesh, mesh.findCornerFace(c)).isDegenerate())
                sum += dvec2(computeAngleDegrees(mesh.normals.at(c), scene.meshes[m].normals.at(c)), 1);
        }
    }
    return sum.x / sum.y;
}

void printRow(const std::string& name, auto computeError) {
    std::array<double, getEnumNames(Weighting{}).size()> errors{};
    for (std::size_t w = 0; w < errors.size(); ++w) errors.at(w) = computeError(static_cast<Weighting>(w));
    std::print("| {} |", name);
    for (const double error : errors) std::print(" {:.2f} |", error);
    std::println(" {:.2f} |", errors.back() / *std::min_element(errors.begin(), errors.end() - 1));
}

}  // namespace
}  // namespace normalscope::testing

int main(int argc, char** argv) {
    using namespace normalscope;
    std::print("| mesh |");
    for (const char* name : getEnumNames(Weighting{})) std::print(" {} |", name);
    std::println(" adaptive ÷ best classic |\n|---|--:|--:|--:|--:|--:|--:|--:|");
    if (argc > 1 && std::filesystem::exists(argv[1])) {
        for (const Path path : std::span(argv + 1, argv + argc)) {
            const Scene reference = testing::loadModel(path)->scene;
            testing::printRow(path.stem(), [&](Weighting weighting) {
                return testing::measureError(reference, weighting);
            });
        }
        return 0;
    }
    for (const testing::ExactSurface& surface :
         testing::makeExactSurfaces(argc > 1 ? std::strtoul(argv[1], nullptr, 10) : 1))
        testing::printRow(surface.name,
                          [&](Weighting weighting) { return computeMeanErrorDegrees(surface, weighting); });
}
