#pragma once

#include "ui/document/workspace.h"

#include <QWidget>

class QListWidget;

namespace normalscope {

/// The models of a directory as a strip of thumbnails, with commands for the checked ones.
class FilesDock : public QWidget {
    Q_OBJECT

public:
    explicit FilesDock(Workspace& workspace);

    /// Requests the next (`direction` 1) or the previous (-1) file.
    void stepFile(int direction);

Q_SIGNALS:
    void openRequested(const std::filesystem::path& path);

private:
    void updateItem(std::size_t index);
    void startBatch(const FileList::SceneEdit& edit);

    FileList& fileList_;
    QListWidget* list_;
};

}  // namespace normalscope
