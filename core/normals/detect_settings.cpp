#include "core/normals/detect_settings.h"

#include "core/base/parallel.h"
#include "core/normals/average.h"
#include "core/normals/compute.h"
#include "core/scene/pose.h"

#include <format>

namespace normalscope {
namespace {

constexpr std::size_t kSampledPointCount = 20000;
constexpr double kMatchToleranceDegrees = 0.5;
constexpr double kMd2MatchToleranceDegrees = 10.8;
/// Minimum improvement over earlier, more common candidates, so that rounding cannot select a rare one.
constexpr double kMinImprovementDegrees = 1e-4;

struct Score {
    double errorSum = 0;
    double clampedErrorSum =
        0;  ///< Ranks the candidates; clamping limits the effect of a few invalid normals
    double cornerCount = 0;
    double matchedCount = 0;

    void addCorner(const Mesh& mesh, Index corner, const vec3& computedNormal, double weight) {
        if (!isValidDirection(mesh.normals.at(corner))) return;
        constexpr double kMaxErrorDegrees = 20;
        const double error = computeAngleDegrees(mesh.normals.at(corner), computedNormal);
        *this +=
            {weight * error, weight * std::min(error, kMaxErrorDegrees), weight,
             error <= (mesh.isKeyframed ? kMd2MatchToleranceDegrees : kMatchToleranceDegrees) ? weight : 0.0};
    }
    Score& operator+=(const Score& otherCorner) {
        *this = {errorSum + otherCorner.errorSum, clampedErrorSum + otherCorner.clampedErrorSum,
                 cornerCount + otherCorner.cornerCount, matchedCount + otherCorner.matchedCount};
        return *this;
    }
    [[nodiscard]] double getMeanClampedError() const { return clampedErrorSum / cornerCount; }
};

class SettingsDetector {
public:
    /// Each of `surfaces` represents at least `samplingInterval` corners.
    SettingsDetector(std::span<const Surface> surfaces, std::size_t samplingInterval, Task& task)
        : surfaces_(surfaces), samplingInterval_(samplingInterval), task_(task) {
        for (const Surface& surface : surfaces)
            stride_ += static_cast<Index>(surface.topology->getPointCount());
        stride_ = (stride_ / kSampledPointCount) | 1;
    }

    std::optional<DetectedSettings> detectSettings() {
        // Detect the weighting first, using the stored splits; then detect the rule that produced those
        // splits.
        const double crease = findBestCreaseAngle();
        for (const Weighting weighting : kClassicWeightings) {
            tryCandidate({weighting, crease, HardEdgeRule::Stored}, kMinImprovementDegrees);
        }
        if (bestScore_.cornerCount == 0) return std::nullopt;
        constexpr double kExactToleranceDegrees = 0.005;
        if (bestScore_.getMeanClampedError() > kExactToleranceDegrees && !surfaces_[0].mesh.isKeyframed) {
            tryCandidate({Weighting::Adaptive, crease, HardEdgeRule::Stored},
                         bestScore_.getMeanClampedError() / 2);
        }

        const double marginDegrees = -(kExactToleranceDegrees + bestScore_.getMeanClampedError() / 10);
        const Weighting weighting = bestSettings_.weighting;
        const bool hasSmoothingGroups = std::ranges::any_of(
            surfaces_, [](const Surface& s) { return hasMultipleSmoothingGroups(s.mesh); });
        if (!tryCandidate({weighting, crease, HardEdgeRule::Angle}, marginDegrees) && hasSmoothingGroups) {
            tryCandidate({weighting, crease, HardEdgeRule::Groups}, marginDegrees);
        }
        constexpr double kMinMatchedFraction = 0.75;
        return DetectedSettings{bestSettings_, bestScore_.errorSum / bestScore_.cornerCount,
                                bestScore_.matchedCount >= kMinMatchedFraction * bestScore_.cornerCount};
    }

private:
    struct EdgeSample {
        double degrees;
        double gain;  ///< The evidence that the crease angle is above `degrees`; negative for a hard edge

        auto operator<=>(const EdgeSample&) const = default;
    };

    /// Returns the inverse of the probability with which `surface` was sampled.
    [[nodiscard]] double getWeight(const Surface& surface) const {
        return std::max(
            1.0, static_cast<double>(samplingInterval_) / static_cast<double>(surface.mesh.getCornerCount()));
    }

    bool tryCandidate(const NormalSettings& settings, double marginDegrees) {
        std::vector<Score> scores(surfaces_.size());
        forEachJob(surfaces_.size(),
                   [&](std::size_t s) { scores[s] = computeScore(surfaces_[s], settings); });
        Score total;
        for (const Score& surfaceScore : scores) total += surfaceScore;
        if (bestScore_.cornerCount > 0 &&
            total.getMeanClampedError() >= bestScore_.getMeanClampedError() - marginDegrees)
            return false;
        bestScore_ = total;
        bestSettings_ = settings;
        return true;
    }

    [[nodiscard]] Score computeScore(const Surface& surface, const NormalSettings& settings) const {
        task_.throwIfCancelled();
        Score surfaceScore;
        const Topology& topology = *surface.topology;
        const IndexedAttribute<vec3> meshNormals =
            settings.weighting == Weighting::Adaptive || stride_ == 1 || surface.mesh.isKeyframed
                ? computeNormals(surface, settings, task_)
                : IndexedAttribute<vec3>{};
        FanFinder finder(surface, settings);
        std::vector<std::vector<Index>> fans;
        for (Index point = 0; point < topology.getPointCount(); point += stride_) {
            const std::span<const Index> corners = topology.getPointCorners(point);
            fans.assign(finder.findFansAtPoint(point), {});
            for (std::size_t i = 0; i < corners.size(); ++i) {
                if (!surface.getCornerFaceNormal(corners[i]).isDegenerate())
                    fans[finder.getLocalFanIndex(i)].push_back(corners[i]);
            }
            for (const std::vector<Index>& fan : fans) {
                const vec3 average =
                    meshNormals.empty() ? averageCorners(surface, fan, settings.weighting) : vec3();
                for (const Index c : fan)
                    surfaceScore.addCorner(surface.mesh, c, meshNormals.at(c, average), getWeight(surface));
            }
        }
        return surfaceScore;
    }

    /// Returns the sampled edges by ascending dihedral angle.
    [[nodiscard]] std::vector<EdgeSample> sampleDihedralAngles() const {
        // An isolated hard edge does not split normals, so a smooth edge above the angle is weak evidence.
        constexpr double kHardEdgeGain = -8;
        std::vector<EdgeSample> edgeAngles;
        for (const Surface& surface : surfaces_) {
            const FanFinder storedFanFinder(surface, {.hardEdgeRule = HardEdgeRule::Stored});
            EdgePairing pairing(surface);
            const auto sampleEdgesAtPoint = [&](Index point) {
                const std::span<const Index> corners = surface.topology->getPointCorners(point);
                const std::span<const Index> successors = pairing.findSuccessors(point);
                for (std::size_t i = 0; i < corners.size(); ++i) {
                    if (successors[i] == kInvalidIndex) continue;
                    const Index otherCorner = corners[successors[i]];
                    const double degrees =
                        computeAngleDegrees(surface.getCornerFaceNormal(corners[i]).unitNormal,
                                            surface.getCornerFaceNormal(otherCorner).unitNormal);
                    // A hard edge that terminates at a point does not split it, so test both endpoints.
                    const bool isSmooth =
                        storedFanFinder.isSmooth(corners[i], otherCorner) &&
                        storedFanFinder.isSmooth(surface.topology->getCornerAdjacency(otherCorner).previous,
                                                 surface.topology->findNextDistinctCorner(corners[i]));
                    if (degrees > 2 * kMatchToleranceDegrees)
                        edgeAngles.emplace_back(degrees, getWeight(surface) * (isSmooth ? 1 : kHardEdgeGain));
                }
            };
            for (Index point = 0; point < surface.topology->getPointCount(); point += stride_)
                sampleEdgesAtPoint(point);
        }
        std::ranges::sort(edgeAngles);
        return edgeAngles;
    }

    /// Returns the angle in degrees that best separates smooth from hard edges, preferring common values on a
    /// tie.
    [[nodiscard]] double findBestCreaseAngle() const {
        const auto edgeAngles = sampleDihedralAngles();
        double gain = 0;
        double bestGain = 0;
        std::size_t splitIndex = 0;
        for (std::size_t i = 0; i < edgeAngles.size(); ++i) {
            gain += edgeAngles[i].gain;
            const bool isFollowedByGap =
                i + 1 == edgeAngles.size() || edgeAngles[i + 1].degrees - edgeAngles[i].degrees > 1e-3;
            if (gain > bestGain && isFollowedByGap) std::tie(bestGain, splitIndex) = std::pair(gain, i + 1);
        }
        if (splitIndex == edgeAngles.size()) return kFullySmoothDegrees;
        if (splitIndex == 0) return 0;
        const double lowerBound = edgeAngles[splitIndex - 1].degrees;
        const double upperBound = edgeAngles[splitIndex].degrees;
        const double midpoint = (lowerBound + upperBound) / 2;
        for (const double angle :
             {30.0, kDefaultCreaseDegrees, 60.0, 45.0, 5 * std::round(midpoint / 5), std::round(midpoint)}) {
            if (lowerBound < angle && angle < upperBound - 0.01) return angle;
        }
        return midpoint;
    }

    std::span<const Surface> surfaces_;
    std::size_t samplingInterval_;
    Task& task_;
    Index stride_ = 0;
    NormalSettings bestSettings_;
    Score bestScore_;
};

/// Returns the meshes with stored normals and 0. If there are many, returns those that contain every n-th
/// corner, and n.
std::pair<std::vector<const Mesh*>, std::size_t> sampleMeshes(const SharedVector<Mesh>& meshes) {
    constexpr std::size_t kMaxMeshCount = 256;
    std::vector<const Mesh*> samples;
    std::size_t totalCornerCount = 0;
    for (const Mesh& mesh : meshes) {
        if (mesh.normals.empty() || mesh.getFaceCount() == 0 || mesh.normalSource != NormalSource::File)
            continue;
        samples.push_back(&mesh);
        totalCornerCount += mesh.getCornerCount();
    }
    if (samples.size() <= kMaxMeshCount) return {samples, 0};
    const std::size_t interval = totalCornerCount / kMaxMeshCount;
    std::vector<const Mesh*> subset;
    for (std::size_t offset = 0; const Mesh* mesh : samples) {
        const std::size_t previousOffset = std::exchange(offset, offset + mesh->getCornerCount());
        if (previousOffset / interval != offset / interval) subset.push_back(mesh);
    }
    return {subset, interval};
}

}  // namespace

std::optional<DetectedSettings> detectNormalSettings(std::span<const Surface> surfaces, Task& task) {
    return SettingsDetector(surfaces, 0, task).detectSettings();
}

std::optional<DetectedSettings> detectNormalSettings(const SharedVector<Mesh>& meshes, Task& task) {
    std::vector<Surface> surfaces;
    const auto [sampledMeshes, samplingInterval] = sampleMeshes(meshes);
    for (const Mesh* sampledMesh : sampledMeshes) {
        const Mesh& mesh = *sampledMesh;
        surfaces.emplace_back(mesh, task);
        // Keyframe normals are coarsely quantized, so distinguishing the weightings requires several frames.
        constexpr std::size_t kSampledFrameCount = 8;
        for (std::size_t frame = 1; mesh.isKeyframed && frame < mesh.morphTargets.size();
             frame += mesh.morphTargets.size() / kSampledFrameCount + 1) {
            MeshInstance pose;
            pose.morphWeights.resize(mesh.morphTargets.size());
            pose.morphWeights[frame] = 1;
            surfaces.emplace_back(deformMesh(mesh, pose), task);
        }
    }
    return SettingsDetector(surfaces, samplingInterval, task).detectSettings();
}

std::string describeDetectedSettings(const std::optional<DetectedSettings>& detected) {
    if (!detected) return "no stored normals on faces";
    if (!detected->reproducesNormals) {
        return std::format("no normal settings reproduce them; the lowest mean error is {:.1f}°",
                           detected->meanErrorDegrees);
    }
    const NormalSettings& settings = detected->settings;
    const std::string hardEdgeDescription =
        settings.hardEdgeRule == HardEdgeRule::Angle    ? std::format("crease {:.4g}°", settings.crease)
        : settings.hardEdgeRule == HardEdgeRule::Groups ? "hard edges from smoothing groups"
                                                        : "custom hard edges";
    return std::format("{} weighting, {}, within {:.2f}° on average", getEnumName(settings.weighting),
                       hardEdgeDescription, detected->meanErrorDegrees);
}

}  // namespace normalscope
