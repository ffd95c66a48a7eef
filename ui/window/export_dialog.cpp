#include "ui/window/export_dialog.h"

#include "core/edit/rebake.h"
#include "core/io/export.h"
#include "core/io/format_registry.h"
#include "ui/controls/dialogs.h"
#include "ui/controls/form.h"
#include "ui/document/text.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QDir>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QTextBrowser>

namespace normalscope {
namespace {

QString formatReportSection(const QString& title, const std::vector<std::string>& items) {
    QString html;
    for (const std::string& item : items) html += "<li>" + toDisplayString(item).toHtmlEscaped() + "</li>";
    return html.isEmpty() ? html
                          : "<p style='margin-bottom:0'><b>" + title +
                                "</b></p><ul style='margin-top:2px; margin-left:-20px'>" + html + "</ul>";
}

QString formatExportReport(const ExportPlan& plan) {
    const ExportReport& report = plan.report;
    std::vector<std::string> sidecarFiles;
    for (const Path& file : plan.getSidecarFiles()) {
        sidecarFiles.push_back(file.lexically_relative(plan.getDirectory()).string());
    }
    return formatReportSection(QObject::tr("⚠ Lost"), report.lostFeatures) +
           formatReportSection(QObject::tr("⚠ Warnings"), report.warnings) +
           formatReportSection(QObject::tr("Changed"), report.changes.empty()
                                                           ? std::vector<std::string>{"nothing"}
                                                           : report.changes) +
           formatReportSection(QObject::tr("Kept"), report.preservedFeatures) +
           formatReportSection(QObject::tr("Also written"), sidecarFiles);
}

}  // namespace

ExportDialog::ExportDialog(Workspace& workspace, Worker& planWorker, const Path& defaultDirectory,
                           QWidget* parent)
    : QDialog(parent),
      workspace_(workspace),
      planWorker_(planWorker),
      defaultDirectory_(defaultDirectory),
      formats_(getExportFormats(*workspace.document.getModel())),
      pathEdit_(new QLineEdit),
      formatComboBox_(new QComboBox),
      asciiCheckBox_(new QCheckBox(tr("ASCII"))),
      externalFilesCheckBox_(new QCheckBox(tr("&Include the files from outside the model's directory"))),
      rebakeCheckBox_(new QCheckBox(tr("&Re-encode normal maps, so that the shading stays as it was"))),
      reportBrowser_(new QTextBrowser) {
    const Model& model = *workspace.document.getModel();
    setWindowTitle(tr("Export"));
    buildLayout();
    for (const FormatDescriptor* format : formats_) {
        const QString name = QString::fromStdString(format->name);
        formatComboBox_->addItem(model.canBePatchedAs(*format) ? tr("%1 (preserve unedited data)").arg(name)
                                                               : name);
    }
    debounceTimer_.setSingleShot(true);
    connect(&debounceTimer_, &QTimer::timeout, this, &ExportDialog::startPlanning);
    connect(pathEdit_, &QLineEdit::textChanged, this, &ExportDialog::invalidatePlan);
    connect(asciiCheckBox_, &QCheckBox::toggled, this, &ExportDialog::invalidatePlan);
    connect(externalFilesCheckBox_, &QCheckBox::toggled, this, &ExportDialog::invalidatePlan);
    connect(rebakeCheckBox_, &QCheckBox::toggled, this, &ExportDialog::invalidatePlan);
    connect(formatComboBox_, &QComboBox::activated, this, [this](int index) {
        pathEdit_->setText(
            toQString(getOutputPath().replace_extension(formats_[index]->getDefaultExtension())));
    });
    // When the window closes, the worker is destroyed first.
    connect(this, &QObject::destroyed, &planWorker_, &Worker::cancelAndDiscard);
    connect(&planWorker_, &Worker::failed, reportBrowser_, &QTextBrowser::setPlainText);
    pathEdit_->setText(
        toQString(defaultDirectory /
                  (model.path.stem().string() + "-normals." +
                   suggestExportFormat(model, *workspace.document.getScene()).getDefaultExtension())));
    pathEdit_->selectAll();
    debounceTimer_.start(0);
}

void ExportDialog::buildLayout() {
    auto* browseButton = new QPushButton(tr("&Browse…"));
    browseButton->setAutoDefault(false);
    applyCaption(pathEdit_, {tr("File"), tr("The output file. Its extension determines the format.")});
    applyCaption(browseButton, {tr("Browse"), tr("Choose the file in a dialog")});
    applyCaption(formatComboBox_, {tr("Format"), tr("The source format preserves all unedited data")});
    applyCaption(
        asciiCheckBox_,
        {tr("ASCII"), tr("ASCII instead of binary when converting to a format that has both encodings")});
    applyCaption(externalFilesCheckBox_,
                 {tr("Include outside files"),
                  tr("Embed or copy the files that the report names, instead of referencing them")});
    applyCaption(reportBrowser_, {tr("Export report"), tr("What this export keeps, changes and loses")});
    auto* buttonBox = new QDialogButtonBox(QDialogButtonBox::Cancel);
    exportButton_ = buttonBox->addButton(tr("&Export"), QDialogButtonBox::AcceptRole);
    exportButton_->setDefault(true);
    applyCaption(exportButton_, {tr("Export"), tr("Write the file")});

    const auto makeRowLayout = [](QWidget* expandingWidget, QWidget* fixedWidget) {
        auto* row = new QHBoxLayout;
        row->addWidget(expandingWidget, 1);
        row->addWidget(fixedWidget);
        return row;
    };
    auto* form = new QFormLayout(this);
    form->addRow(tr("File"), makeRowLayout(pathEdit_, browseButton));
    form->addRow(tr("Format"), makeRowLayout(formatComboBox_, asciiCheckBox_));
    form->addRow(reportBrowser_);
    applyCaption(rebakeCheckBox_, {tr("Re-encode normal maps"),
                                   tr("Write each normal map again for the edited normals, as a new PNG")});
    form->addRow(rebakeCheckBox_);
    rebakeCheckBox_->setVisible(
        hasStaleNormalMaps(*workspace_.document.getOriginalScene(), *workspace_.document.getScene()));
    form->addRow(externalFilesCheckBox_);
    externalFilesCheckBox_->hide();
    form->addRow(buttonBox);
    resize(640, 460);
    connect(browseButton, &QPushButton::clicked, this, &ExportDialog::browseForOutputPath);
    connect(buttonBox, &QDialogButtonBox::accepted, this, &ExportDialog::accept);
    connect(buttonBox, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

Path ExportDialog::getOutputPath() const {
    const QString inputText = pathEdit_->text();
    return defaultDirectory_ /
           toPath(inputText.startsWith("~/") ? QDir::homePath() + inputText.mid(1) : inputText);
}

void ExportDialog::browseForOutputPath() {
    QStringList filters;
    for (const FormatDescriptor* format : formats_) {
        filters << QString::fromStdString(
            std::format("{} (*.{})", format->name, format->getDefaultExtension()));
    }
    QString selectedFilter = filters.value(formatComboBox_->currentIndex());
    const QString selectedPath =
        QFileDialog::getSaveFileName(this, tr("Export to"), toQString(getOutputPath()), filters.join(";;"),
                                     &selectedFilter, QFileDialog::DontConfirmOverwrite);
    if (!selectedPath.isEmpty()) {
        const FormatDescriptor* format = formats_[std::max<qsizetype>(filters.indexOf(selectedFilter), 0)];
        pathEdit_->setText(findExportFormat(toPath(selectedPath))
                               ? selectedPath
                               : selectedPath + "." + QString::fromStdString(format->getDefaultExtension()));
    }
}

void ExportDialog::invalidatePlan() {
    const FormatDescriptor* format = findExportFormat(getOutputPath());
    const auto formatIterator = std::ranges::find(formats_, format);
    formatComboBox_->setCurrentIndex(
        formatIterator == formats_.end() ? -1 : static_cast<int>(formatIterator - formats_.begin()));
    asciiCheckBox_->setEnabled(format != nullptr && format->hasAsciiVariant &&
                               !workspace_.document.getModel()->canBePatchedAs(*format));
    planWorker_.cancelAndDiscard();
    plan_ = nullptr;
    exportButton_->setEnabled(false);
    reportBrowser_->setPlainText(tr("Computing the export report…"));
    debounceTimer_.start(150);
}

void ExportDialog::startPlanning() {
    const ExportOptions options{.animationTime = workspace_.playback.getAnimationTime(),
                                .useAscii = asciiCheckBox_->isChecked(),
                                .assetRoot = externalFilesCheckBox_->isChecked() ? "/" : "",
                                .rebakesNormalMaps = rebakeCheckBox_->isChecked()};
    planWorker_.start([this, options, model = workspace_.document.getModel(),
                       scene = workspace_.document.getScene(),
                       outputPath = getOutputPath()](Task& task) -> Worker::CompletionCallback {
        return [this, newPlan = attachBackgroundDeleter(std::make_shared<const ExportPlan>(
                          planExport(model, *scene, outputPath, task, options)))] {
            plan_ = newPlan;
            externalFilesCheckBox_->setVisible(!plan_->externalFiles.empty());
            reportBrowser_->setHtml(formatExportReport(*plan_));
            exportButton_->setEnabled(true);
        };
    });
}

void ExportDialog::accept() {
    const QString fileName = toDisplayString(getOutputPath().filename().string());
    if (readFileStamp(getOutputPath()) != readFileStamp({}) &&
        showQuestionDialog(this, tr("Replace %1?").arg(fileName), tr("A file with this name already exists."),
                           {tr("Replace")}) != 0) {
        return;
    }
    if (!plan_) return;
    workspace_.document.startExport(plan_);
    QDialog::accept();
}

}  // namespace normalscope
