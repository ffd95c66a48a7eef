#pragma once

#include "core/geometry/pick.h"
#include "ui/document/document.h"
#include "ui/render/view_settings.h"

#include <algorithm>

namespace normalscope {

/// The selected nodes, the hidden nodes and the most recent pick.
class Selection : public QObject {
    Q_OBJECT

public:
    explicit Selection(const Document& document);

    /// One flag per node. The descendants of a flagged node are flagged too.
    [[nodiscard]] const std::vector<bool>& getSelectedNodes() const { return selectedNodes_; }
    [[nodiscard]] const std::vector<bool>& getHiddenNodes() const { return hiddenNodes_; }
    [[nodiscard]] const std::optional<PickResult>& getPick() const { return pick_; }
    [[nodiscard]] bool isEmpty() const { return !std::ranges::contains(selectedNodes_, true); }
    /// Returns one flag per mesh, set if a selected node references the mesh.
    [[nodiscard]] MeshSelection getSelectedMeshes() const;

    /// Returns one flag per mesh, set if nodes reference the mesh and all of them are hidden.
    [[nodiscard]] std::vector<bool> getHiddenMeshes() const;

    void selectNodes(const std::vector<Index>& nodeIndices);
    /// Selects the node of `hit`. If `shouldToggle` is true, toggles that node and keeps the rest of the
    /// selection.
    void applyPick(const std::optional<PickResult>& hit, bool shouldToggle = false);
    void setHidden(Index nodeIndex, bool isHidden);
    [[nodiscard]] const SubmeshSet& getHiddenSubmeshes() const { return hiddenSubmeshes_; }
    void setSubmeshHidden(Index meshIndex, Index submeshIndex, bool isHidden);
    /// An index past the scene's materials represents the default material.
    [[nodiscard]] bool isMaterialHidden(Index materialIndex) const;
    void setMaterialHidden(Index materialIndex, bool isHidden);
    void hideSelected();
    void isolateSelected();
    void showAll();

Q_SIGNALS:
    void changed();
    void pickChanged();
    void visibilityChanged();

private:
    [[nodiscard]] SubmeshSet findMaterialSubmeshes(Index materialIndex) const;
    [[nodiscard]] std::vector<bool> makeSubtreeMask(const std::vector<Index>& nodeIndices) const;

    const Document& document_;
    std::vector<bool> selectedNodes_;
    std::vector<bool> hiddenNodes_;
    SubmeshSet hiddenSubmeshes_;
    std::optional<PickResult> pick_;
};

}  // namespace normalscope
