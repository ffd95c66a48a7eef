#pragma once

#include "ui/document/workspace.h"
#include "ui/window/action_registry.h"

#include <QMainWindow>
#include <QTemporaryDir>
#include <QToolBar>

namespace normalscope {

class Viewport;

/// Handles opening and exporting models, and prompts before unsaved edits are discarded.
class FileController : public QObject {
    Q_OBJECT

public:
    FileController(QMainWindow* window, Workspace& workspace);

    void addMenu(QToolBar* toolbar, ActionRegistry& actions, Viewport& viewport);
    /// Returns the Open command, followed by the commands that open the samples.
    [[nodiscard]] std::vector<Command> makeWelcomeCommands();

    /// Also opens a directory.
    void openModel(const Path& path);
    /// Returns true if the edits can be discarded now. If the user exports instead, or an export is running,
    /// returns false and calls `onExported` when the export completes.
    bool confirmDiscardEdits(const std::function<void()>& onExported);

private:
    void addSecondaryModelCommands(QMenu* menu, ActionRegistry& actions);
    [[nodiscard]] Command makeOpenCommand();
    [[nodiscard]] std::vector<Command> makeSampleCommands();
    void openSample(const QString& fileName);
    void exportModel(std::function<void()> onExported = {});
    void saveScreenshot(Viewport& viewport);
    void populateRecentFilesMenu(QMenu* menu);
    void addToRecentFiles();
    [[nodiscard]] bool isSampleOpen() const;
    [[nodiscard]] Path getDefaultDirectory() const;

    QMainWindow* window_;
    Workspace& workspace_;
    Document& document_;
    std::optional<QTemporaryDir> sampleDirectory_;
    std::function<void()> onExported_;
    Worker planWorker_;  ///< Outlives the export dialog, so that closing the dialog never blocks
};

}  // namespace normalscope
