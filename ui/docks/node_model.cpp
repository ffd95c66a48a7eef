#include "ui/docks/node_model.h"

#include "core/base/parallel.h"
#include "ui/controls/icons.h"
#include "ui/document/text.h"

#include <QLocale>

namespace normalscope {

NodeModel::NodeModel(const Document& document, Selection& selection) : selection_(selection) {
    loadScene(document.getOriginalScene());
    connect(&document, &Document::opened, this,
            [this, &document] { loadScene(document.getOriginalScene()); });
}

void NodeModel::loadScene(std::shared_ptr<const Scene> scene) {
    beginResetModel();
    scene_ = std::move(scene);
    meshNames_ = getMeshDisplayNames(*scene_);
    const auto nodeCount = static_cast<Index>(scene_->nodes.size());
    std::vector<bool> isInSkeleton(nodeCount);
    for (const Skin& skin : scene_->skins) {
        for (const Index joint : skin.joints) isInSkeleton[joint] = true;
    }
    items_.clear();
    for (Index n = 0; n < nodeCount; ++n) {
        const Node& node = scene_->nodes[n];
        Index parent = node.parent;
        while (node.mesh != kInvalidIndex && parent != kInvalidIndex && isInSkeleton[parent])
            parent = items_[parent].parent;
        isInSkeleton[n] = node.mesh == kInvalidIndex &&
                          (isInSkeleton[n] || (parent != kInvalidIndex && isInSkeleton[parent]));
        items_.push_back({n, parent});
    }
    std::vector<bool> hasMeshBelow(nodeCount);
    meshAncestors_.clear();
    for (Index n = nodeCount; n-- > 0;) {
        if (hasMeshBelow[n]) meshAncestors_.push_back(n);
        if (items_[n].parent != kInvalidIndex && (hasMeshBelow[n] || scene_->nodes[n].mesh != kInvalidIndex))
            hasMeshBelow[items_[n].parent] = true;
    }
    for (Index n = 0; n < nodeCount; ++n) {
        const std::size_t submeshCount = scene_->nodes[n].mesh == kInvalidIndex
                                             ? 0
                                             : scene_->meshes[scene_->nodes[n].mesh].submeshes.size();
        for (Index s = 0; s < submeshCount && submeshCount > 1; ++s) items_.push_back({n, n, s});
    }
    const auto itemCount = static_cast<Index>(items_.size());
    children_ =
        groupByKey(generateArray(itemCount, [&](Index i) { return std::min(items_[i].parent, itemCount); }),
                   itemCount + 1);
    for (Index parent = 0; parent <= itemCount; ++parent) {
        const std::span children(children_.items.data() + children_.offsets[parent],
                                 children_[parent].size());
        std::ranges::stable_sort(children, {}, [&](Index i) {
            return i >= nodeCount ? 3 : scene_->nodes[i].mesh != kInvalidIndex ? 0 : hasMeshBelow[i] ? 1 : 2;
        });
        for (int row = 0; const Index child : children) items_[child].row = row++;
    }
    endResetModel();
}

std::span<const Index> NodeModel::getChildren(const QModelIndex& parent) const {
    return children_[parent.isValid() ? parent.internalId() : items_.size()];
}

QModelIndex NodeModel::index(int row, int column, const QModelIndex& parent) const {
    return hasIndex(row, column, parent) ? createIndex(row, column, getChildren(parent)[row]) : QModelIndex();
}

QModelIndex NodeModel::parent(const QModelIndex& child) const {
    const Index parentNode = child.isValid() ? items_[child.internalId()].parent : kInvalidIndex;
    return parentNode == kInvalidIndex ? QModelIndex() : toModelIndex(parentNode);
}

int NodeModel::rowCount(const QModelIndex& parent) const {
    return parent.column() > 0 ? 0 : static_cast<int>(getChildren(parent).size());
}

Qt::ItemFlags NodeModel::flags(const QModelIndex& index) const {
    return QAbstractItemModel::flags(index).setFlag(Qt::ItemIsUserCheckable, index.column() == 0);
}

QVariant NodeModel::headerData(int section, Qt::Orientation /*orientation*/, int role) const {
    return role != Qt::DisplayRole ? QVariant() : section == 0 ? tr("Name") : tr("Faces");
}

QString NodeModel::formatNodeName(Index nodeIndex) const {
    const Node& node = scene_->nodes[nodeIndex];
    if (node.mesh == kInvalidIndex)
        return node.name.empty() ? tr("Node %1").arg(nodeIndex) : toDisplayString(node.name);
    const std::string& meshName = meshNames_[node.mesh];
    return toDisplayString(node.name.empty() || node.name == meshName ? meshName
                                                                      : node.name + " (" + meshName + ")");
}

QVariant NodeModel::getSubmeshData(const Item& item, int column, int role) const {
    const Index meshIndex = scene_->nodes[item.node].mesh;
    const Mesh& mesh = scene_->meshes[meshIndex];
    const Submesh& submesh = mesh.submeshes[item.submesh];
    if (column == 1) {
        if (role == Qt::TextAlignmentRole) return QVariant(Qt::AlignRight | Qt::AlignVCenter);
        return role == Qt::DisplayRole
                   ? QLocale(QLocale::English).toString(mesh.getSubmeshEnd(item.submesh) - submesh.firstFace)
                   : QVariant();
    }
    if (role == Qt::CheckStateRole)
        return selection_.getHiddenSubmeshes().contains({meshIndex, item.submesh}) ? Qt::Unchecked
                                                                                   : Qt::Checked;
    if (role != Qt::DisplayRole) return {};
    const Material& material = scene_->getMaterial(submesh.material);
    std::string name = submesh.groupName.empty() ? material.name : submesh.groupName;
    if (name.empty() && material.diffuseMap.hasImage()) name = scene_->images[material.diffuseMap.image].name;
    return name.empty() ? tr("Submesh %1").arg(item.submesh) : toDisplayString(name);
}

QVariant NodeModel::data(const QModelIndex& index, int role) const {
    if (const Item& item = items_[index.internalId()]; item.submesh != kInvalidIndex)
        return getSubmeshData(item, index.column(), role);
    const Node& node = scene_->nodes[toNodeIndex(index)];
    const Mesh* mesh = node.mesh == kInvalidIndex ? nullptr : &scene_->meshes[node.mesh];
    const QString name = formatNodeName(toNodeIndex(index));
    if (role == Qt::ToolTipRole && mesh != nullptr) {
        return toRichText(name +
                          toDisplayString(": " + formatCount(mesh->getVertexCount(), "vertex", "vertices") +
                                          ", " + formatCount(mesh->getFaceCount(), "face") + ", " +
                                          formatCount(mesh->getTriangleCount(), "triangle")));
    }
    if (index.column() == 1) {
        if (role == Qt::TextAlignmentRole) return QVariant(Qt::AlignRight | Qt::AlignVCenter);
        return role == Qt::DisplayRole && mesh != nullptr
                   ? QLocale(QLocale::English).toString(qulonglong{mesh->getFaceCount()})
                   : QVariant();
    }
    switch (role) {
        case Qt::DisplayRole: return name;
        case Qt::DecorationRole: return makeIcon(mesh != nullptr ? "mesh" : "node");
        case Qt::CheckStateRole:
            return selection_.getHiddenNodes()[toNodeIndex(index)] ? Qt::Unchecked : Qt::Checked;
        default: return {};
    }
}

bool NodeModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    if (role != Qt::CheckStateRole) return false;
    const Item& item = items_[index.internalId()];
    if (item.submesh == kInvalidIndex)
        selection_.setHidden(item.node, value.toInt() == Qt::Unchecked);
    else
        selection_.setSubmeshHidden(scene_->nodes[item.node].mesh, item.submesh,
                                    value.toInt() == Qt::Unchecked);
    return true;
}

}  // namespace normalscope
