#include "ui/controls/icons.h"

#include <QGuiApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QSvgRenderer>

namespace normalscope {
namespace {

class TintedIconEngine : public QIconEngine {
public:
    explicit TintedIconEngine(QString id) : elementId_(std::move(id)) {}

    [[nodiscard]] QIconEngine* clone() const override { return new TintedIconEngine(elementId_); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override {
        painter->drawPixmap(rect, pixmap(rect.size() * painter->device()->devicePixelRatioF(), mode, state));
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State /*state*/) override {
        constexpr double kIconSize = 24;
        static QSvgRenderer svgRenderer(QString(":/icons/actions.svg"));
        QPixmap pixmap(size);
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        painter.scale(size.width() / kIconSize, size.height() / kIconSize);
        svgRenderer.render(&painter, elementId_, svgRenderer.boundsOnElement(elementId_));
        painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
        painter.fillRect(
            QRectF(0, 0, kIconSize, kIconSize),
            QGuiApplication::palette().color(mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active,
                                             QPalette::ButtonText));
        return pixmap;
    }

private:
    QString elementId_;
};

}  // namespace

QIcon makeIcon(const QString& id) {
    return id.isEmpty() ? QIcon() : QIcon(new TintedIconEngine(id));
}

QIcon makeSwatchIcon(const QColor& color) {
    QPixmap pixmap(48, 48);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(Qt::gray, 2));
    painter.setBrush(color);
    painter.drawRoundedRect(3, 3, 42, 42, 10, 10);
    QIcon result(pixmap);
    result.addPixmap(pixmap, QIcon::Selected);
    return result;
}

}  // namespace normalscope
