#pragma once

#include "core/base/task.h"
#include "core/scene/reverse.h"
#include "core/scene/scene.h"

namespace normalscope {

/// Reverses the winding of the faces in `faceMask`. Normals that were consistent with the previous winding
/// are negated.
[[nodiscard]] Mesh flipFaces(const Scene& scene, const Mesh& mesh, const FaceMask& faceMask, Task& task);

enum class FlipScope : std::uint8_t { Face, Shell, Mesh };

/// Flips `face`, its shell or the whole mesh, depending on `scope`.
[[nodiscard]] Mesh flipFaces(const Scene& scene, const Mesh& mesh, FlipScope scope, Index face, Task& task);

}  // namespace normalscope
