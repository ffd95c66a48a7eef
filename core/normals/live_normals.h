#pragma once

#include "core/normals/compute.h"
#include "core/normals/fans.h"
#include "core/scene/pose.h"

namespace normalscope {

/// Recomputes the normals of a deforming mesh for each pose. Hard edges are fixed where the stored normals
/// are split in the rest pose, so each pose only requires averaging.
class LiveNormals {
public:
    LiveNormals(const Mesh& mesh, Weighting normalWeighting, Task& task);

    [[nodiscard]] Weighting getWeighting() const { return weighting_; }
    [[nodiscard]] const Fans& getFans() const { return fans_; }
    [[nodiscard]] IndexedAttribute<vec3> computeNormals(const Buffer<vec3>& posedPositions) const;

private:
    Weighting weighting_;
    Surface surface_;
    Fans fans_;
};

struct WorstFrame {
    AnimationTime animationTime;
    double meanErrorDegrees = 0;
};

/// Finds the frame with the largest mean angle between morphed or skinned normals and recomputed normals.
[[nodiscard]] WorstFrame findWorstFrame(const Scene& scene, Weighting weighting, Task& task);

}  // namespace normalscope
