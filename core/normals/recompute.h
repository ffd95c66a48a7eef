#pragma once

#include "core/base/task.h"
#include "core/normals/normal_settings.h"
#include "core/scene/scene.h"

namespace normalscope {

class SurfaceCache;

/// Which open edges are smoothed across where they meet.
enum class SeamScope : std::uint8_t { Scene, Mesh, None };

struct PointCloudOptions {
    static constexpr std::size_t kMinNeighborCount = 9;
    static constexpr std::size_t kMaxNeighborCount = 1024;

    std::size_t neighborCount = 36;
    std::optional<dvec3> viewpoint{};  ///< A position that every normal faces
};

struct RecomputeOptions {
    NormalSettingsRequest recipe{};
    MeshSelection meshes{};
    SurfaceCache* cache = nullptr;  ///< Optional; speeds up repeated recomputation of the same scene
    double* topologyTimeFraction =
        nullptr;  ///< Receives the fraction of the time spent on welding and adjacency
    SeamScope seamScope = SeamScope::Scene;
    double weldDistance = 0;          ///< The widest gap that counts as a seam, in world units
    PointCloudOptions pointClouds{};  ///< With the viewpoint in world space
    bool addsTangents = false;        ///< For meshes that have UVs and no tangents
};

/// Recomputes the normals of the selected meshes and the dependent data: morph targets, keyframes and stored
/// tangents. Keeps locked normals. Estimates normals for point clouds.
[[nodiscard]] Scene recomputeNormals(const Scene& scene, const RecomputeOptions& options, Task& task);

/// Assigns a normal to every corner without one: flat if the format prescribes it, else with default
/// settings.
[[nodiscard]] Mesh fillMissingNormals(Mesh mesh, Task& task);
[[nodiscard]] Scene fillAllMissingNormals(Scene scene, Task& task);

}  // namespace normalscope
