#pragma once

#include "core/diagnose/finding.h"
#include "core/scene/reverse.h"
#include "ui/render/view_settings.h"

#include <map>

namespace normalscope {

enum class BackFaceStyle : std::uint8_t { Culled, Shown, Tinted };

/// Returns whether `FaceMarks` affect the image: only in `BackFaceMode::Auto`, with a lit shading mode.
[[nodiscard]] bool usesFaceMarks(const ViewSettings& viewSettings);

/// Returns how the back of a face with `material` is drawn. `isMarked` is the face's flag in `FaceMarks`.
[[nodiscard]] BackFaceStyle getBackFaceStyle(const ViewSettings& viewSettings, const Scene& scene,
                                             const Material& material, bool isMarked);

/// The faces that flipped-face and inside-out-shell findings list. Copies share the masks.
class FaceMarks {
public:
    FaceMarks() = default;
    /// `findings` must describe `scene`.
    FaceMarks(const Scene& scene, std::span<const Finding> findings);

    /// Returns an empty mask if `mesh` has no marks, or another winding than when it was marked.
    [[nodiscard]] FaceMask findMask(Index meshIndex, const Mesh& mesh) const;
    /// Returns the marks for `editedScene`, without those of the faces that the edit reversed.
    [[nodiscard]] FaceMarks copyForEditedScene(const Scene& editedScene) const;
    [[nodiscard]] bool empty() const { return meshMarks_.empty(); }

private:
    struct MeshMarks {
        FaceMask mask;
        Buffer<Index> cornerVertices;  ///< Identifies the winding
        FaceMask reversedFaces;
    };

    std::map<Index, MeshMarks> meshMarks_;
};

}  // namespace normalscope
