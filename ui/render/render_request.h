#pragma once

#include "core/diagnose/finding.h"
#include "core/edit/element_selection.h"
#include "ui/render/back_faces.h"
#include "ui/render/camera.h"
#include "ui/render/draw_scene.h"

namespace normalscope {

/// The findings, probe and selection that the overlay displays.
struct OverlayState {
    /// Findings with error severity color the arrows of their elements.
    std::vector<Finding> findings;
    std::vector<Finding> highlightedFindings;
    std::optional<PickResult> probe;
    std::vector<Index> probedFaces;
    std::vector<bool> selectedNodes;
    ElementSelection elements;
    std::shared_ptr<const Mesh> ghost;  ///< Translucent triangles in world space

    [[nodiscard]] bool isNodeSelected(Index node) const {
        return node < selectedNodes.size() && selectedNodes[node];
    }
};

/// All inputs of one rendered frame.
struct RenderRequest {
    std::shared_ptr<const DrawScene> drawScene = std::make_shared<const DrawScene>();
    ViewSettings viewSettings{};
    Camera camera{};
    AnimationTime animationTime{};
    std::vector<bool> hiddenNodes{};
    SubmeshSet hiddenSubmeshes{};
    OverlayState overlayState{};
    FaceMarks faceMarks{};
    FaceMarks originalFaceMarks{};  ///< For the left pane of the split view
    glm::ivec2 size{1};             ///< In device pixels
    float devicePixelRatio = 1;
    /// Trades quality for speed: disables antialiasing and uses LOD meshes in large scenes.
    bool isDraft = false;
    std::optional<HalfSpace> inheritedVisibleSpace{};  ///< Set by `copyForScene`
    Bounds depthBounds{};  ///< The bounds that the depth range must enclose; set by `Renderer`

    [[nodiscard]] double getAspectRatio() const { return static_cast<double>(size.x) / size.y; }
    [[nodiscard]] dmat4 getProjectionMatrix() const {
        return camera.getProjectionMatrix(getAspectRatio(), depthBounds);
    }
    /// Returns the request for the comparison or the attachment of `drawScene`.
    [[nodiscard]] RenderRequest copyForScene(std::shared_ptr<const DrawScene> otherScene) const;
    /// Returns the part of world space that the section plane leaves.
    [[nodiscard]] HalfSpace getVisibleSpace() const;
    [[nodiscard]] vec4 getViewSpaceSectionPlane() const;
    [[nodiscard]] std::vector<MeshInstance> getVisibleInstances() const;
    /// Returns the bounding box of the visible, posed instances.
    [[nodiscard]] Bounds computeVisibleBounds() const;
    /// Returns `camera` fitted to the selected instances if `preferSelection` is true and any are selected,
    /// otherwise to all visible instances.
    [[nodiscard]] Camera computeFittedCamera(double aspectRatio, bool preferSelection = false) const;
};

/// The per-frame draw data of one mesh instance.
struct DrawInstance {
    MeshInstance instance;
    const DrawMesh* drawMesh = nullptr;
    dmat4 modelViewMatrix{1};
    /// The posed mesh with the displayed normals. The GPU deforms the surface; this CPU copy is computed only
    /// for overlays, the heat map and live normals.
    std::shared_ptr<const Mesh> deformedMesh;
    Buffer<vec3> liveNormals;       ///< Per GPU vertex
    Buffer<float> deviationAngles;  ///< Per GPU vertex
    FaceMask markedFaces;           ///< Empty if no face is marked

    [[nodiscard]] const Mesh& getPosedMesh() const { return deformedMesh ? *deformedMesh : drawMesh->mesh; }
};

/// Returns the visible instances.
[[nodiscard]] std::vector<DrawInstance> buildDrawInstances(const RenderRequest& request);

}  // namespace normalscope
