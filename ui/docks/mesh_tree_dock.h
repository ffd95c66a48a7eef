#pragma once

#include "ui/docks/node_model.h"
#include "ui/document/workspace.h"

#include <QSortFilterProxyModel>
#include <QTreeView>

namespace normalscope {

/// The node hierarchy, with face counts, visibility check boxes and the selection.
class MeshTreeDock : public QWidget {
    Q_OBJECT

public:
    explicit MeshTreeDock(Workspace& workspace);

private:
    void syncSelectionFromTree();
    void syncSelectionToTree();

    Selection& selection_;
    const Document& document_;
    NodeModel nodeModel_;
    QSortFilterProxyModel filterModel_;
    QTreeView* treeView_;
    bool isSyncing_ = false;
};

}  // namespace normalscope
