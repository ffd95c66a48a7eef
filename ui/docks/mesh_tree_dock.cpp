#include "ui/docks/mesh_tree_dock.h"

#include "ui/controls/form.h"
#include "ui/controls/icons.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <QToolButton>

namespace normalscope {

MeshTreeDock::MeshTreeDock(Workspace& workspace)
    : selection_(workspace.selection),
      document_(workspace.document),
      nodeModel_(document_, selection_),
      treeView_(new QTreeView) {
    filterModel_.setSourceModel(&nodeModel_);
    filterModel_.setRecursiveFilteringEnabled(true);
    filterModel_.setFilterCaseSensitivity(Qt::CaseInsensitive);
    applyCaption(treeView_, {tr("Meshes"), tr("Uncheck a node to hide it")});
    treeView_->setModel(&filterModel_);
    treeView_->setUniformRowHeights(true);
    treeView_->setIndentation(12);
    treeView_->setTextElideMode(Qt::ElideMiddle);
    treeView_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    treeView_->header()->setStretchLastSection(false);
    treeView_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    treeView_->header()->resizeSection(1, fontMetrics().horizontalAdvance("0,000,000") + 10);

    auto* filterEdit = new QLineEdit;
    applyCaption(filterEdit, {tr("Filter"), tr("List only the nodes whose names contain this text")});
    filterEdit->setPlaceholderText(tr("Filter by name"));
    filterEdit->setClearButtonEnabled(true);
    auto* toolbarLayout = new QHBoxLayout;
    toolbarLayout->addWidget(filterEdit);
    const auto addButton = [&](const char* iconId, const Caption& caption, void (Selection::*action)()) {
        auto* button = new QToolButton;
        button->setIcon(makeIcon(iconId));
        applyCaption(button, caption);
        connect(button, &QToolButton::clicked, &selection_, action);
        toolbarLayout->addWidget(button);
    };
    addButton("isolate", {tr("Isolate"), tr("Show only the selection")}, &Selection::isolateSelected);
    addButton("eye", {tr("Show all"), tr("Show every node")}, &Selection::showAll);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 6, 8, 6);
    layout->addLayout(toolbarLayout);
    layout->addWidget(treeView_);

    const auto expandTree = [=, this] {
        constexpr std::size_t kMaxExpandedNodes = 2000;
        if (!filterEdit->text().isEmpty() && document_.getScene()->nodes.size() <= kMaxExpandedNodes)
            return treeView_->expandAll();
        treeView_->collapseAll();
        if (nodeModel_.getMeshAncestors().size() > kMaxExpandedNodes) return;
        for (const Index node : nodeModel_.getMeshAncestors())
            treeView_->expand(filterModel_.mapFromSource(nodeModel_.toModelIndex(node)));
    };
    connect(filterEdit, &QLineEdit::textChanged, this, [=, this](const QString& text) {
        const QScopedValueRollback guard(isSyncing_, true);
        filterModel_.setFilterFixedString(text);
        expandTree();
    });
    connect(&document_, &Document::opened, this, expandTree);
    connect(treeView_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &MeshTreeDock::syncSelectionFromTree);
    connect(&selection_, &Selection::changed, this, &MeshTreeDock::syncSelectionToTree);
    connect(&selection_, &Selection::visibilityChanged, treeView_->viewport(), qOverload<>(&QWidget::update));
}

void MeshTreeDock::syncSelectionFromTree() {
    if (isSyncing_) return;
    const QScopedValueRollback guard(isSyncing_, true);
    std::vector<Index> selectedNodes;
    for (const QModelIndex& index : treeView_->selectionModel()->selection().indexes()) {
        selectedNodes.push_back(nodeModel_.toNodeIndex(filterModel_.mapToSource(index)));
    }
    selection_.selectNodes(selectedNodes);
}

void MeshTreeDock::syncSelectionToTree() {
    if (isSyncing_) return;
    const QScopedValueRollback guard(isSyncing_, true);
    QItemSelection selectedRows;
    for (Index node = 0; node < selection_.getSelectedNodes().size(); ++node) {
        if (!selection_.getSelectedNodes()[node]) continue;
        const QModelIndex index = filterModel_.mapFromSource(nodeModel_.toModelIndex(node));
        if (index.isValid()) selectedRows.select(index, index);
    }
    treeView_->selectionModel()->select(selectedRows,
                                        QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    if (const auto& pick = selection_.getPick()) {
        treeView_->scrollTo(filterModel_.mapFromSource(nodeModel_.toModelIndex(pick->node)));
    }
}

}  // namespace normalscope
