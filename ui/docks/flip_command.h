#pragma once

#include "ui/controls/form.h"
#include "ui/document/edits.h"
#include "ui/document/workspace.h"

namespace normalscope {

/// Creates the flip command for `extent`, shared by the Probe dock and the Edit menu.
[[nodiscard]] inline Command makeFlipCommand(Workspace& workspace, FlipScope extent, const QString& label) {
    const QString toolTip = extent == FlipScope::Face ? QObject::tr("Flip the picked face")
                            : extent == FlipScope::Shell
                                ? QObject::tr("Flip connected faces, starting from the picked face")
                                : QObject::tr("Flip the selected meshes");
    return {
        {label, toolTip},
        [=, &workspace] { workspace.document.submitEdit(edits::makeFlipEdit(workspace.selection, extent)); },
        [=, &workspace] { return edits::canFlip(workspace.selection, extent); }};
}

}  // namespace normalscope
