#include "ui/window/theme.h"

#include "ui/controls/icons.h"

#include <QApplication>
#include <QPainter>
#include <QPalette>
#include <QProxyStyle>
#include <QStyleOption>
#include <QToolTip>

namespace normalscope {
namespace {

QPalette makePalette(bool isLightTheme) {
    const auto selectColor = [&](QRgb lightThemeColor, QRgb darkThemeColor) {
        return QColor(isLightTheme ? lightThemeColor : darkThemeColor);
    };
    QPalette palette(selectColor(0xf7f8fa, 0x3d4149), selectColor(0xeef0f3, 0x2f3238));
    const QColor textColor = selectColor(0x1c1f24, 0xe3e6ea);
    for (const auto role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, textColor);
        palette.setColor(QPalette::Disabled, role, selectColor(0x999da4, 0x7b8089));
    }
    for (const auto role : {QPalette::Base, QPalette::ToolTipBase}) {
        palette.setColor(role, selectColor(0xffffff, 0x222428));
    }
    palette.setColor(QPalette::AlternateBase, selectColor(0xe1e4e9, 0x282b30));
    palette.setColor(QPalette::PlaceholderText, selectColor(0x5c626b, 0xa3a9b2));
    palette.setColor(QPalette::Mid, selectColor(0xc2c6cd, 0x4a4f58));
    palette.setColor(QPalette::Highlight, QColor(0x2a7fb8));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, selectColor(0x1a66a0, 0x6cc0f0));
    return palette;
}

/// Fusion, with our icons in place of the stock ones, and check boxes that show on a dark background.
class ApplicationStyle : public QProxyStyle {
public:
    ApplicationStyle() : QProxyStyle("Fusion") {}

    [[nodiscard]] QIcon standardIcon(StandardPixmap icon, const QStyleOption* option,
                                     const QWidget* widget) const override {
        switch (icon) {
            case SP_TitleBarCloseButton:
            case SP_DockWidgetCloseButton:
            case SP_LineEditClearButton: return makeIcon("close");
            case SP_TitleBarNormalButton: return makeIcon("float");
            case SP_MessageBoxWarning:
            case SP_MessageBoxCritical: return makeIcon("warning");
            case SP_MessageBoxQuestion: return makeIcon("question");
            default: return QProxyStyle::standardIcon(icon, option, widget);
        }
    }

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        if (element != PE_IndicatorCheckBox) return;
        painter->save();
        painter->setPen(option->palette.color(QPalette::Disabled, QPalette::Text));
        painter->setBrush(Qt::NoBrush);
        painter->drawRect(QRectF(option->rect).adjusted(0.5, 0.5, -0.5, -0.5));
        painter->restore();
    }

    /// The check box of a thumbnail precedes its name.
    [[nodiscard]] QRect subElementRect(SubElement element, const QStyleOption* option,
                                       const QWidget* widget) const override {
        const auto* item = qstyleoption_cast<const QStyleOptionViewItem*>(option);
        QRect rect = QProxyStyle::subElementRect(element, option, widget);
        if (item == nullptr || item->decorationPosition != QStyleOptionViewItem::Top) return rect;
        if (element == SE_ItemViewItemDecoration)
            rect.moveCenter({item->rect.center().x(), rect.center().y()});
        if (element == SE_ItemViewItemCheckIndicator)
            rect.moveBottomLeft(item->rect.bottomLeft() + QPoint(5, -5));
        return rect;
    }

    [[nodiscard]] int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                                QStyleHintReturn* returnData) const override {
        return hint == SH_DialogButtonBox_ButtonsHaveIcons
                   ? 0
                   : QProxyStyle::styleHint(hint, option, widget, returnData);
    }
};

constexpr const char* kStyleSheet = R"(
    QToolBar { border: none; padding: 3px; spacing: 2px; }
    QDockWidget::title { background: palette(alternate-base); padding: 5px 8px; }
    QLabel#heading { font-weight: bold; margin-top: 6px; }
    QLabel#title { font-size: 18pt; }
    QLabel#viewportNotes, QWidget#welcome { background: palette(window); border-radius: 6px; padding: 4px 8px; }
    QPushButton#color { text-align: left; padding: 3px 6px; }
)";

}  // namespace

void applyTheme(bool isLightTheme) {
    // Clear the style sheet and set it again afterwards, because it caches the palette colors when it is
    // parsed.
    qApp->setStyleSheet({});
    QApplication::setStyle(new ApplicationStyle);
    QApplication::setPalette(makePalette(isLightTheme));
    QToolTip::setPalette(makePalette(isLightTheme));
    qApp->setStyleSheet(kStyleSheet);
}

}  // namespace normalscope
