#pragma once

#include "ui/controls/form.h"
#include "ui/document/workspace.h"

namespace normalscope {

/// Controls for recomputing normals and for displaying them as arrows.
class NormalsDock : public Form {
    Q_OBJECT

public:
    explicit NormalsDock(Workspace& workspace);

private:
    void addRecomputeControls();
    void addArrowControls();
    void addSectionControls();
    void applyNormalSettings(const NormalSettingsRequest& request);
    void submitRecompute();
    [[nodiscard]] MeshSelection getTargetMeshes() const;
    /// Returns the requested normal settings, with unset fields resolved to this model's defaults.
    [[nodiscard]] NormalSettings resolveNormalSettings() const;
    [[nodiscard]] bool hasOnlyPointClouds() const;
    [[nodiscard]] bool isKeyframed() const;
    [[nodiscard]] QString describeNormalSource() const;

    Workspace& workspace_;
    bool isSelectionOnly_ = false;
};

}  // namespace normalscope
