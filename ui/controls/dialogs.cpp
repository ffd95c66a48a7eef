#include "ui/controls/dialogs.h"

#include "core/base/text.h"
#include "core/io/format_registry.h"
#include "ui/document/text.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QPushButton>

namespace normalscope {
namespace {

void configureMessageBox(QMessageBox& messageBox, QMessageBox::Icon iconType, const QString& summary,
                         const QString& detail) {
    messageBox.setIcon(iconType);
    messageBox.setWindowTitle("Normalscope");
    // setInformativeText is not used, because it would interpret `detail` as rich text.
    messageBox.setTextFormat(Qt::PlainText);
    messageBox.setText(summary + "\n\n" + detail);
}

}  // namespace

void showErrorDialog(QWidget* parent, const QString& summary, const QString& errorMessage) {
    auto* messageBox = new QMessageBox(parent);
    configureMessageBox(*messageBox, QMessageBox::Warning, summary,
                        errorMessage.left(1).toUpper() + errorMessage.mid(1));
    messageBox->setAttribute(Qt::WA_DeleteOnClose);
    messageBox->open();
}

void runAndReportErrors(QWidget* parent, const QString& summary, const std::function<void()>& action) {
    try {
        action();
    } catch (const std::exception& error) {
        showErrorDialog(parent, summary, QString::fromStdString(toPrintable(error.what())));
    }
}

int showQuestionDialog(QWidget* parent, const QString& question, const QString& detail,
                       const QStringList& buttonLabels) {
    QMessageBox messageBox(parent);
    configureMessageBox(messageBox, QMessageBox::Question, question, detail);
    QList<QAbstractButton*> buttons;
    for (const QString& buttonLabel : buttonLabels)
        buttons << messageBox.addButton(buttonLabel, QMessageBox::AcceptRole);
    messageBox.setDefaultButton(messageBox.addButton(QMessageBox::Cancel));
    messageBox.exec();
    return static_cast<int>(buttons.indexOf(messageBox.clickedButton()));
}

QString promptForSavePath(QWidget* parent, const QString& title, const QString& defaultPath,
                          const QString& filter, const QString& defaultSuffix) {
    QFileDialog dialog(parent, title, defaultPath, filter);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(defaultSuffix);
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

Path promptForModelPath(QWidget* parent, const QString& title, const Path& directory) {
    // Some file dialogs match patterns case-sensitively.
    const auto formatGlobPatterns = [](const auto& extensions) {
        QStringList globs;
        for (const std::string& extension : extensions)
            globs << "*." + QString::fromStdString(extension)
                  << "*." + QString::fromStdString(extension).toUpper();
        return globs.join(' ');
    };
    QStringList filters{QObject::tr("Models (%1)").arg(formatGlobPatterns(getReadableExtensions()))};
    for (const FormatDescriptor& format : getFormats())
        filters << QString("%1 (%2)").arg(QString::fromStdString(format.name),
                                          formatGlobPatterns(format.extensions));
    filters << QObject::tr("All files (*)");
    return toPath(QFileDialog::getOpenFileName(parent, title, toQString(directory), filters.join(";;"),
                                               nullptr, QFileDialog::HideNameFilterDetails));
}

}  // namespace normalscope
