#pragma once

#include "ui/controls/form.h"
#include "ui/document/workspace.h"

namespace normalscope {

/// Selects vertices, edges and faces, and edits their normals.
class EditDock : public Form {
public:
    explicit EditDock(Workspace& workspace);

private:
    void addSelectionControls();
    void addOperationControls();

    Workspace& workspace_;
};

/// Returns the captions of the node mode and the `ElementType` values.
[[nodiscard]] std::array<Caption, 4> getSelectionModeCaptions();
/// Binds to an index into `getSelectionModeCaptions`.
[[nodiscard]] Binding<int> makeSelectionModeBinding(ElementEditor& editor);
[[nodiscard]] Caption getOcclusionCaption();
[[nodiscard]] Caption getMirrorCaption();
/// Returns the captions of the `EditTool` values.
[[nodiscard]] std::array<Caption, 5> getToolCaptions();

}  // namespace normalscope
