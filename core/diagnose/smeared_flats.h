#pragma once

#include "core/geometry/edge_adjacency.h"
#include "core/scene/scene.h"

namespace normalscope {

struct SmearedFlats {
    Array<Index> faces;
    std::size_t panelCount = 0;
};

/// Finds flat panels that shade as if they were curved. A panel is a planar region that ends at hard edges,
/// sharp edges or narrow bevels; one that continues into faces of its own size samples a curved surface.
[[nodiscard]] SmearedFlats findSmearedFlats(const Scene& scene, const Surface& surface,
                                            const EdgeAdjacency& edges);

}  // namespace normalscope
