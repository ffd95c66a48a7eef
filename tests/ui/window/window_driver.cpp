#include "tests/ui/window/window_driver.h"

#include "ui/document/text.h"

#include <QAbstractButton>
#include <QApplication>
#include <QComboBox>
#include <QDockWidget>
#include <QLineEdit>
#include <QMessageBox>
#include <QTextBrowser>

namespace normalscope::testing {
namespace {

void waitUntil(const char* description, const std::function<bool()>& predicate) {
    constexpr int kTimeoutMs = 60'000;
    if (!QTest::qWaitFor(predicate, kTimeoutMs)) {
        throw Error(ErrorCode::InvalidArgument,
                    "timeout after " + std::to_string(kTimeoutMs) + " ms waiting for " + description);
    }
}

}  // namespace

WindowDriver::WindowDriver() {
    window.show();
    waitUntil("the first frame", [this] { return window.getViewport().isUpToDate(); });
}

QWidget& WindowDriver::raiseParentDock(QWidget& widget) {
    for (QWidget* ancestor = &widget; ancestor != nullptr; ancestor = ancestor->parentWidget()) {
        if (qobject_cast<QDockWidget*>(ancestor) != nullptr) ancestor->raise();
    }
    return widget;
}

void WindowDriver::clickButton(const QString& accessibleName) {
    QTest::mouseClick(&findControl<QAbstractButton>(accessibleName), Qt::LeftButton);
}

void WindowDriver::triggerAction(const QString& textPrefix) {
    for (QAction* action : window.actions()) {
        if (action->text().remove('&') == textPrefix) return action->trigger();
    }
    for (QAction* action : window.actions()) {
        if (action->text().remove('&').startsWith(textPrefix)) return action->trigger();
    }
    throw Error(ErrorCode::InvalidArgument, "no action whose text starts with " + textPrefix.toStdString());
}

void WindowDriver::selectComboBoxItem(const QString& accessibleName, const QString& itemText) {
    for (QComboBox* comboBox : window.findChildren<QComboBox*>()) {
        if (comboBox->accessibleName() != accessibleName || comboBox->findText(itemText) < 0) continue;
        comboBox->setCurrentText(itemText);
        Q_EMIT comboBox->activated(comboBox->currentIndex());
        return;
    }
    throw Error(ErrorCode::InvalidArgument,
                "no item " + itemText.toStdString() + " in the combo box " + accessibleName.toStdString());
}

QTreeWidgetItem& WindowDriver::getFindingRow(std::initializer_list<int> path) {
    QTreeWidgetItem* item = findControl<QTreeWidget>("Findings").invisibleRootItem();
    for (const int childIndex : path) {
        item->setExpanded(true);
        item = item->child(childIndex);
        if (item == nullptr)
            throw Error(ErrorCode::InvalidArgument,
                        "no finding row with index " + std::to_string(childIndex));
    }
    return *item;
}

void WindowDriver::selectFindingRow(std::initializer_list<int> path) {
    findControl<QTreeWidget>("Findings").setCurrentItem(&getFindingRow(path));
    waitUntilIdle();
}

void WindowDriver::handleNextDialog(const std::function<void(QWidget*)>& handler) {
    QTimer::singleShot(10, &window, [=, this] {
        QApplication::activeModalWidget() != nullptr ? handler(QApplication::activeModalWidget())
                                                     : handleNextDialog(handler);
    });
}

void WindowDriver::answerNextMessageBox(const QString& buttonText) {
    lastMessageText.clear();
    handleNextDialog([=, this](QWidget* dialog) {
        auto& messageBox = dynamic_cast<QMessageBox&>(*dialog);
        lastMessageText = messageBox.text();
        for (QAbstractButton* candidate : messageBox.buttons()) {
            if (candidate->text().remove('&') == buttonText) candidate->click();
        }
    });
}

void WindowDriver::answerNextFileDialog(const Path& path) {
    handleNextDialog([path](QWidget* dialog) {
        auto* fileNameEdit = dialog->findChild<QLineEdit*>("fileNameEdit");
        fileNameEdit->setText(toQString(path));
        QTest::keyClick(fileNameEdit, Qt::Key_Return);
    });
}

void WindowDriver::openModel(const Path& path) {
    answerNextFileDialog(path);
    triggerAction("Open…");
    waitUntilIdle();
}

QImage WindowDriver::captureViewport() {
    waitUntilIdle();
    return window.getViewport().captureImage();
}

QString WindowDriver::exportModel(const Path& path) {
    triggerAction("Export…");
    findControl<QLineEdit>("File").setText(toQString(path));
    waitUntil("the export report", [this] { return findControl<QAbstractButton>("Export").isEnabled(); });
    QString reportText = findControl<QTextBrowser>("Export report").toPlainText();
    clickButton("Export");
    waitUntilIdle();
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    return reportText;
}

void WindowDriver::waitUntilIdle() {
    waitUntil("background jobs to finish", [this] {
        const bool isCheckComplete =
            !workspace.document.isOpen() ||
            (workspace.diagnostics.getFindings() && workspace.normalSettings.isDetectionComplete());
        return isCheckComplete && std::ranges::none_of(workspace.document.getWorkers(), &Worker::isBusy) &&
               !workspace.repairController.getWorker().isBusy() &&
               !workspace.elementEditor.getWorker().isBusy() &&
               !workspace.fileList.getBatchWorker().isBusy() &&
               std::ranges::none_of(workspace.secondaryModelLoader.getWorkers(), &Worker::isBusy) &&
               !workspace.transferController.getWorker().isBusy() &&
               !workspace.drawSceneBuilder.getWorker().isBusy() && window.getViewport().isUpToDate();
    });
}

}  // namespace normalscope::testing
