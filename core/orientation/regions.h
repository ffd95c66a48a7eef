#pragma once

#include "core/orientation/scene_structure.h"

namespace normalscope {

/// Connected faces of one mesh whose winding is consistent.
struct Region {
    Index mesh;
    Index shell;
    Index patch = 0;
    bool isOpposite = false;  ///< Whether it is wound against its patch
};

/// A patch is a set of regions whose shared edges, also between meshes, fix their relative winding. It is
/// oriented as a whole.
struct RegionSet {
    Array<Index>
        faceRegions;  ///< Per scene-wide face; `kInvalidIndex` for duplicates and reversed duplicates
    std::vector<Region> regions;
    std::size_t patchCount = 0;
};

/// Regions whose edges contradict each other, as on a Möbius strip, each form a patch of their own.
[[nodiscard]] RegionSet findRegions(const SceneStructure& structure);

}  // namespace normalscope
