#include "ui/controls/wrapping_delegate.h"

#include <QHeaderView>

namespace normalscope {

WrappingDelegate::WrappingDelegate(QTreeView* tree) : QStyledItemDelegate(tree), tree_(tree) {
    tree->setWordWrap(true);
    tree->setItemDelegateForColumn(0, this);
    connect(tree->header(), &QHeaderView::sectionResized, this, [this](int column) {
        if (column == 0) Q_EMIT sizeHintChanged({});
    });
}

QSize WrappingDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const {
    QStyleOptionViewItem wrappedOption = option;
    int width = tree_->columnWidth(0);
    for (QModelIndex ancestor = index; ancestor.isValid(); ancestor = ancestor.parent())
        width -= tree_->indentation();
    // The style wraps the text only if the rectangle is valid.
    wrappedOption.rect = {0, 0, std::max(width, 1), 1};
    return QStyledItemDelegate::sizeHint(wrappedOption, index);
}

}  // namespace normalscope
