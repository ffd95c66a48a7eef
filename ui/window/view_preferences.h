#pragma once

#include "ui/document/view.h"

namespace normalscope {

// The view settings that persist between launches, in QSettings: the theme and the arrows.
void restoreViewPreferences(View& view);
void saveViewPreferences(const View& view);

}  // namespace normalscope
