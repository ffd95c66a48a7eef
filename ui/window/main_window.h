#pragma once

#include "ui/document/workspace.h"

#include <QMainWindow>

namespace normalscope {

class ActionRegistry;
class FileController;
class Viewport;

/// Lays out the viewport, docks and menus, and persists the window state in QSettings.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// `workspace` must outlive the window.
    explicit MainWindow(Workspace& workspace);

    [[nodiscard]] Viewport& getViewport() { return *viewport_; }

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addDocks();
    void addMenus();
    void resetLayout();
    void restoreSettings();
    void updateDockTitles();
    void updateWindowTitle();
    void updateDockVisibility();
    [[nodiscard]] QDockWidget* findDock(const char* name) const;

    Workspace& workspace_;
    Viewport* viewport_;
    FileController* fileController_;
    ActionRegistry* actionRegistry_;
};

}  // namespace normalscope
