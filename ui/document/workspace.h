#pragma once

#include "ui/document/diagnostics.h"
#include "ui/document/draw_scene_builder.h"
#include "ui/document/file_list.h"
#include "ui/document/probe.h"
#include "ui/document/repair_controller.h"
#include "ui/document/secondary_models.h"
#include "ui/document/transfer_controller.h"
#include "ui/render/render_request.h"

namespace normalscope {

/// The state shared by the viewport and the docks, which communicate only through it.
struct Workspace {
    Document document;
    View view;
    Selection selection{document};
    Playback playback{document};
    DrawSceneBuilder drawSceneBuilder{document, view};
    Diagnostics diagnostics{document, drawSceneBuilder};
    RepairController repairController{document, selection, diagnostics};
    NormalSettingsModel normalSettings{document, drawSceneBuilder};
    Probe probe{document, selection, playback, normalSettings};

    ElementEditor elementEditor{document, selection, playback};
    TransferController transferController{document, selection, elementEditor, playback};

    FileList fileList{document};
    SecondaryModelLoader secondaryModelLoader{document, view};

    /// Opens a model or a directory.
    void openPath(const Path& path);
    /// Returns the render request for the current state. The caller sets its size.
    [[nodiscard]] RenderRequest makeRenderRequest() const;
};

}  // namespace normalscope
