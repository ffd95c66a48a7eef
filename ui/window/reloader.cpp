#include "ui/window/reloader.h"

#include "core/base/files.h"
#include "ui/controls/dialogs.h"
#include "ui/document/text.h"

#include <QApplication>
#include <QFileInfo>

namespace normalscope {

AutoReloader::AutoReloader(QWidget* window, Document& document)
    : QObject(window), window_(window), document_(document) {
    // Each change notification restarts the timer, so the reload is deferred until the writes stop.
    debounceTimer_.setSingleShot(true);
    debounceTimer_.setInterval(500);
    connect(&watcher_, &QFileSystemWatcher::fileChanged, &debounceTimer_, qOverload<>(&QTimer::start));
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, &debounceTimer_, qOverload<>(&QTimer::start));
    connect(&debounceTimer_, &QTimer::timeout, this, &AutoReloader::reloadIfChanged);
    connect(&document, &Document::opened, this, [this] {
        watchModelFiles();
        // Use the modification time from before the load, so that a change during the load is detected.
        fileStamps_[0].first = document_.getModificationTime();
        debounceTimer_.start();
    });
    connect(&document, &Document::exported, this, [this](const QString& path) {
        if (isSameFile(toPath(path), document_.getModel()->path)) watchModelFiles();
    });
}

AutoReloader::FileStamp AutoReloader::readFileStamp(const QString& filePath) {
    return {QFileInfo(filePath).lastModified(), QFileInfo(filePath).size()};
}

void AutoReloader::watchModelFiles() {
    const Model& model = *document_.getModel();
    watchedFiles_ = {toQString(model.path)};
    for (const Path& file : model.sidecarFiles) watchedFiles_ << toQString(file);
    fileStamps_ = readFileStamps();
    if (const QStringList previousPaths = watcher_.files() + watcher_.directories();
        !previousPaths.isEmpty()) {
        watcher_.removePaths(previousPaths);
    }
    // Watch the directory too, because many programs save by replacing the file.
    watcher_.addPaths(watchedFiles_ + QStringList{toQString(model.getDirectory())});
}

AutoReloader::FileStampList AutoReloader::readFileStamps() const {
    FileStampList stamps;
    for (const QString& file : watchedFiles_) {
        stamps << readFileStamp(file);
    }
    return stamps;
}

void AutoReloader::reloadIfChanged() {
    if (readFileStamps() == fileStamps_ || !QFileInfo::exists(watchedFiles_[0])) return;
    if (QApplication::activeModalWidget() != nullptr ||
        std::ranges::any_of(document_.getWorkers(), &Worker::isBusy)) {
        return debounceTimer_.start();
    }
    watchModelFiles();
    const QString promptText =
        tr("%1 has changed on disk.").arg(toDisplayString(document_.getModel()->path.filename().string()));
    if (document_.getScene() != document_.getOriginalScene() &&
        showQuestionDialog(window_, promptText, tr("Reloading it discards your edits."),
                           {tr("Reload"), tr("Keep edits")}) != 0) {
        return;
    }
    document_.open(document_.getModel()->path);
}

}  // namespace normalscope
