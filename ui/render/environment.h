#pragma once

#include "core/base/buffer.h"
#include "core/base/files.h"
#include "core/base/math.h"

#include <array>

namespace normalscope {

/// The light from all directions, prefiltered for PBR shading. In its coordinates y is up.
struct Environment {
    static constexpr int kSize = 256;  ///< The most that OpenGL 3.3 guarantees for a 3D texture
    static constexpr int kLevelCount = 8;

    /// Half floats: an octahedral map of `kSize`² texels for each of `kLevelCount` roughnesses from 0 to 1.
    /// The outermost texel centers lie on the edges of the octahedron.
    Array<std::uint64_t> radiance;
    /// The coefficients of the irradiance over π, for 1, x, y, z, xy, yz, 3z² - 1, xz and x² - y².
    std::array<vec3, 9> irradiance{};
};

inline constexpr std::array kBuiltInEnvironments{"studio", "daylight", "dusk"};

/// `source` is one of `kBuiltInEnvironments`, or the path of an equirectangular Radiance (.hdr) image. Throws
/// `Error` if it cannot be read.
[[nodiscard]] std::shared_ptr<const Environment> loadEnvironment(const Path& source);

}  // namespace normalscope
