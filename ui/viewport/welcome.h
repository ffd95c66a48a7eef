#pragma once

#include "ui/controls/form.h"

namespace normalscope {

/// Creates the panel shown while no model is open, with one button per element of `commands`.
[[nodiscard]] QWidget* makeWelcomePanel(const std::vector<Command>& commands);

}  // namespace normalscope
