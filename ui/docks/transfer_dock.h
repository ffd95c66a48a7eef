#pragma once

#include "ui/controls/form.h"
#include "ui/document/workspace.h"

namespace normalscope {

/// Transfers normals from a shape, a mesh or a file.
class TransferDock : public Form {
public:
    explicit TransferDock(Workspace& workspace);
};

}  // namespace normalscope
