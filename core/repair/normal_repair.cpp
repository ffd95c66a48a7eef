#include "core/repair/normal_repair.h"

#include "core/base/parallel.h"
#include "core/edit/replace_normals.h"
#include "core/normals/compute.h"
#include "core/normals/detect_settings.h"
#include "core/normals/point_cloud.h"

namespace normalscope {
namespace {

/// Returns `normal` normalized, and negated if `defect` requires it. Returns zero if it has no direction.
vec3 correctNormal(const vec3& normal, NormalDefect defect) {
    const vec3 unitNormal =
        classifyNormalLength(normal) == NormalDefect::None ? normal : normalizeOrDefault(normal, vec3(0));
    return defect == NormalDefect::Inverted || defect == NormalDefect::FlippedWithFace ? vec3(0) - unitNormal
                                                                                       : unitNormal;
}

/// Estimates normals for defective corners from the valid normals of the mesh.
class NormalEstimator {
public:
    NormalEstimator(const Surface& surface, const Array<NormalDefect>& defects, Task& task)
        : surface_(surface) {
        const IndexedAttribute<vec3>& storedNormals = surface.mesh.normals;
        Surface validSurface = surface;
        validSurface.mesh.normals.indices = generateArray(defects.size(), [&](Index c) {
            return defects[c] == NormalDefect::None || defects[c] == NormalDefect::NonUnit
                       ? storedNormals.indices[c]
                       : kInvalidIndex;
        });
        const std::optional<DetectedSettings> detectedSettings =
            detectNormalSettings({&validSurface, 1}, task);
        const bool matchesSettings = detectedSettings && detectedSettings->reproducesNormals;
        NormalSettings settings =
            detectedSettings
                ? detectedSettings->settings
                : NormalSettings{.crease = surface.mesh.isFlatByDefault ? 0 : kDefaultCreaseDegrees};
        if (!matchesSettings) settings.hardEdgeRule = HardEdgeRule::Stored;
        computedNormals_ = computeNormals(validSurface, settings, task);
        if (matchesSettings && !surface.mesh.isKeyframed &&
            std::ranges::contains(defects, NormalDefect::Inverted)) {
            storedFanNormals_ =
                computeNormals(surface, {settings.weighting, settings.crease, HardEdgeRule::Stored}, task);
        }
        validCorners_.assign(computedNormals_.values.size(), kInvalidIndex);
        for (Index c = 0; c < defects.size(); ++c) {
            if (defects[c] == NormalDefect::None && isValidDirection(storedNormals.at(c)) &&
                !surface.getCornerFaceNormal(c).isDegenerate()) {
                validCorners_[computedNormals_.indices[c]] = c;
            }
        }
    }

    [[nodiscard]] vec3 estimateNormal(Index corner, NormalDefect defect) const {
        const vec3 correctedNormal = correctNormal(surface_.mesh.normals.at(corner), defect);
        const Index validCorner = validCorners_[computedNormals_.indices[corner]];
        const vec3 expectedNormal = surface_.mesh.hasFacetNormals()
                                        ? surface_.getCornerFaceNormal(corner).unitNormal
                                    : validCorner != kInvalidIndex ? surface_.mesh.normals.at(validCorner)
                                                                   : computedNormals_.at(corner);
        if (correctedNormal == vec3(0)) return expectedNormal;
        // On a rough surface the fan can disagree with the faces against which the normal was found to be
        // inverted.
        if (glm::dot(correctedNormal, expectedNormal) <= 0) return correctedNormal;
        // Keep a normal that only needed negation or normalization, unless it deviates from the detected
        // settings by more than `kMaxDeviationDegrees`.
        constexpr double kMaxDeviationDegrees = 5;
        const bool isUnreliable =
            surface_.mesh.hasFacetNormals() ||
            (defect == NormalDefect::Inverted && !storedFanNormals_.empty() &&
             computeAngleDegrees(correctedNormal, storedFanNormals_.at(corner)) > kMaxDeviationDegrees);
        return isUnreliable && computeAngleDegrees(correctedNormal, expectedNormal) > kMaxDeviationDegrees
                   ? expectedNormal
                   : correctedNormal;
    }

private:
    const Surface& surface_;
    IndexedAttribute<vec3> computedNormals_;  ///< Computed with the settings detected from the valid normals
    IndexedAttribute<vec3>
        storedFanNormals_;       ///< Computed with the detected weighting and the stored hard edges
    Array<Index> validCorners_;  ///< One per fan of `computedNormals_`, or `kInvalidIndex`
};

}  // namespace

Mesh repairNormals(const Scene& scene, const Surface& surface, const Array<NormalDefect>& defects,
                   Task& task) {
    const Array<Index> defectiveCorners =
        findIndicesIf(defects.size(), [&](Index c) { return defects[c] != NormalDefect::None; });
    if (defectiveCorners.empty()) return surface.mesh;
    const NormalEstimator estimator(surface, defects, task);
    return replaceNormals(scene, surface, generateArray(defectiveCorners.size(), [&](Index i) {
                              const Index corner = defectiveCorners[i];
                              return NormalReplacement{corner,
                                                       estimator.estimateNormal(corner, defects[corner])};
                          }));
}

Mesh repairPointCloud(Mesh mesh, NormalDefect defect, Task& task) {
    const Buffer<vec3> storedNormals = mesh.normals.values;
    const Buffer<vec3> estimatedNormals =
        defect == NormalDefect::Invalid ? estimateMeshPointNormals(mesh, task) : storedNormals;
    double dotSum = 0;
    for (std::size_t v = 0; v < storedNormals.size(); ++v) {
        dotSum +=
            glm::dot(normalizeOrDefault(storedNormals[v], {}), normalizeOrDefault(estimatedNormals[v], {}));
    }
    mesh.normals.values = generateArray(storedNormals.size(), [&](Index v) {
        if (classifyNormalLength(storedNormals[v]) != defect) return storedNormals[v];
        return isValidDirection(storedNormals[v]) ? correctNormal(storedNormals[v], NormalDefect::None)
               : dotSum < 0                       ? -estimatedNormals[v]
                                                  : estimatedNormals[v];
    });
    return mesh;
}

}  // namespace normalscope
