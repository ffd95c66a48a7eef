#pragma once

#include "ui/document/workspace.h"

#include <QDialog>
#include <QTimer>

class QCheckBox;
class QComboBox;
class QLineEdit;
class QPushButton;
class QTextBrowser;

namespace normalscope {

/// Prompts for the output path and format, and previews the export report before any file is written.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    /// `defaultDirectory` is the directory of the initial output path, and the base of relative paths.
    ExportDialog(Workspace& workspace, Worker& planWorker, const Path& defaultDirectory, QWidget* parent);

    void accept() override;

private:
    void buildLayout();
    void invalidatePlan();
    void startPlanning();
    void browseForOutputPath();
    [[nodiscard]] Path getOutputPath() const;

    Workspace& workspace_;
    Worker& planWorker_;
    Path defaultDirectory_;
    std::vector<const FormatDescriptor*> formats_;
    QLineEdit* pathEdit_;
    QComboBox* formatComboBox_;
    QCheckBox* asciiCheckBox_;
    QCheckBox* externalFilesCheckBox_;
    QCheckBox* rebakeCheckBox_;
    QTextBrowser* reportBrowser_;
    QPushButton* exportButton_ = nullptr;
    std::shared_ptr<const ExportPlan> plan_;
    QTimer debounceTimer_;
};

}  // namespace normalscope
