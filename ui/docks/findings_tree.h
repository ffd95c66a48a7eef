#pragma once

#include "ui/document/workspace.h"

#include <QTreeWidget>

namespace normalscope {

/// Lists the findings by kind, mesh and shell, followed by the ignored scopes.
class FindingsTree : public QTreeWidget {
    Q_OBJECT

public:
    /// The findings that a row stands for.
    struct Row {
        FindingScope scope;
        bool isIgnored = false;
    };

    explicit FindingsTree(const Workspace& workspace);

    /// Rebuilds the rows from the workspace, without emitting signals.
    void populate();
    [[nodiscard]] std::optional<Row> getSelectedRow() const;
    /// Selects the next (`direction` 1) or previous (-1) row of a single mesh's finding, cyclically.
    void selectAdjacentFinding(int direction);

private:
    QTreeWidgetItem* addRow(QTreeWidgetItem* parent, const Row& row, const QString& text);
    void addKindRows(std::span<const SplitFinding* const> findings);
    void addShellRows(QTreeWidgetItem* meshItem);
    void addIgnoredRows();

    const Workspace& workspace_;
    std::vector<std::string> meshNames_;
    std::map<const QTreeWidgetItem*, Row> rows_;
    std::vector<QTreeWidgetItem*> meshItems_;
};

}  // namespace normalscope
