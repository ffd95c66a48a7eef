// Usage: bench_corpus MODEL... Measures `check` and `fix` on real assets, and prints one JSON object per
// model. corpus.py tabulates them. With --export DIRECTORY first, also writes each damaged model there as a
// PLY for a peer.

#include "core/base/atomic_file.h"
#include "core/base/stopwatch.h"
#include "core/diagnose/check.h"
#include "core/orientation/scene_structure.h"
#include "core/repair/repair.h"
#include "tests/support/damage.h"
#include "tests/support/files.h"

#include <nlohmann/json.hpp>

#include <print>

namespace normalscope::testing {
namespace {

/// Returns, per scene-wide face, the share of random rays from outside that hit its front first.
std::vector<double> computeFaceWeights(const SceneStructure& structure) {
    constexpr int kRayCount = 100'000;
    const WorldSurface& world = structure.getWorldSurface();
    std::vector<double> weights(structure.faceOffsets.back(), 0);
    Random random(1);
    double hitCount = 0;
    for (int i = 0; i < kRayCount; ++i) {
        const dvec3 origin = 0.5 * random.sampleDirection();
        const auto hit =
            world.getRayCaster().castRay(origin, glm::normalize(0.5 * random.sampleDirection() - origin));
        if (!hit || !hit->isFront) continue;
        ++weights[world.getTriangleFaces()[hit->triangle]];
        ++hitCount;
    }
    for (double& weight : weights) weight /= std::max(hitCount, 1.0);
    return weights;
}

nlohmann::json measureModel(const Path& path, const Path& exportDirectory) {
    Task task;
    const Scene scene = loadModel(path)->scene;
    const SceneStructure structure(scene, nullptr, task);
    const std::vector<double> weights = computeFaceWeights(structure);
    const auto sumWeights = [&](const auto& isCounted) {
        double sum = 0;
        for (Index m = 0; m < scene.meshes.size(); ++m) {
            for (Index f = 0; f < scene.meshes[m].getFaceCount(); ++f)
                sum += isCounted(m, f) ? weights[structure.faceOffsets[m] + f] : 0;
        }
        return sum;
    };
    nlohmann::json row{{"path", path.string()}, {"errors", nlohmann::json::object()}};
    for (const Finding& finding : checkScene(scene, task)) {
        if (finding.severity != Severity::Error) continue;
        row["errors"][getEnumName(finding.kind)] =
            row["errors"].value(getEnumName(finding.kind), 0.0) + finding.visibleFraction;
    }
    const Scene fixed = repairScene(scene, task).scene;
    row["harm"] = sumWeights([&](Index m, Index f) { return fixed.meshes[m].isFaceReversed(f); });
    if (std::ranges::any_of(scene.materials, &Material::isDoubleSided)) return row;

    Random random(2);
    const Scene damaged = reverseRandomComponents(scene, 0.3, random);
    const Stopwatch stopwatch;
    const RepairResult repair = repairScene(damaged, task);
    row["fix_ms"] = stopwatch.getElapsedMilliseconds();
    row["remaining"] = repair.remainingFindings.size();
    std::vector<bool> isAmbiguous(weights.size(), false);
    for (const Finding& finding : checkScene(repair.scene, task)) {
        if (finding.kind != FindingKind::AmbiguousOrientation) continue;
        for (const Index f : finding.elements) isAmbiguous[structure.faceOffsets[finding.mesh] + f] = true;
    }
    const auto isReversed = [&](Index m, Index f) {
        // Reversing both sides of a two-sided sheet changes nothing.
        return repair.scene.meshes[m].isFaceReversed(f) &&
               structure.meshes[m]->edges.faceRoles[f] != EdgeAdjacency::FaceRole::ReversedDuplicate;
    };
    row["damage"] = sumWeights([&](Index m, Index f) { return damaged.meshes[m].isFaceReversed(f); });
    row["residual"] = sumWeights(isReversed);
    row["silent_residual"] = sumWeights(
        [&](Index m, Index f) { return isReversed(m, f) && !isAmbiguous[structure.faceOffsets[m] + f]; });
    if (exportDirectory.empty()) return row;

    // The peer's input, and for each of its faces the weight, negated if the face is damaged.
    const Path stem = exportDirectory / path.stem();
    saveScene(damaged, stem.string() + ".ply");
    Array<double> signedWeights;
    for (const MeshInstance& instance : structure.instances) {
        const auto instanceCount = static_cast<double>(
            std::max<std::size_t>(structure.getWorldSurface().getInstanceOffsets(instance.mesh).size(), 1));
        const Mesh& mesh = damaged.meshes[instance.mesh];
        for (Index f = 0; f < mesh.getFaceCount(); ++f)
            signedWeights.push_back(weights[structure.faceOffsets[instance.mesh] + f] / instanceCount *
                                    (mesh.isFaceReversed(f) ? -1 : 1));
    }
    writeFile(stem.string() + ".weights", asStringView(asBytes(Buffer<double>(std::move(signedWeights)))));
    return row;
}

}  // namespace
}  // namespace normalscope::testing

int main(int argc, char** argv) {
    const bool isExporting = argc > 2 && std::string_view(argv[1]) == "--export";
    for (int i = isExporting ? 3 : 1; i < argc; ++i) {
        try {
            std::println("{}",
                         normalscope::testing::measureModel(argv[i], isExporting ? argv[2] : "").dump());
        } catch (const normalscope::Error& error) {
            std::println(stderr, "{}: {}", argv[i], error.what());
        }
    }
}
