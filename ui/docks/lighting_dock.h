#pragma once

#include "ui/controls/form.h"
#include "ui/document/workspace.h"

namespace normalscope {

/// Controls for the lights and the lighting presets.
class LightingDock : public Form {
    Q_OBJECT

public:
    explicit LightingDock(Workspace& workspace);

private:
    void addPresetControls();
    void addEnvironmentControls();
    void addLightList();
    void addLightControls();
    void setLighting(const Lighting& lighting);

    View& view_;
};

}  // namespace normalscope
