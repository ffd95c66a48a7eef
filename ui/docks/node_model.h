#pragma once

#include "core/base/csr_array.h"
#include "ui/document/selection.h"

#include <QAbstractItemModel>

namespace normalscope {

/// An item model of the nodes and of the submeshes of each mesh that has several. Meshes come first, and a
/// mesh that hangs from a joint is listed beside the skeleton. The check state of an item is its visibility.
class NodeModel : public QAbstractItemModel {
public:
    NodeModel(const Document& document, Selection& selection);

    [[nodiscard]] QModelIndex toModelIndex(Index item) const {
        return createIndex(items_[item].row, 0, item);
    }
    /// For a submesh, returns the node of its mesh.
    [[nodiscard]] Index toNodeIndex(const QModelIndex& index) const {
        return items_[index.internalId()].node;
    }
    /// Returns the nodes that have meshes below them. A node's item has the node's index.
    [[nodiscard]] const std::vector<Index>& getMeshAncestors() const { return meshAncestors_; }

    [[nodiscard]] QModelIndex index(int row, int column, const QModelIndex& parent) const override;
    [[nodiscard]] QModelIndex parent(const QModelIndex& child) const override;
    [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex& /*parent*/) const override { return 2; }
    [[nodiscard]] Qt::ItemFlags flags(const QModelIndex& index) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

private:
    struct Item {
        Index node;
        Index parent;
        Index submesh = kInvalidIndex;
        int row = 0;
    };

    void loadScene(std::shared_ptr<const Scene> scene);
    [[nodiscard]] std::span<const Index> getChildren(const QModelIndex& parent) const;
    /// Includes the display name of the node's mesh, by which findings refer to it.
    [[nodiscard]] QString formatNodeName(Index nodeIndex) const;
    [[nodiscard]] QVariant getSubmeshData(const Item& item, int column, int role) const;

    Selection& selection_;
    std::shared_ptr<const Scene> scene_;
    std::vector<Item> items_;
    CsrArray children_;  ///< The children of each item; the last row holds the roots
    std::vector<Index> meshAncestors_;
    std::vector<std::string> meshNames_;
};

}  // namespace normalscope
