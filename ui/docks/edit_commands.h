#pragma once

#include "ui/controls/form.h"
#include "ui/document/workspace.h"

namespace normalscope {

/// The commands that change the selected elements, shared by the Edit dock and the menus.
struct SelectCommands {
    explicit SelectCommands(Workspace& workspace);

    Command all, none, invert, grow, shrink;
    Command connected, coplanar, material, loop, outline;
    Command sharp, hard, locked, finding;
};

/// The operations on the selected elements.
struct NormalCommands {
    explicit NormalCommands(Workspace& workspace);

    Command harden, soften, recompute, setFromFaces, average, smooth;
    Command copy, paste, aim, flipNormals, flipFaces;
    Command lock, unlock, restore;
};

}  // namespace normalscope
