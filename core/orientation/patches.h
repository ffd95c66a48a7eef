#pragma once

#include "core/orientation/regions.h"

namespace normalscope {

/// What a file says about the orientation of a patch, without casting rays. "Front" is the side that the file
/// intends: that of most of the winding, or that of the stored normals where they are unanimous and the
/// winding is not.
struct Patch {
    static constexpr double kMinSheetFlatness = 0.5;
    std::size_t faceCount = 0;
    double area = 0;       ///< Of one instance, in world units
    double consensus = 1;  ///< The share of the area that supports the front, in [0.5, 1]
    double normalAgreement =
        0;  ///< 1 if all stored normals are on the front side, -1 if on the back, 0 without normals
    double flatness = 0;  ///< 1 for a plane, 0 for a closed surface
    /// The mean cosine between its front and up, which is y or z, whichever gives more, if the format defines
    /// none.
    double upwardness = 0;
    double floorFraction = 0;        ///< The share of the area that is level and faces up
    int volumeSign = 0;              ///< 1 if nearly closed and facing outward, -1 if inward, otherwise 0
    Index material = kInvalidIndex;  ///< Of its first face
    bool isDoubleSided = false;
    bool isTranslucent = false;  ///< Like glass
    bool isCutOut = false;       ///< Shaped by its texture's alpha
    bool isUnshaded = false;     ///< Unlit or black, as sky domes and outline hulls are
    bool isSharedWall = false;   ///< Flat and stored twice, as between two touching solids
    /// An open surface with deliberately bent normals or with a cut-out material that is seen from both
    /// sides, such as foliage or hair. Its winding and the side of its normals carry no meaning.
    bool isCard = false;
    bool isGround = false;  ///< A large sheet that faces up, which no one views from below
};

struct PatchSet : RegionSet {
    std::vector<Patch> patches;

    /// Returns null for a face that is in no region.
    [[nodiscard]] const Region* findRegion(Index sceneFace) const {
        return faceRegions[sceneFace] == kInvalidIndex ? nullptr : &regions[faceRegions[sceneFace]];
    }
};

[[nodiscard]] PatchSet findPatches(const SceneStructure& structure);

}  // namespace normalscope
