#include "ui/window/file_controller.h"

#include "ui/controls/dialogs.h"
#include "ui/document/text.h"
#include "ui/render/image_file.h"
#include "ui/viewport/viewport.h"
#include "ui/window/export_dialog.h"

#include <QFileDialog>
#include <QMenuBar>
#include <QSettings>

namespace normalscope {
namespace {

constexpr const char* kExportDirectoryKey = "files/exportDirectory";
constexpr const char* kRecentFilesKey = "files/recent";

}  // namespace

FileController::FileController(QMainWindow* window, Workspace& workspace)
    : QObject(window), window_(window), workspace_(workspace), document_(workspace.document) {
    connect(&document_, &Document::opened, this, &FileController::addToRecentFiles);
    connect(&document_, &Document::exported, this, [this](const QString& path) {
        QSettings().setValue(kExportDirectoryKey, toQString(toPath(path).parent_path()));
        if (onExported_) QTimer::singleShot(0, this, std::exchange(onExported_, {}));
    });
}

Command FileController::makeOpenCommand() {
    const auto showOpenDialog = [this] {
        const Path path = promptForModelPath(window_, tr("Open a model"), getDefaultDirectory());
        if (!path.empty()) openModel(path);
    };
    return {.caption = {tr("&Open…"), tr("Open a model")}, .callback = showOpenDialog, .iconId = "open"};
}

std::vector<Command> FileController::makeSampleCommands() {
    return {{.caption = {tr("Sample: faceted airliner"), tr("Open it, then press Recompute to smooth it")},
             .callback = [this] { openSample("airliner.obj"); },
             .iconId = "mesh"},
            {.caption = {tr("Sample: vase with errors"), tr("Open it, then press Repair errors")},
             .callback = [this] { openSample("faulty-vase.obj"); },
             .iconId = "repair"},
            {.caption = {tr("Sample: hard-surface case"),
                         tr("Open it, then harden edges and flatten panels in the Edit dock")},
             .callback = [this] { openSample("case.obj"); },
             .iconId = "select-faces"},
            {.caption = {tr("Sample: bush"), tr("Open it, then transfer the normals of an ellipsoid")},
             .callback = [this] { openSample("bush.obj"); },
             .iconId = "recompute"}};
}

void FileController::addMenu(QToolBar* toolbar, ActionRegistry& actions, Viewport& viewport) {
    QMenu* menu = window_->menuBar()->addMenu(tr("&File"));
    const auto isOpen = [this] { return document_.isOpen(); };
    toolbar->addAction(actions.addCommand(menu, makeOpenCommand(), {QKeySequence::Open}));
    const auto openDirectory = [this] {
        const QString path = QFileDialog::getExistingDirectory(window_, tr("Open a directory"),
                                                               toQString(getDefaultDirectory()));
        if (!path.isEmpty()) openModel(toPath(path));
    };
    actions.addCommand(
        menu, {{tr("Open &directory…"), tr("List the models of a directory as thumbnails")}, openDirectory},
        {QKeySequence("Ctrl+Shift+O")});
    QMenu* recentFilesMenu = menu->addMenu(tr("Open &recent"));
    connect(recentFilesMenu, &QMenu::aboutToShow, this,
            [=, this] { populateRecentFilesMenu(recentFilesMenu); });
    QMenu* samplesMenu = menu->addMenu(tr("Open &sample"));
    for (const Command& command : makeSampleCommands()) actions.addCommand(samplesMenu, command);
    actions.addCommand(menu,
                       {{tr("Re&load"), tr("Reload the model from disk")},
                        [this] { openModel(document_.getModel()->path); },
                        isOpen},
                       {Qt::Key_F5});
    addSecondaryModelCommands(menu, actions);
    menu->addSeparator();
    toolbar->addAction(actions.addCommand(
        menu, {{tr("&Export…"), tr("Export the model")}, [this] { exportModel(); }, isOpen, "export"},
        {QKeySequence("Ctrl+E"), QKeySequence::Save}));
    actions.addCommand(menu,
                       {{tr("Save s&creenshot…"), tr("Save the viewport as an image")},
                        [this, &viewport] { saveScreenshot(viewport); },
                        isOpen,
                        "camera"},
                       {Qt::Key_F12});
    menu->addSeparator();
    actions.addCommand(menu, {{tr("&Quit"), tr("Quit")}, [this] { window_->close(); }},
                       {QKeySequence("Ctrl+Q")});
    toolbar->addSeparator();
}

void FileController::addSecondaryModelCommands(QMenu* menu, ActionRegistry& actions) {
    const auto addCommands = [&](View::Role role, const Caption& openCaption, const Caption& closeCaption) {
        const auto chooseModel = [=, this] {
            if (const Path path = promptForModelPath(window_, openCaption.toolTip, getDefaultDirectory());
                !path.empty())
                workspace_.secondaryModelLoader.load(role, path);
        };
        menu->addSeparator();
        actions.addCommand(menu, {openCaption, chooseModel, [this] { return document_.isOpen(); }});
        actions.addCommand(menu,
                           {closeCaption, [=, this] { workspace_.view.setSecondaryModel(role, {}); },
                            [=, this] { return workspace_.view.getSecondaryModel(role).scene != nullptr; }});
    };
    addCommands(View::Role::OtherVersion,
                {tr("Co&mpare with…"), tr("Open another version for the split view and the deviation")},
                {tr("Stop comparing"), tr("Compare with the file's own normals again")});
    addCommands(View::Role::Attachment, {tr("&Attach model…"), tr("Show a second model that plays in step")},
                {tr("Remove attached model"), tr("Stop showing the second model")});
}

std::vector<Command> FileController::makeWelcomeCommands() {
    std::vector<Command> commands = makeSampleCommands();
    commands.insert(commands.begin(), makeOpenCommand());
    return commands;
}

void FileController::openModel(const Path& path) {
    if (confirmDiscardEdits([this, path] { openModel(path); })) workspace_.openPath(path);
}

void FileController::openSample(const QString& fileName) {
    if (!sampleDirectory_) sampleDirectory_.emplace();
    if (!sampleDirectory_->isValid()) {
        return showErrorDialog(window_, tr("Cannot extract the sample"), sampleDirectory_->errorString());
    }
    for (const QFileInfo& file : QDir(":/samples").entryInfoList()) {
        QFile::copy(file.filePath(), sampleDirectory_->filePath(file.fileName()));
    }
    openModel(toPath(sampleDirectory_->filePath(fileName)));
}

bool FileController::isSampleOpen() const {
    return sampleDirectory_ && toQString(document_.getModel()->getDirectory()) == sampleDirectory_->path();
}

Path FileController::getDefaultDirectory() const {
    if (document_.isOpen() && !isSampleOpen()) return document_.getModel()->getDirectory();
    const QStringList recentFiles = QSettings().value(kRecentFilesKey).toStringList();
    return recentFiles.isEmpty() ? toPath(QDir::homePath()) : toPath(recentFiles[0]).parent_path();
}

bool FileController::confirmDiscardEdits(const std::function<void()>& onExported) {
    if (document_.isExporting()) {
        onExported_ = onExported;
        return false;
    }
    if (!document_.hasUnsavedEdits()) return true;
    const QString fileName = toDisplayString(document_.getModel()->path.filename().string());
    const int buttonIndex = showQuestionDialog(
        window_, tr("Your edits to %1 have not been exported.").arg(fileName),
        tr("They will be lost if you continue without exporting."), {tr("&Export…"), tr("&Discard")});
    if (buttonIndex == 0) exportModel(onExported);
    return buttonIndex == 1;
}

void FileController::exportModel(std::function<void()> onExported) {
    if (std::ranges::any_of(document_.getWorkers(), &Worker::isBusy))
        return Q_EMIT document_.statusMessagePosted(
            tr("Cannot export while a task is running. Wait, or cancel the task."));
    if (workspace_.playback.isPlaying()) workspace_.playback.setPlaying(false);
    onExported_ = {};
    const Path lastDirectory = toPath(QSettings().value(kExportDirectoryKey).toString());
    std::error_code errorCode;
    auto* dialog = new ExportDialog(
        workspace_, planWorker_,
        std::filesystem::is_directory(lastDirectory, errorCode) ? lastDirectory : getDefaultDirectory(),
        window_);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this,
            [this, onExported = std::move(onExported)] { onExported_ = onExported; });
    dialog->open();
}

void FileController::saveScreenshot(Viewport& viewport) {
    const Path defaultPath =
        getDefaultDirectory() / (document_.getModel()->path.stem().string() + "-screenshot.png");
    const QString path = promptForSavePath(window_, tr("Save a screenshot"), toQString(defaultPath),
                                           tr("Images (*.png *.jpg)"), "png");
    if (!path.isEmpty()) {
        runAndReportErrors(window_, tr("Cannot save the screenshot"),
                           [&] { writeImage(toPath(path), viewport.captureImage()); });
    }
}

void FileController::addToRecentFiles() {
    constexpr qsizetype kMaxRecentFiles = 10;
    if (isSampleOpen()) return;
    QStringList recentFiles = QSettings().value(kRecentFilesKey).toStringList();
    recentFiles.prepend(toQString(document_.getModel()->path));
    recentFiles.removeDuplicates();
    QSettings().setValue(kRecentFilesKey, recentFiles.mid(0, kMaxRecentFiles));
}

void FileController::populateRecentFilesMenu(QMenu* menu) {
    menu->clear();
    for (const QString& path : QSettings().value(kRecentFilesKey).toStringList()) {
        menu->addAction(toDisplayString(path.toStdString()).replace("&", "&&"), this,
                        [this, path] { openModel(toPath(path)); });
    }
    if (menu->isEmpty()) menu->addAction(tr("No recent files"))->setEnabled(false);
}

}  // namespace normalscope
