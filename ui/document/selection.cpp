#include "ui/document/selection.h"

namespace normalscope {

Selection::Selection(const Document& document) : document_(document) {
    connect(&document, &Document::opened, this, [this] {
        selectedNodes_ = hiddenNodes_ = makeSubtreeMask({});
        hiddenSubmeshes_.clear();
        pick_.reset();
    });
    connect(&document, &Document::sceneChanged, this, [this] {
        if (!pick_ || pick_->face == kInvalidIndex) return;
        // A flip reorders the face's corners, so look up the picked corner again by its vertex.
        const Mesh& mesh = document_.getScene()->meshes[pick_->mesh];
        for (Index c = mesh.getFirstCorner(pick_->face); c < mesh.getFirstCorner(pick_->face + 1); ++c) {
            if (mesh.cornerVertices[c] == pick_->vertex) pick_->corner = c;
        }
    });
}

std::vector<bool> Selection::makeSubtreeMask(const std::vector<Index>& nodeIndices) const {
    const SharedVector<Node>& sceneNodes = document_.getScene()->nodes;
    std::vector<bool> nodeMask(sceneNodes.size(), false);
    for (const Index node : nodeIndices) nodeMask[node] = true;
    for (std::size_t n = 0; n < sceneNodes.size(); ++n) {
        nodeMask[n] =
            nodeMask[n] || (sceneNodes[n].parent != kInvalidIndex && nodeMask[sceneNodes[n].parent]);
    }
    return nodeMask;
}

MeshSelection Selection::getSelectedMeshes() const {
    const Scene& scene = *document_.getScene();
    MeshSelection meshMask(scene.meshes.size(), false);
    for (std::size_t n = 0; n < selectedNodes_.size(); ++n) {
        if (selectedNodes_[n] && scene.nodes[n].mesh != kInvalidIndex) meshMask[scene.nodes[n].mesh] = true;
    }
    return meshMask;
}

std::vector<bool> Selection::getHiddenMeshes() const {
    const Scene& scene = *document_.getScene();
    std::vector<bool> meshMask(scene.meshes.size(), false);
    // The visible nodes come last, so that they clear the flag.
    for (const bool isHidden : {true, false}) {
        for (std::size_t n = 0; n < hiddenNodes_.size(); ++n) {
            if (hiddenNodes_[n] == isHidden && scene.nodes[n].mesh != kInvalidIndex)
                meshMask[scene.nodes[n].mesh] = isHidden;
        }
    }
    return meshMask;
}

void Selection::selectNodes(const std::vector<Index>& nodeIndices) {
    selectedNodes_ = makeSubtreeMask(nodeIndices);
    if (pick_ && !selectedNodes_[pick_->node]) {
        pick_.reset();
        Q_EMIT pickChanged();
    }
    Q_EMIT changed();
}

void Selection::applyPick(const std::optional<PickResult>& hit, bool shouldToggle) {
    if (!shouldToggle) selectedNodes_ = makeSubtreeMask({});
    if (hit) selectedNodes_[hit->node].flip();
    pick_ = hit && selectedNodes_[hit->node] ? hit : std::nullopt;
    Q_EMIT changed();
    Q_EMIT pickChanged();
}

void Selection::setHidden(Index nodeIndex, bool isHidden) {
    const std::vector<bool> subtreeMask = makeSubtreeMask({nodeIndex});
    for (std::size_t n = 0; n < subtreeMask.size(); ++n)
        hiddenNodes_[n] = subtreeMask[n] ? isHidden : hiddenNodes_[n];
    Q_EMIT visibilityChanged();
}

void Selection::hideSelected() {
    for (std::size_t n = 0; n < hiddenNodes_.size(); ++n)
        hiddenNodes_[n] = hiddenNodes_[n] || selectedNodes_[n];
    Q_EMIT visibilityChanged();
}

void Selection::isolateSelected() {
    if (isEmpty()) return;
    hiddenNodes_ = selectedNodes_;
    hiddenNodes_.flip();
    Q_EMIT visibilityChanged();
}

void Selection::setSubmeshHidden(Index meshIndex, Index submeshIndex, bool isHidden) {
    hiddenSubmeshes_.erase({meshIndex, submeshIndex});
    if (isHidden) hiddenSubmeshes_.emplace(meshIndex, submeshIndex);
    Q_EMIT visibilityChanged();
}

SubmeshSet Selection::findMaterialSubmeshes(Index materialIndex) const {
    const Scene& scene = *document_.getScene();
    SubmeshSet submeshes;
    for (Index m = 0; m < scene.meshes.size(); ++m) {
        for (Index s = 0; s < scene.meshes[m].submeshes.size(); ++s) {
            if (scene.meshes[m].submeshes[s].material ==
                (materialIndex < scene.materials.size() ? materialIndex : kInvalidIndex))
                submeshes.emplace(m, s);
        }
    }
    return submeshes;
}

bool Selection::isMaterialHidden(Index materialIndex) const {
    return !hiddenSubmeshes_.empty() &&
           std::ranges::includes(hiddenSubmeshes_, findMaterialSubmeshes(materialIndex));
}

void Selection::setMaterialHidden(Index materialIndex, bool isHidden) {
    for (const auto& submesh : findMaterialSubmeshes(materialIndex)) {
        hiddenSubmeshes_.erase(submesh);
        if (isHidden) hiddenSubmeshes_.insert(submesh);
    }
    Q_EMIT visibilityChanged();
}

void Selection::showAll() {
    hiddenSubmeshes_.clear();
    hiddenNodes_ = makeSubtreeMask({});
    Q_EMIT visibilityChanged();
}

}  // namespace normalscope
