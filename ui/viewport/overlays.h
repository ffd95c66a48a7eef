#pragma once

#include "ui/viewport/viewport.h"

namespace normalscope {

/// Adds the axis gizmo, deviation legend, split divider and info label to `viewport`. `welcomePanel` is shown
/// at the center until a model is opened.
void addOverlays(Workspace& workspace, Viewport* viewport, QWidget* welcomePanel);

}  // namespace normalscope
