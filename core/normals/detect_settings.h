#pragma once

#include "core/base/shared_vector.h"
#include "core/geometry/surface.h"
#include "core/normals/normal_settings.h"

namespace normalscope {

struct DetectedSettings {
    NormalSettings settings;
    double meanErrorDegrees = 0;
    /// False if even the best settings do not reproduce the normals, for example after manual editing.
    bool reproducesNormals = false;
};

/// Returns the settings that best reproduce the stored normals, evaluated on a uniform sample of points.
/// Returns `std::nullopt` if `surfaces` have no valid normals.
[[nodiscard]] std::optional<DetectedSettings> detectNormalSettings(std::span<const Surface> surfaces,
                                                                   Task& task);

/// Overload that considers only the meshes whose normals were read from the file, or a sample of them.
[[nodiscard]] std::optional<DetectedSettings> detectNormalSettings(const SharedVector<Mesh>& meshes,
                                                                   Task& task);

/// Returns a summary such as "angle weighting, crease 30°, within 0.01° on average".
[[nodiscard]] std::string describeDetectedSettings(const std::optional<DetectedSettings>& detected);

}  // namespace normalscope
