#pragma once

#include "tests/support/files.h"
#include "ui/viewport/viewport.h"
#include "ui/window/main_window.h"

#include <QTest>
#include <QTreeWidget>

namespace normalscope::testing {

/// Owns a `MainWindow` and simulates user input on it.
class WindowDriver {
public:
    WindowDriver();

    /// Returns the control whose accessible name is `name`, and raises its dock. Throws `Error` if there is
    /// none.
    template <class Control>
    Control& findControl(const QString& name) {
        for (Control* candidate : window.findChildren<Control*>()) {
            if (candidate->accessibleName() == name)
                return static_cast<Control&>(raiseParentDock(*candidate));
        }
        throw Error(ErrorCode::InvalidArgument, "no control with the accessible name " + name.toStdString());
    }

    void clickButton(const QString& accessibleName);
    void triggerAction(const QString& textPrefix);
    void selectComboBoxItem(const QString& accessibleName, const QString& itemText);
    /// Returns the row of the findings tree at `path`, one child index per level, and expands its ancestors.
    QTreeWidgetItem& getFindingRow(std::initializer_list<int> path);
    void selectFindingRow(std::initializer_list<int> path);
    /// Calls `handler` with the next modal dialog, even if that dialog blocks the caller.
    void handleNextDialog(const std::function<void(QWidget*)>& handler);
    /// Clicks the button labeled `buttonText` in the next message box, and stores the box's text in
    /// `lastMessageText`.
    void answerNextMessageBox(const QString& buttonText);

    /// Accepts the next file dialog with `path`.
    void answerNextFileDialog(const Path& path);

    void openModel(const Path& path);
    /// Waits until idle, and returns the viewport's image.
    QImage captureViewport();
    /// Exports through the export dialog, and returns the text of its export report.
    QString exportModel(const Path& path);
    /// Waits until all background jobs have finished and the viewport shows a full-quality frame.
    void waitUntilIdle();

    [[nodiscard]] const Scene& getScene() const { return *workspace.document.getScene(); }

    Workspace workspace;
    MainWindow window{workspace};
    QString lastMessageText;

private:
    static QWidget& raiseParentDock(QWidget& widget);
};

}  // namespace normalscope::testing
