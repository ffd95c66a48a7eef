#pragma once

#include "core/orientation/classification.h"
#include "core/orientation/patch_rays.h"

namespace normalscope {

/// Where the rays from one side of a patch end, as areas. Rays that end on the patch itself or on a hidden
/// one are not counted.
struct SideSums {
    double open = 0;   ///< Reach a viewer
    double air = 0;    ///< End on the corrected front of another patch
    double solid = 0;  ///< End on its back
    std::size_t openCount = 0;
    std::size_t airCount = 0;

    [[nodiscard]] bool isAir() const { return open + air > 4 * solid; }
};

/// How much of each side of a patch a viewer sees.
struct Exposure {
    double front = 0;
    double back = 0;
    std::size_t rayCount = 0;

    [[nodiscard]] double getBackFraction() const { return rayCount > 0 ? back / (front + back) : 0.5; }
    /// Whether the back fraction exceeds `threshold` by more than its sampling error.
    [[nodiscard]] bool exceeds(double threshold) const {
        return (getBackFraction() - threshold) * std::sqrt(static_cast<double>(rayCount)) >
               1.5 * std::sqrt(threshold * (1 - threshold));
    }
};

/// Interprets the rays of each patch under the current classifications, which may change between calls.
class ExposureMeter {
public:
    ExposureMeter(const std::vector<Patch>& patches, const PatchRays& rays,
                  const std::vector<Classification>& classifications)
        : patches_(patches), rays_(rays), classifications_(classifications) {}

    [[nodiscard]] bool reachesViewer(const RayEnd& end) const;
    [[nodiscard]] SideSums sumSide(Index p, RayEnd RayPair::* side) const;
    [[nodiscard]] Exposure measureExposure(Index p) const;

private:
    const std::vector<Patch>& patches_;
    const PatchRays& rays_;
    const std::vector<Classification>& classifications_;
};

}  // namespace normalscope
