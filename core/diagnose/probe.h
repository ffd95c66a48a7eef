#pragma once

#include "core/geometry/pick.h"
#include "core/geometry/surface.h"
#include "core/normals/normal_settings.h"

namespace normalscope {

/// One face's contribution to the average normal at a corner.
struct FaceContribution {
    Index face;
    vec3 normal;
    double weight;  ///< The weights of a fan sum to 1
};

/// Returns the contributions of the faces in the fan that contains `corner` under `settings`.
[[nodiscard]] std::vector<FaceContribution> computeFaceContributions(const Surface& surface, Index corner,
                                                                     const NormalSettings& settings);

/// The attributes of a picked vertex in one pose, in object space.
struct ProbeResult {
    PickResult pick;
    dvec3 position{0};
    std::optional<vec3> storedNormal;   ///< As stored in the file
    std::optional<vec3> currentNormal;  ///< As displayed
    std::vector<FaceContribution> contributions;
    std::optional<vec4> tangent{};  ///< As stored, or else as an engine generates it
};

[[nodiscard]] ProbeResult probeVertex(const Scene& originalScene, const Scene& currentScene,
                                      const PickResult& pick, const AnimationTime& animationTime,
                                      const NormalSettingsRequest& settingsRequest, SurfaceCache& cache,
                                      Task& task);

}  // namespace normalscope
