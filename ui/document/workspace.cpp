#include "ui/document/workspace.h"

namespace normalscope {

RenderRequest Workspace::makeRenderRequest() const {
    RenderRequest request{.drawScene = drawSceneBuilder.getDrawScene(),
                          .viewSettings = view.getSettings(),
                          .camera = view.getCamera()};
    if (!drawSceneBuilder.isBuiltForOpenModel()) return request;
    request.animationTime = playback.getAnimationTime();
    request.hiddenNodes = selection.getHiddenNodes();
    request.hiddenSubmeshes = selection.getHiddenSubmeshes();
    request.overlayState.selectedNodes = selection.getSelectedNodes();
    request.overlayState.probe = selection.getPick();
    request.overlayState.elements = elementEditor.getSelection();
    request.overlayState.ghost = transferController.getGhost();
    request.faceMarks = repairController.getDisplayedFaceMarks();
    request.originalFaceMarks = diagnostics.getOriginalFaceMarks();
    // The findings do not describe a preview, and would cover the repaired elements.
    if (document.getDisplayedScene() == document.getScene()) {
        request.overlayState.findings = diagnostics.getFindingsInScope({});
        request.overlayState.highlightedFindings = diagnostics.getHighlightedFindings();
    }
    if (const auto& probeResult = probe.getResult();
        probeResult && request.overlayState.probe &&
        probeResult->pick.mesh == request.overlayState.probe->mesh) {
        for (const FaceContribution& contribution : probeResult->contributions) {
            request.overlayState.probedFaces.push_back(contribution.face);
        }
    }
    return request;
}

void Workspace::openPath(const Path& path) {
    std::error_code errorCode;
    std::filesystem::is_directory(path, errorCode) ? fileList.openDirectory(path) : document.open(path);
}

}  // namespace normalscope
