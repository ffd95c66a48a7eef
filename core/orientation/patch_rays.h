#pragma once

#include "core/base/csr_array.h"
#include "core/orientation/patches.h"

namespace normalscope {

/// The length of a ray that leaves room for a camera, relative to the scene's diagonal.
inline constexpr float kMinRoomSize = 0.05F;

/// Where a ray ends.
struct RayEnd {
    static constexpr Index kEscaped = kInvalidIndex;
    static constexpr Index kTwoSidedSheet = kInvalidIndex - 1;  ///< A face that is in no patch

    Index patch = kEscaped;
    bool isFront = false;  ///< Of `patch`
    float distance = 0;

    [[nodiscard]] bool hitsPatch() const { return patch < kTwoSidedSheet; }
};

/// Two opposite rays from one point of a patch.
struct RayPair {
    Index region;
    float area;  ///< The area that the point stands for
    RayEnd front, back;
};

/// Rays cast from both sides of every patch, within one budget for the scene. Translucent surfaces stop only
/// rays from other translucent surfaces.
class PatchRays {
public:
    /// Casts a first round of rays.
    PatchRays(const SceneStructure& structure, const PatchSet& patchSet, Task& task);

    /// Spends the rest of the budget on `patches`, replacing their rays.
    void refine(std::span<const Index> patches, Task& task);

    [[nodiscard]] const std::vector<RayPair>& operator[](Index patch) const { return rays_[patch]; }
    /// The area of all instances, in the units of `WorldSurface`.
    [[nodiscard]] double getArea(Index patch) const {
        return groupAreas_[2UZ * patch] + groupAreas_[2UZ * patch + 1];
    }
    /// The square root of one instance's area, in the units of `WorldSurface`.
    [[nodiscard]] double getSize(Index patch) const { return sizes_[patch]; }

    /// Whether `patch` is one side of a sheet whose other side, in a patch of similar area or in itself,
    /// faces the opposite way.
    [[nodiscard]] bool isTwoSidedSheet(Index patch) const;

private:
    void castRays(std::span<const Index> patches, std::size_t budget, std::size_t maxCountPerPatch,
                  Task& task);
    [[nodiscard]] RayEnd toRayEnd(const std::optional<RayHit>& hit) const;
    [[nodiscard]] const Region* findRegion(Index triangle) const {
        return patchSet_.findRegion(world_.getTriangleFaces()[triangle]);
    }

    const WorldSurface& world_;
    const PatchSet& patchSet_;
    /// Group 2p has the triangles wound like patch p, and group 2p + 1 the others, so that a small minority
    /// is sampled too.
    CsrArray groupTriangles_;
    Array<double> groupAreas_;
    Array<double> sizes_;
    RayCaster::Filter isOpaque_;
    std::vector<std::vector<RayPair>> rays_;
};

/// Returns the filter for rays from opaque surfaces, which is empty if no patch is translucent.
[[nodiscard]] RayCaster::Filter makeOpacityFilter(const WorldSurface& world, const PatchSet& patchSet);

}  // namespace normalscope
