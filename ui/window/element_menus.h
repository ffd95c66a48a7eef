#pragma once

#include "ui/document/workspace.h"
#include "ui/viewport/tool_overlay.h"
#include "ui/window/action_registry.h"

class QMainWindow;
class QToolBar;

namespace normalscope {

/// Adds the Select and Normals menus, which also form the context menu of `toolOverlay`.
void addElementMenus(QMainWindow* window, QToolBar* toolbar, ActionRegistry& actions, Workspace& workspace,
                     ToolOverlay& toolOverlay);

}  // namespace normalscope
