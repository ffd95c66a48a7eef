#include "ui/docks/files_dock.h"

#include "core/base/text.h"
#include "core/normals/recompute.h"
#include "core/repair/repair.h"
#include "ui/controls/dialogs.h"
#include "ui/controls/form.h"
#include "ui/controls/icons.h"
#include "ui/controls/qt_color.h"
#include "ui/document/text.h"
#include "ui/render/colors.h"

#include <QFileDialog>
#include <QGridLayout>
#include <QListWidget>
#include <QPainter>
#include <QPushButton>
#include <QScrollBar>

namespace normalscope {

namespace {

constexpr QSize kIconSize(112, 70);

QIcon makeThumbnailIcon(const FileList::Entry& entry) {
    QPixmap pixmap(2 * kIconSize);
    pixmap.setDevicePixelRatio(2);
    pixmap.fill(toQColor(colors::kDarkBackground));
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.drawImage(QRect({}, kIconSize), entry.thumbnail);
    int right = kIconSize.width() - 2;
    const auto drawBadge = [&](const QString& text, const vec3& color) {
        QRect rect(0, 2, painter.fontMetrics().horizontalAdvance(text) + 10, painter.fontMetrics().height());
        rect.moveRight(right);
        right = rect.left() - 3;
        painter.setPen(Qt::NoPen);
        painter.setBrush(toQColor(color));
        painter.drawRoundedRect(rect, 6, 6);
        painter.setPen(Qt::black);
        painter.drawText(rect, Qt::AlignCenter, text);
    };
    const auto formatBadge = [](std::size_t count) {
        return count > 99 ? QString("99+") : QString::number(count);
    };
    if (entry.warningCount > 0) drawBadge(formatBadge(entry.warningCount), colors::kYellow);
    if (entry.errorCount > 0) drawBadge(formatBadge(entry.errorCount), colors::kVermilion);
    if (entry.hasFailed)
        drawBadge(QObject::tr("failed"), colors::kVermilion);
    else if (entry.isScanned && entry.errorCount + entry.warningCount == 0)
        drawBadge("✓", colors::kGreen);
    painter.end();
    QIcon icon(pixmap);
    icon.addPixmap(pixmap, QIcon::Selected);
    return icon;
}

Scene repairErrors(const Scene& scene, std::vector<std::string>& problems, Task& task) {
    RepairResult result = repairScene(scene, task);
    for (const Finding& finding : result.remainingFindings)
        problems.push_back("not repaired: " + describeFinding(finding));
    return std::move(result.scene);
}

}  // namespace

FilesDock::FilesDock(Workspace& workspace) : fileList_(workspace.fileList), list_(new QListWidget) {
    applyCaption(list_, {tr("Files"), tr("Click a model to open it. Badges count its errors and warnings.")});
    list_->setViewMode(QListView::IconMode);
    list_->setMovement(QListView::Static);
    list_->setWrapping(false);
    list_->setUniformItemSizes(true);
    list_->setIconSize(kIconSize);
    list_->setTextElideMode(Qt::ElideMiddle);
    list_->setFocusPolicy(Qt::NoFocus);
    list_->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->setFixedHeight(kIconSize.height() + fontMetrics().height() + 16 +
                          list_->horizontalScrollBar()->sizeHint().height());
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(8, 4, 8, 4);
    layout->setVerticalSpacing(3);
    layout->addWidget(list_, 0, 0, 3, 1);
    layout->setColumnStretch(0, 1);
    const auto addButton = [&](const Command& command, int row, int column, int columnCount) {
        auto* button = new QPushButton(makeIcon(command.iconId),
                                       command.iconId.isEmpty() ? command.caption.label : QString());
        applyCaption(button, command.caption);
        connect(button, &QPushButton::clicked, this, command.callback);
        layout->addWidget(button, row, column, 1, columnCount);
    };
    const auto toggleAll = [this] {
        const bool isFirstChecked = list_->count() > 0 && list_->item(0)->checkState() == Qt::Checked;
        for (int row = 0; row < list_->count(); ++row)
            list_->item(row)->setCheckState(isFirstChecked ? Qt::Unchecked : Qt::Checked);
    };
    const auto recomputeChecked = [this, &workspace] {
        startBatch([request = workspace.normalSettings.getUserRequest()](const Scene& scene,
                                                                         auto& /*problems*/, Task& task) {
            const bool isKeyframed = std::ranges::any_of(scene.meshes, &Mesh::isKeyframed);
            return recomputeNormals(scene, {isKeyframed ? NormalSettingsRequest{request.weighting} : request},
                                    task);
        });
    };
    addButton({.caption = {tr("Previous file"), tr("Open the previous file (Page Up)")},
               .callback = [this] { stepFile(-1); },
               .iconId = "previous"},
              0, 1, 1);
    addButton({.caption = {tr("Next file"), tr("Open the next file (Page Down)")},
               .callback = [this] { stepFile(1); },
               .iconId = "next"},
              0, 2, 1);
    addButton({.caption = {tr("Check all files"), tr("Check or uncheck all files")},
               .callback = toggleAll,
               .iconId = "check"},
              0, 3, 1);
    addButton({{tr("Repair files…"), tr("Repair the errors of the checked files, into a directory")},
               [this] { startBatch(repairErrors); }},
              1, 1, 3);
    addButton({{tr("Recompute files…"), tr("Recompute the checked files into a directory, with the settings "
                                           "that you chose in the Normals dock or else the defaults")},
               recomputeChecked},
              2, 1, 3);

    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);

    connect(&fileList_, &FileList::listed, this, [this] {
        list_->clear();
        const QIcon placeholder = makeThumbnailIcon({});
        for (const FileList::Entry& entry : fileList_.getEntries()) {
            auto* item = new QListWidgetItem(
                placeholder,
                toDisplayString(entry.path.lexically_relative(fileList_.getDirectory()).string()), list_);
            item->setCheckState(Qt::Unchecked);
            item->setSizeHint(kIconSize + QSize(8, fontMetrics().height() + 10));
        }
    });
    connect(&fileList_, &FileList::entryChanged, this, &FilesDock::updateItem);
    // A click on a check box also counts as one on its item.
    const auto wasChecked = std::make_shared<bool>(false);
    connect(list_, &QListWidget::itemPressed, this,
            [=](const QListWidgetItem* item) { *wasChecked = item->checkState() == Qt::Checked; });
    connect(list_, &QListWidget::itemClicked, this, [=, this](const QListWidgetItem* item) {
        if (*wasChecked == (item->checkState() == Qt::Checked) &&
            fileList_.findOpenIndex() != list_->row(item))
            Q_EMIT openRequested(fileList_.getEntries()[list_->row(item)].path);
    });
    // The current row follows each attempt to open a file, so that the next step passes one that fails.
    connect(&workspace.document, &Document::loadStarted, this, [this](const Path& path) {
        list_->setCurrentRow(static_cast<int>(fileList_.findIndex(path).value_or(-1)));
    });
    connect(&fileList_, &FileList::batchFinished, this,
            [this, &workspace](std::size_t writtenCount, const QStringList& problems) {
                constexpr int kMaxLineCount = 20;
                const QString summary =
                    tr("Wrote %1.").arg(toDisplayString(formatCount(writtenCount, "file")));
                if (problems.isEmpty()) return Q_EMIT workspace.document.statusMessagePosted(summary);
                showErrorDialog(this, summary,
                                problems.mid(0, kMaxLineCount).join('\n') +
                                    (problems.size() > kMaxLineCount
                                         ? tr("\nand %1 more").arg(problems.size() - kMaxLineCount)
                                         : QString()));
            });
}

void FilesDock::updateItem(std::size_t index) {
    const FileList::Entry& entry = fileList_.getEntries()[index];
    QListWidgetItem* item = list_->item(static_cast<int>(index));
    item->setIcon(makeThumbnailIcon(entry));
    item->setToolTip(
        toRichText(toDisplayString(entry.path.lexically_relative(fileList_.getDirectory()).string())) +
        toRichText(entry.summary));
}

void FilesDock::stepFile(int direction) {
    if (list_->count() == 0) return;
    const int row =
        (std::max(list_->currentRow(), direction > 0 ? -1 : 0) + direction + list_->count()) % list_->count();
    Q_EMIT openRequested(fileList_.getEntries()[row].path);
}

void FilesDock::startBatch(const FileList::SceneEdit& edit) {
    std::vector<std::size_t> indices;
    for (int row = 0; row < list_->count(); ++row) {
        if (list_->item(row)->checkState() == Qt::Checked) indices.push_back(row);
    }
    if (indices.empty())
        return showErrorDialog(this, tr("No file is checked."), tr("Check the files to process."));
    if (fileList_.getBatchWorker().isBusy())
        return showErrorDialog(this, tr("Other files are being processed."), tr("Wait, or cancel the task."));
    const Path directory = toPath(QFileDialog::getExistingDirectory(
        this, tr("Choose the output directory"), toQString(fileList_.getDirectory().parent_path())));
    if (isSameFile(directory, fileList_.getDirectory()))
        return showErrorDialog(this, tr("The files would overwrite themselves."),
                               tr("Choose another output directory."));
    if (std::error_code errorCode;
        directory.empty() ||
        (!std::filesystem::is_empty(directory, errorCode) &&
         showQuestionDialog(this, tr("The directory is not empty."),
                            tr("Models in it with the same names will be replaced."), {tr("Continue")}) != 0))
        return;
    fileList_.startBatch(indices, edit, directory);
}

}  // namespace normalscope
