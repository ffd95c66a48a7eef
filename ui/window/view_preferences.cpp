#include "ui/window/view_preferences.h"

#include "ui/controls/qt_color.h"
#include "ui/render/colors.h"

#include <QSettings>

namespace normalscope {

void restoreViewPreferences(View& view) {
    const QSettings stored;
    ViewSettings settings = view.getSettings();
    ArrowStyle& arrows = settings.arrowStyle;
    const auto readFactor = [&](const char* key) {
        const float value = stored.value(key).toFloat();
        return value >= 0.1F && value <= 10 ? value : 1;
    };
    settings.useLightBackground = stored.value("window/theme") == "light";
    arrows.kind =
        parseEnumName<ArrowKind>(stored.value("arrows/kind").toString().toStdString()).value_or(arrows.kind);
    arrows.lengthScale = readFactor("arrows/length");
    arrows.density = readFactor("arrows/density");
    if (const QColor color(stored.value("arrows/color").toString()); color.isValid())
        arrows.color = fromQColor(color);
    view.setSettings(settings);
}

void saveViewPreferences(const View& view) {
    QSettings stored;
    const ArrowStyle& arrows = view.getSettings().arrowStyle;
    stored.setValue("window/theme", view.getSettings().useLightBackground ? "light" : "dark");
    stored.setValue("arrows/kind", getEnumName(arrows.kind));
    stored.setValue("arrows/length", double{arrows.lengthScale});
    stored.setValue("arrows/density", double{arrows.density});
    // A theme's default color is not stored, so that it still follows the theme.
    stored.setValue("arrows/color", arrows.color == ArrowStyle().color || arrows.color == colors::kBlue
                                        ? QString()
                                        : toQColor(arrows.color).name());
}

}  // namespace normalscope
