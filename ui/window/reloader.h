#pragma once

#include "ui/document/document.h"

#include <QDateTime>
#include <QFileSystemWatcher>
#include <QTimer>
#include <QWidget>

namespace normalscope {

/// Reloads the model when another process modifies it or its sidecar files. Prompts first if there are edits.
class AutoReloader : public QObject {
    Q_OBJECT

public:
    AutoReloader(QWidget* window, Document& document);

private:
    using FileStamp = std::pair<QDateTime, qint64>;
    using FileStampList = QList<FileStamp>;

    [[nodiscard]] static FileStamp readFileStamp(const QString& filePath);

    void watchModelFiles();
    void reloadIfChanged();
    [[nodiscard]] FileStampList readFileStamps() const;

    QWidget* window_;
    Document& document_;
    QStringList watchedFiles_;
    FileStampList fileStamps_;

    QFileSystemWatcher watcher_;
    QTimer debounceTimer_;
};

}  // namespace normalscope
