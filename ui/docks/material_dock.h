#pragma once

#include "ui/controls/form.h"
#include "ui/document/workspace.h"

namespace normalscope {

/// The material editor. Its edits are included in exports.
class MaterialDock : public Form {
    Q_OBJECT

public:
    explicit MaterialDock(Workspace& workspace);

private:
    void addSkinControls();
    void addSurfaceControls();
    void addTextureControls();
    void syncWithSelection();
    void applyMaterial(const Material& material);
    [[nodiscard]] QStringList getMaterialNames() const;

    Workspace& workspace_;
    Index materialIndex_ = 0;
    /// A local copy that is updated immediately, because the document applies edits asynchronously.
    Material material_;
};

}  // namespace normalscope
