#pragma once

namespace normalscope {

/// Applies the light or dark style, palette and style sheet to the application.
void applyTheme(bool isLightTheme);

}  // namespace normalscope
