#pragma once

#include "core/base/task.h"
#include "core/diagnose/finding.h"
#include "core/edit/normal_map_edits.h"

#include <map>
#include <mutex>

namespace normalscope {

/// Keeps the analysis of each image, so that repeated checks do not decode it again. Thread-safe.
class NormalMapCache {
public:
    /// Returns null if `image` cannot be decoded.
    [[nodiscard]] std::shared_ptr<const NormalMapAnalysis> getAnalysis(const Image& image);

private:
    std::mutex mutex_;
    std::map<const char*, std::pair<Bytes, std::shared_ptr<const NormalMapAnalysis>>> entries_;
};

/// What is wrong with one normal map and with the tangents under it.
struct NormalMapDiagnosis {
    NormalMapKind kind = NormalMapKind::Undecided;  ///< Of the texels in use
    /// The channel whose inversion gives the right shading in the frames that its users have, if any.
    std::optional<int> invertedChannel;
    /// For each user, the faces whose stored tangents contradict their UVs and that the map does not make up
    /// for.
    std::vector<Array<Index>> contradictingFaces;

    [[nodiscard]] bool isInvalid() const { return kind > NormalMapKind::Undecided; }
};

[[nodiscard]] NormalMapDiagnosis diagnoseNormalMap(const Scene& scene, Index image,
                                                   std::span<const NormalMapUser> users,
                                                   NormalMapCache& cache);

/// Returns the findings about normal maps and their tangents, except for stale tangents.
[[nodiscard]] std::vector<Finding> checkNormalMaps(const Scene& scene, NormalMapCache& cache, Task& task);

}  // namespace normalscope
