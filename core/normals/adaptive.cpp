#include "core/normals/adaptive.h"

#include "core/base/parallel.h"
#include "core/normals/arc_relaxation.h"
#include "core/normals/coarse_normals.h"
#include "core/normals/fan_graph.h"
#include "core/normals/planar_regions.h"
#include "core/normals/sampling_quality.h"
#include "core/normals/surface_fit.h"

namespace normalscope {
namespace {

/// Gathers the two-ring neighborhood of consecutive fans. Does not expand past a planar region's boundary.
class NeighborhoodGatherer {
public:
    NeighborhoodGatherer(const FanGraph& graph, const Buffer<vec3>& averageNormals,
                         const std::vector<bool>& isOnPlanarRegion, Index firstFan)
        : graph_(graph),
          averageNormals_(averageNormals),
          isOnPlanarRegion_(isOnPlanarRegion),
          nextFan_(firstFan) {}

    void gatherSamples(Index fan, FitProblem& problem) {
        // The search runs `kLookaheadCount` fans ahead, so that its prefetches complete before the data is
        // read.
        for (; nextFan_ < std::min(fan + kLookaheadCount, graph_.size()); ++nextFan_)
            findNeighborhood(nextFan_, neighborhoods_[nextFan_ % kLookaheadCount]);
        const Neighborhood& neighborhood = neighborhoods_[fan % kLookaheadCount];
        const vec3* positions = graph_.positions.data();
        const vec3 center = positions[fan];
        for (std::size_t i = 0, count = neighborhood.count, oneRingCount = neighborhood.oneRingCount;
             i < count; ++i) {
            problem.samples[i] = {positions[neighborhood.fans[i]] - center,
                                  i < oneRingCount ? 1 : kSecondRingWeight};
        }
        problem.sampleCount = neighborhood.count;
        problem.initialNormal = averageNormals_[fan];
    }

private:
    static constexpr float kSecondRingWeight = 0.3F;
    static constexpr std::size_t kLookaheadCount = 4;

    struct Neighborhood {
        std::array<Index, FitProblem::kMaxSamples> fans;
        std::size_t count, oneRingCount;
    };

    void findNeighborhood(Index fan, Neighborhood& neighborhood) {
        std::size_t count = 0;
        // A direct-mapped hash table of (center, neighbor) keys detects duplicates without branching.
        const auto addFan = [&, visitedKeys = visitedKeys_.data()](Index otherFan) {
            const std::uint64_t key = std::uint64_t{fan} << 32 | otherFan;
            neighborhood.fans[count] = otherFan;
            count += std::size_t{std::exchange(visitedKeys[(otherFan * 0x9E3779B1U) >> 22], key) != key};
        };
        graph_.prefetchNeighbors(fan);
        const std::span<const Index> oneRing = graph_.getNeighbors(fan);
        if (oneRing.size() < FitProblem::kMaxSamples) {
            addFan(fan);
            for (const Index neighbor : oneRing) addFan(neighbor);
            neighborhood.oneRingCount = count;
            for (const Index neighbor : oneRing) {
                __builtin_prefetch(&averageNormals_[neighbor]);
                const std::span<const Index> secondRing = graph_.getNeighbors(neighbor);
                if (isOnPlanarRegion_[neighbor] || count + secondRing.size() >= FitProblem::kMaxSamples)
                    continue;
                for (const Index secondNeighbor : secondRing) addFan(secondNeighbor);
            }
        }
        neighborhood.count = count;
        for (std::size_t i = 0; i < count; ++i) __builtin_prefetch(&graph_.positions[neighborhood.fans[i]]);
    }

    const FanGraph& graph_;
    const Buffer<vec3>& averageNormals_;
    const std::vector<bool>& isOnPlanarRegion_;
    Index nextFan_;
    std::array<Neighborhood, kLookaheadCount> neighborhoods_{};
    std::vector<std::uint64_t> visitedKeys_ = std::vector<std::uint64_t>(1024, ~std::uint64_t{0});
};

/// Returns the blend weight in [0, 1] from the average normal (0) to the fitted normal (1), based on their
/// estimated errors.
float computeFitBlendWeight(const SurfaceFit& fit, Index fan, const FanGraph& graph,
                            const Buffer<vec3>& averageNormals, const std::vector<bool>& isOnPlanarRegion) {
    const float fitVariance = fit.standardError * fit.standardError;
    if (100 * fitVariance < computeSquaredLength(fit.normal - averageNormals[fan])) return 1;
    float squaredArcError = 0;
    float neighborCount = 0;
    for (const Index neighbor : graph.getNeighbors(fan)) {
        if (isOnPlanarRegion[neighbor]) continue;
        squaredArcError +=
            graph.computeSquaredArcError(fan, averageNormals[fan], neighbor, averageNormals[neighbor]);
        ++neighborCount;
    }
    const float varianceRatio = 1.5F * fitVariance * neighborCount / squaredArcError;
    return varianceRatio >= 0 ? 1 / (1 + varianceRatio * varianceRatio) : 0;
}

/// Calls `consumeFit(fan, fit)` for each fan in [`begin`, `end`).
void fitFans(const FanGraph& graph, const Buffer<vec3>& averageNormals,
             const std::vector<bool>& isOnPlanarRegion, std::size_t begin, std::size_t end, auto consumeFit) {
    NeighborhoodGatherer gatherer(graph, averageNormals, isOnPlanarRegion, static_cast<Index>(begin));
    fitInBatches(
        begin, end, [&](Index fan, FitProblem& problem) { gatherer.gatherSamples(fan, problem); },
        [&](Index fan, const FitProblem&, const SurfaceFit& fit) { consumeFit(fan, fit); });
}

SamplingQuality estimateQualityFromSample(const Surface& surface, const FanGraph& graph,
                                          const Buffer<vec3>& averageNormals) {
    constexpr std::size_t kRunLength = 16;
    constexpr std::size_t kRunCount = 128;
    const std::vector<bool> isOnPlanarRegion(graph.size(), false);
    std::vector<Index> fans;
    std::vector<float> errors;
    for (std::size_t begin = 0; begin < graph.size();
         begin += std::max(kRunLength, graph.size() / kRunCount)) {
        fitFans(graph, averageNormals, isOnPlanarRegion, begin, std::min(begin + kRunLength, graph.size()),
                [&](Index fan, const SurfaceFit& fit) {
                    fans.push_back(fan);
                    errors.push_back(fit.standardError);
                });
    }
    return estimateSamplingQuality(surface, graph, averageNormals, fans, errors);
}

/// Repairs the fits that span several surfaces, as those beside a fillet do.
void refineExactNormals(const Surface& surface, const FanGraph& graph, const Buffer<vec3>& averageNormals,
                        std::span<const float> standardErrors, Array<vec3>& normals, Task& task) {
    constexpr float kMaxTrustedError = 1e-3F;
    const Array<Index> highErrorFans =
        collectValues<Index>(graph.size(), [&](Index fan, std::vector<Index>& out) {
            if (standardErrors[fan] < kMaxTrustedError) return;
            const float spread = measureNormalSpread(surface, graph, averageNormals, fan);
            if (standardErrors[fan] < 0.02F * spread) return;
            const vec3 average = averageByAltitude(surface, graph.getCorners(fan), averageNormals[fan]);
            if (glm::distance(normals[fan], average) > 0.7F * spread) normals[fan] = average;
            out.push_back(fan);
        });
    relaxArcErrors(graph, highErrorFans, standardErrors, normals, task);
}

}  // namespace

Buffer<vec3> computeAdaptiveNormals(const Surface& surface, Fans& fans, const Buffer<vec3>& averageNormals,
                                    Task& task) {
    const FanGraph graph(surface, fans);
    if (!fans.quality) fans.quality = estimateQualityFromSample(surface, graph, averageNormals);
    const SamplingQuality quality = *fans.quality;
    Array<vec3> coarseNormals = quality.resolution < 1
                                    ? computeCoarseNormals(surface, graph, averageNormals, quality.noisiness)
                                    : Array<vec3>();
    if (quality.resolution == 0) return coarseNormals;
    const Array<PlanarConstraint> constraints = findPlanarConstraints(surface, fans, graph, averageNormals);
    std::vector<bool> isOnPlanarRegion(graph.size(), false);
    for (const PlanarConstraint& constraint : constraints)
        isOnPlanarRegion[constraint.fan] = constraint.blendWeight > 0.5F;

    Array<vec3> normals(graph.size());
    Array<float> standardErrors(graph.size());
    forEachBlock(graph.size(), [&](std::size_t begin, std::size_t end) {
        task.throwIfCancelled();
        fitFans(graph, averageNormals, isOnPlanarRegion, begin, end, [&](Index fan, const SurfaceFit& fit) {
            standardErrors[fan] = fit.standardError;
            const float blendWeight =
                computeFitBlendWeight(fit, fan, graph, averageNormals, isOnPlanarRegion);
            normals[fan] = normalizeOrDefault(glm::mix(averageNormals[fan], fit.normal, blendWeight),
                                              averageNormals[fan]);
        });
    });
    for (const PlanarConstraint& constraint : constraints) {
        normals[constraint.fan] = normalizeOrDefault(
            glm::mix(normals[constraint.fan], constraint.normal, constraint.blendWeight), constraint.normal);
    }
    if (quality.isExact) refineExactNormals(surface, graph, averageNormals, standardErrors, normals, task);
    forEachIndex(coarseNormals.size(), [&](Index fan) {
        normals[fan] =
            normalizeOrDefault(glm::mix(coarseNormals[fan], normals[fan], quality.resolution), normals[fan]);
    });
    return normals;
}

}  // namespace normalscope
