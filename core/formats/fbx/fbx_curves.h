#pragma once

#include "core/formats/fbx/fbx_document.h"

namespace normalscope {

/// Evaluates the "AnimationCurve" record `curve` at the ascending `times`, in ticks. Returns nothing if it
/// has no keys.
[[nodiscard]] std::vector<double> sampleFbxCurve(const FbxRecord& curve, std::span<const double> times,
                                                 double ticksPerSecond);

}  // namespace normalscope
