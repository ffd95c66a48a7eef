#pragma once

#include "ui/document/workspace.h"
#include "ui/viewport/camera_controller.h"
#include "ui/viewport/fly_controller.h"
#include "ui/window/action_registry.h"

#include <QMainWindow>
#include <QToolBar>

namespace normalscope {

// Each function adds a menu to `window`. Those that take `toolbar` also add frequently used actions to it.
void addEditMenu(QMainWindow* window, QToolBar* toolbar, ActionRegistry& actions, Workspace& workspace);
void addViewMenu(QMainWindow* window, QToolBar* toolbar, ActionRegistry& actions, Workspace& workspace);
void addCameraMenu(QMainWindow* window, QToolBar* toolbar, ActionRegistry& actions, Workspace& workspace,
                   CameraController& cameraController, FlyController& flyController);
void addAnimationMenu(QMainWindow* window, ActionRegistry& actions, Workspace& workspace);
void addHelpMenu(QMainWindow* window, ActionRegistry& actions);

}  // namespace normalscope
