#pragma once

#include <QStyledItemDelegate>
#include <QTreeView>

namespace normalscope {

/// Gives each row of a tree the height that its first column needs when the text wraps.
class WrappingDelegate : public QStyledItemDelegate {
public:
    /// Installs the delegate on `tree`, which owns it.
    explicit WrappingDelegate(QTreeView* tree);

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    QTreeView* tree_;
};

}  // namespace normalscope
