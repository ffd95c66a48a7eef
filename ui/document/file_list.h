#pragma once

#include "ui/document/document.h"
#include "ui/render/headless.h"

#include <QImage>

namespace normalscope {

/// The models of a directory. Checks each and renders its thumbnail in the background, and edits several at
/// once.
class FileList : public QObject {
    Q_OBJECT

public:
    struct Entry {
        Path path;
        bool isScanned = false;
        bool hasFailed = false;
        QImage thumbnail{};
        std::size_t errorCount = 0;
        std::size_t warningCount = 0;
        QString summary{};  ///< The findings, or why the file cannot be read
    };
    /// Appends to `problems` what the edit could not do.
    using SceneEdit = std::function<Scene(const Scene&, std::vector<std::string>& problems, Task&)>;

    explicit FileList(Document& document);

    /// Lists the models in and under `directory`, and opens the first.
    void openDirectory(const Path& directory);
    [[nodiscard]] const Path& getDirectory() const { return directory_; }
    [[nodiscard]] const std::vector<Entry>& getEntries() const { return entries_; }
    /// Returns the index of the open model, if it is in the list.
    [[nodiscard]] std::optional<std::size_t> findOpenIndex() const {
        return findIndex(document_.getModel()->path);
    }
    [[nodiscard]] std::optional<std::size_t> findIndex(const Path& path) const;

    /// Applies `edit` to the files at `indices`, and exports each to the same relative path under
    /// `outputDirectory`. Never overwrites a listed file.
    void startBatch(const std::vector<std::size_t>& indices, const SceneEdit& edit,
                    const Path& outputDirectory);
    [[nodiscard]] Worker& getBatchWorker() { return batchWorker_; }

Q_SIGNALS:
    void listed();
    void entryChanged(std::size_t index);
    /// `problems` has a line for each file that failed or lost something.
    void batchFinished(std::size_t writtenCount, const QStringList& problems);

private:
    void scanEntry(std::size_t index);

    Document& document_;
    Path directory_;
    std::vector<Entry> entries_;
    std::shared_ptr<HeadlessRenderer> renderer_;
    Worker listWorker_;
    Worker scanWorker_;
    Worker batchWorker_;
};

}  // namespace normalscope
