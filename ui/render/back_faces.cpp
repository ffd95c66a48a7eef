#include "ui/render/back_faces.h"

#include "core/base/parallel.h"

namespace normalscope {

bool usesFaceMarks(const ViewSettings& viewSettings) {
    return viewSettings.backFaceMode == BackFaceMode::Auto && isLit(viewSettings.shadingMode);
}

BackFaceStyle getBackFaceStyle(const ViewSettings& viewSettings, const Scene& scene, const Material& material,
                               bool isMarked) {
    using enum BackFaceStyle;
    if (viewSettings.shadingMode == ShadingMode::Orientation || material.isDoubleSided) return Shown;
    switch (viewSettings.backFaceMode) {
        case BackFaceMode::Cull: return Culled;
        // Translucent surfaces show their back faces even if they are wound correctly.
        case BackFaceMode::Tint: return material.opacity < 1 ? Shown : Tinted;
        case BackFaceMode::Show: return Shown;
        case BackFaceMode::Auto: break;
    }
    if (isMarked && usesFaceMarks(viewSettings)) return Tinted;
    return scene.cullsBackFaces ? Culled : Shown;
}

FaceMarks::FaceMarks(const Scene& scene, std::span<const Finding> findings) {
    std::map<Index, Array<std::uint8_t>> masks;
    for (const Finding& finding : findings) {
        if (finding.kind != FindingKind::FlippedFace && finding.kind != FindingKind::InsideOutShell) continue;
        Array<std::uint8_t>& mask = masks[finding.mesh];
        mask.resize(scene.meshes[finding.mesh].getFaceCount(), 0);
        for (const Index face : finding.elements) mask[face] = 1;
    }
    for (auto& [meshIndex, mask] : masks) {
        const Mesh& mesh = scene.meshes[meshIndex];
        meshMarks_[meshIndex] = {std::move(mask), mesh.cornerVertices, mesh.reversedFaces};
    }
}

FaceMask FaceMarks::findMask(Index meshIndex, const Mesh& mesh) const {
    const auto entry = meshMarks_.find(meshIndex);
    return entry != meshMarks_.end() && entry->second.cornerVertices.sharesStorage(mesh.cornerVertices)
               ? entry->second.mask
               : FaceMask();
}

FaceMarks FaceMarks::copyForEditedScene(const Scene& editedScene) const {
    FaceMarks result = *this;
    for (auto& [meshIndex, marks] : result.meshMarks_) {
        const Mesh& mesh = editedScene.meshes[meshIndex];
        if (marks.cornerVertices.sharesStorage(mesh.cornerVertices)) continue;
        const auto isStillMarked = [&](Index face) {
            const bool wasReversed = !marks.reversedFaces.empty() && marks.reversedFaces[face] != 0;
            return static_cast<std::uint8_t>(marks.mask[face] != 0 &&
                                             wasReversed == mesh.isFaceReversed(face));
        };
        marks = {generateArray(marks.mask.size(), isStillMarked), mesh.cornerVertices, mesh.reversedFaces};
    }
    return result;
}

}  // namespace normalscope
